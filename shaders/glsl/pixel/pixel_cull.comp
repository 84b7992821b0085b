#version 450
// Lists the lamps and the blockers that may reach each tile of the picture, by the heights that are seen in it.
#include "pixel/blocker.glsl"
#include "pixel/gbuffer.glsl"
#include "pixel/lamp_bins.glsl"
#include "pixel/tile_lists.glsl"

layout(local_size_x = 8, local_size_y = 4) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;
layout(binding = 14) restrict buffer TileLists { uint tile_lists[]; };

// This covers the rounding of halves and of positions.
const float SLACK_M = 0.03;
const uint NO_GLARE = ~0u;

// A box, by its middle and half of its size.
struct Extent {
    vec3 centre;
    vec3 reach;
};

// The pixel is counted among the world's.
uvec4 world_texel(ivec2 pixel) {
    return imageLoad(gbuffer, clamp(pixel - view.corner, ivec2(0), view.size - 1));
}

// Returns the box around all that is seen in a tile, and whether any of that is wet.
Extent extent_of(ivec2 first, out bool is_wet) {
    uvec2 heights = uvec2(0xffff, 0);
    uint kinds = 0;
    for (int row = 0; row < LIT_TILE_PIXELS; row++) {
        for (int column = 0; column < LIT_TILE_PIXELS; column++) {
            uvec4 packed = world_texel(first + ivec2(column, row));
            uint height = packed.x == 0 ? DEEPEST_M * 256 : packed.x;
            heights = uvec2(min(heights.x, height), max(heights.y, height));
            kinds |= 1 << kind_of(packed);
        }
    }
    is_wet = (kinds & (1 << DAMP | 1 << PUDDLE)) != 0;
    vec2 heights_m = vec2(heights) / 256.0 - DEEPEST_M;
    float half_m = LIT_TILE_PIXELS / 2 / view.pixels_per_m, half_height_m = (heights_m.y - heights_m.x) * 0.5;
    vec3 centre = (position_of(first, heights_m.x) + position_of(first + LIT_TILE_PIXELS - 1, heights_m.y)) * 0.5;
    vec3 reach = abs(view.right) * half_m + abs(view.ahead) * ((half_m + half_height_m * COSINE) / SINE);
    return Extent(centre, reach + vec3(0.0, half_height_m, 0.0) + SLACK_M);
}

bool may_light(PixelLamp lamp, Extent tile) {
    vec3 away = tile.centre - lamp.position;
    float radius_m = length(tile.reach);
    bool is_in_cone = dot(away, lamp.aim) + radius_m > lamp.spread * length(away) - abs(lamp.spread) * radius_m;
    return is_in_cone && length(max(abs(away) - tile.reach, 0.0)) < lamp.reach_m;
}

// Returns a lamp's entry among a tile's glares, or `NO_GLARE`. Its halo shows only while its bulb does.
uint glare_of(PixelLamp lamp, uint index, ivec2 first, bool is_wet) {
    vec2 bulb = pixel_of(lamp.position), away = max(abs(vec2(first + LIT_TILE_PIXELS / 2) - bulb) - LIT_TILE_PIXELS / 2, 0.0);
    float streak = (PUDDLE_STREAK.x + float(RIPPLE_PIXELS)) * view.pixels_per_m / STREAK_PIXELS_PER_M;
    if (length(away) < lamp.halo && kind_of(world_texel(ivec2(floor(bulb)))) == GLOWING) return index | HAS_HALO;
    return is_wet && away.x < streak ? index : NO_GLARE;
}

void append(uint first_word, uint list, inout uint count, uint entry) {
    if (count < (list == SHADOWS ? MAX_TILE_SHADOWS : MAX_TILE_LAMPS)) tile_lists[entry_word(first_word, list, count++)] = entry;
}

void main() {
    ivec2 first = ((view.corner >> 3) + ivec2(gl_GlobalInvocationID.xy)) * LIT_TILE_PIXELS;
    if (any(greaterThanEqual(first, view.corner + view.size))) return;
    bool is_wet;
    Extent tile = extent_of(first, is_wet);
    uint first_word = first_word_of(first);
    uint lamp_count = 0, glare_count = 0, shadow_count = 0;

    // These hold the ways from the tile to its lights that cast shadows. `casting` has a bit for each such lamp.
    vec3 to_sun = view.to_sun * LONGEST_SHADOW_M, up = vec3(0.0, CONTACT_SHADE_M, 0.0);
    vec3 low = min(to_sun, 0.0), high = max(to_sun, up);
    uint casting = 0;
    uvec2 bin = bin_of(first);
    for (uint place = bin.x; place < bin.x + bin.y; place++) {
        uint index = listed[place];
        PixelLamp lamp = lamp_at(index);
        uint glare = glare_of(lamp, index, first, is_wet);
        if (glare != NO_GLARE) append(first_word, GLARES, glare_count, glare);
        if (!may_light(lamp, tile) || lamp_count == MAX_TILE_LAMPS) continue;
        if (max(lamp.slot, lamp.horizon) >= 0 && index < MAX_SHADOW_INDICES) {
            casting |= 1u << lamp_count;
            low = min(low, lamp.position - tile.centre);
            high = max(high, lamp.position - tile.centre);
        }
        append(first_word, LAMPS, lamp_count, index);
    }

    for (uint index = 0; index < min(uint(blockers.length()), MAX_SHADOW_INDICES); index++) {
        Blocker blocker = blocker_at(index);
        // Grown by the tile, it is in the way of the tile's middle if it is in the way of any of it.
        vec3 centre = blocker.centre - tile.centre, reach = tile.reach + blocker.reach;
        if (any(lessThan(centre + reach, low)) || any(greaterThan(centre - reach, high))) continue;
        uint entry = index << SHADOW_BLOCKER_BIT;
        if (meets_box(centre, reach, up)) append(first_word, SHADOWS, shadow_count, entry | SKY);
        if (meets_box(centre, reach, to_sun) && view.sun_texels_per_m > 0.0) append(first_word, SHADOWS, shadow_count, entry | SUN);
        for (uint left = casting; left != 0; left &= left - 1) {
            uint place = findLSB(left), lamp = tile_lists[entry_word(first_word, LAMPS, place)];
            if (!meets_box(centre, reach, lamp_at(lamp).position - tile.centre)) continue;
            append(first_word, SHADOWS, shadow_count, entry | lamp << SHADOW_LAMP_BIT | place);
        }
    }
    tile_lists[first_word] = lamp_count << LAMPS * 8 | glare_count << GLARES * 8 | shadow_count << SHADOWS * 8;
}
