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

// A box, by its middle and half of its size.
struct Extent {
    vec3 centre;
    vec3 reach;
};

// Returns the box around all that is seen in a tile, and whether any of that is wet.
Extent extent_of(ivec2 first, out bool is_wet) {
    uvec2 heights = uvec2(0xffff, 0);
    uint kinds = 0;
    for (int row = 0; row < LIT_TILE_PIXELS; row++) {
        for (int column = 0; column < LIT_TILE_PIXELS; column++) {
            uvec4 packed = imageLoad(gbuffer, clamp(first + ivec2(column, row) - view.corner, ivec2(0), view.size - 1));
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

// Returns whether its halo or its reflection may show.
bool may_glare(PixelLamp lamp, ivec2 first, bool is_wet) {
    vec2 away = max(abs(vec2(first + LIT_TILE_PIXELS / 2) - lamp.pixel) - LIT_TILE_PIXELS / 2, 0.0);
    float streak = (PUDDLE_STREAK.x + float(RIPPLE_PIXELS)) * view.pixels_per_m / STREAK_PIXELS_PER_M;
    return length(away) < lamp.halo || is_wet && away.x < streak;
}

// Returns whether the way from the origin to `way` meets a box.
bool meets(Extent box, vec3 way) {
    vec3 per_way = 1.0 / (way + 1e-6), middle = box.centre * per_way, half_way = box.reach * abs(per_way);
    vec3 enter = middle - half_way, leave = middle + half_way;
    return max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, 1.0));
}

void append(uint first_word, uint list, inout uint count, uint entry) {
    if (count < LIST_CAPACITY) tile_lists[entry_word(first_word, list, count++)] = entry;
}

void main() {
    ivec2 first = ((view.corner >> 3) + ivec2(gl_GlobalInvocationID.xy)) * LIT_TILE_PIXELS;
    if (any(greaterThanEqual(first, view.corner + view.size))) return;
    bool is_wet;
    Extent tile = extent_of(first, is_wet);
    uint first_word = first_word_of(first);
    uint lamp_count = 0, of_lamps = 0, of_sun = 0, of_sky = 0;

    // These hold the ways from the tile to its lamps that cast shadows.
    vec3 least = vec3(0.0), greatest = vec3(0.0);
    uvec2 bin = bin_of(first);
    for (uint place = bin.x; place < bin.x + bin.y; place++) {
        PixelLamp lamp = lamps[listed[place]];
        bool lights = may_light(lamp, tile);
        if (lights || may_glare(lamp, first, is_wet)) append(first_word, LAMPS, lamp_count, listed[place]);
        if (lights && max(lamp.slot, lamp.horizon) >= 0) {
            least = min(least, lamp.position - tile.centre);
            greatest = max(greatest, lamp.position - tile.centre);
        }
    }

    vec3 to_sun = view.to_sun * LONGEST_SHADOW_M, up = vec3(0.0, CONTACT_SHADE_M, 0.0);
    vec3 low = min(least, to_sun), high = max(max(greatest, to_sun), up);
    for (uint index = 0; index < blockers.length(); index++) {
        vec2 half_span = unpackHalf2x16(blockers[index].half_span);
        // Grown by the tile, it is in the way of the tile's middle if it is in the way of any of it.
        Extent box = Extent(blockers[index].centre - tile.centre, tile.reach + vec3(half_span.x, blockers[index].half_height_m, half_span.y));
        if (any(lessThan(box.centre + box.reach, low)) || any(greaterThan(box.centre - box.reach, high))) continue;
        if (meets(box, up)) append(first_word, SKY_BLOCKERS, of_sky, index);
        if (meets(box, to_sun) && view.sun_texels_per_m > 0.0) append(first_word, SUN_BLOCKERS, of_sun, index);
        for (uint place = 0; place < lamp_count && least != greatest; place++) {
            if (!meets(box, lamps[tile_lists[entry_word(first_word, LAMPS, place)]].position - tile.centre)) continue;
            append(first_word, LAMP_BLOCKERS, of_lamps, index);
            break;
        }
    }
    tile_lists[first_word] = lamp_count | of_lamps << 8 | of_sun << 16 | of_sky << 24;
}
