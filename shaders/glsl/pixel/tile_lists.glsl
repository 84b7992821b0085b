// What may light or shade each tile of the picture. `pixel_cull.comp` lists it.

SHARED int LIT_TILE_PIXELS = 8;
// A tile has a word with the length of each list in a byte, and then the lists. What does not fit is left out.
// They are of the lamps that light it, of those whose halo or reflection shows in it, and of the shadows on it.
const uint LAMPS = 0, GLARES = 1, SHADOWS = 2;
SHARED uint LIT_TILE_WORDS = 193;
const uint MAX_TILE_LAMPS = 32, MAX_TILE_SHADOWS = LIT_TILE_WORDS - 1 - 2 * MAX_TILE_LAMPS;

// A glare is a lamp's index. It has this bit if the bulb is in sight.
const uint HAS_HALO = 0x80000000u;
// A shadow has the light that may be blocked, which is a place in the tile's lamps or one of these. From these bits up
// it has that lamp's index and the blocker's, so only this many of each can take part.
const uint SUN = MAX_TILE_LAMPS, SKY = MAX_TILE_LAMPS + 1;
const int SHADOW_LAMP_BIT = 6, SHADOW_BLOCKER_BIT = 19;
const uint MAX_SHADOW_INDICES = 8192;

// A moving thing's shadow in the sun is cut off at this length.
SHARED int LONGEST_SHADOW_M = 7;
// What has a moving thing within this height above it is a step darker.
const float CONTACT_SHADE_M = 0.6;
// A reflection has these half sizes, in pixels at this scale, and each of its rows is shifted by a ripple.
const float STREAK_PIXELS_PER_M = 20.0;
const vec2 PUDDLE_STREAK = vec2(7.0, 26.0), DAMP_STREAK = vec2(6.0, 40.0);
const uint RIPPLE_SEED = 7, RIPPLE_PIXELS = 3;

// Tiles are fixed among the world's pixels, so each lies within one bin.
uint first_word_of(ivec2 pixel) {
    ivec2 tile = (pixel >> 3) - (view.corner >> 3);
    return uint(tile.y * ((view.size.x >> 3) + 2) + tile.x) * LIT_TILE_WORDS;
}

uint entry_word(uint first_word, uint list, uint place) {
    return first_word + 1 + list * MAX_TILE_LAMPS + place;
}
