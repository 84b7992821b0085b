// What may light or shade each tile of the picture. `pixel_cull.comp` lists it.

SHARED int LIT_TILE_PIXELS = 8;
// A tile has a word with the length of each list in a byte, and then the lists. What does not fit is left out.
SHARED int LIST_CAPACITY = 32;
SHARED int LISTS_IN_TILE = 4;
// The lamps come first, and then the blockers of those lamps, of the sun, and of the sky just overhead.
const uint LAMPS = 0, LAMP_BLOCKERS = 1, SUN_BLOCKERS = 2, SKY_BLOCKERS = 3;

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
    return uint(tile.y * (view.size.x / LIT_TILE_PIXELS + 2) + tile.x) * (1 + LISTS_IN_TILE * LIST_CAPACITY);
}

uint entry_word(uint first_word, uint list, uint place) {
    return first_word + 1 + list * LIST_CAPACITY + place;
}
