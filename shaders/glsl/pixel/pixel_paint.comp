#version 450
// Lays one field's visible tiles out in the window.
#include "pixel/tops.glsl"
#include "snow/exposure.glsl"
#include "snow/skin.glsl"

layout(binding = 3) restrict readonly buffer Skins { Skin skins[]; };
layout(binding = 4) restrict readonly buffer Covers { Span covers[]; };
layout(binding = 5) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 7) restrict writeonly buffer Patches { Patch patches[]; };
layout(binding = 8) restrict readonly buffer Tops { ivec2 tops[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
    float step_left;
    float windiness;
};

// A cell is compared with those this far off, to tell a crest from a hollow.
const int SURROUNDING_CELLS = 4;
// The way to the sun is searched for this many cells, and each probe is this much further than the last.
SHARED int SNOW_SHADOW_CELLS = 48;
const float PROBE_GROWTH = 0.25;
// The snow's shadows are drawn as if the sun were lower by this factor. No drift stands higher than this.
const float SUN_LOWERING = 0.62, HIGHEST_CASTER_M = 1.3;

// What every probe needs is worked out once: the first and the last cell that has a top, the way to the sun, and how far
// a ray toward it rises in a cell.
ivec2 first_with_top, last_with_top;
vec2 sunward;
float rise_m;

// Returns the top of a cell's snow if its ground is within `step` of `ground`, and otherwise `here_m`. The cell counts from the world's origin.
float top_m(ivec2 cell, int ground, int step, float here_m) {
    ivec2 there = tops[patch_index(clamp(cell, first_with_top, last_with_top))];
    return abs(there.y - ground) < step ? float(there.x) * 1e-6 : here_m;
}

// Returns the tops to the west, east, north and south.
vec4 tops_around(ivec2 at, int reach, int ground, int step, float here_m) {
    return vec4(
        top_m(at - ivec2(reach, 0), ground, step, here_m), top_m(at + ivec2(reach, 0), ground, step, here_m),
        top_m(at - ivec2(0, reach), ground, step, here_m), top_m(at + ivec2(0, reach), ground, step, here_m));
}

// Returns how far a cell's top lies under the shadow of the snow toward the sun. It is below 0 in the light.
float under_shadow_m(ivec2 at, int ground, float here_m) {
    float under_m = -MAX_SHADOW_M, highest_m = float(ground) * 1e-6 + HIGHEST_CASTER_M + here_m * 0.5, cells = 1.0;
    bool may_be_shaded;
    do {
        vec2 offset = round(sunward * cells);
        float ray_m = here_m + dot(offset, sunward) * rise_m;
        may_be_shaded = ray_m <= highest_m && rise_m > 0.0;
        if (may_be_shaded) under_m = max(under_m, top_m(at + ivec2(offset), ground, 1000000, here_m) - ray_m);
        cells += ceil(cells * PROBE_GROWTH);
    } while (may_be_shaded && cells <= SNOW_SHADOW_CELLS);
    return under_m;
}

float overlay_value(uint index, Ground ground, float depth_m) {
    if (view.overlay == OVERLAY_COVER) return has(ground, SHELTERED) ? 1.0 : has(ground, LEAFY) ? 0.6 : 0.0;
    if (view.overlay != OVERLAY_SHARE) return depth_m * 2.0;
    uint shares = exposures[index].snow;
    return mix(float(shares & FULL), float(shares >> 16), windiness) / (2.0 * ONE) * float(!has(ground, WARM));
}

void main() {
    first_with_top = max(first_cell, view.first_tile * TILE);
    last_with_top = min(first_cell + cells_across, (view.first_tile + view.tiles_wide) * TILE) - 1;
    float level = max(length(view.to_sun.xz), 0.01);
    sunward = view.to_sun.xz / level;
    rise_m = view.to_sun.y / level * SUN_LOWERING * view.cell_m;
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()], first_index = first_cell_index(tile);
    ivec2 corner = first_cell + tile_corner(tile, cells_across);
    uint turn = 0;
    do {
        uint index = first_index + thread_cell(turn);
        ivec2 at = corner + within_tile(thread_cell(turn));
        Ground ground = grounds[index];
        uint roof = has(ground, SHELTERED) ? min(uint(covers[index].top) / 1000, 0xffff) : 0;
        if (has(ground, BLOCKED) || any(greaterThanEqual(at, first_cell + cells_across))) {
            patches[patch_index(at)] = Patch(NO_LEVELS, 0, 0, 0, 0, roof);
            continue;
        }
        Cell cell = cells[index];
        Skin skin = skins[index];
        Film film = film_of(skin);
        float stored_m = float(cell.depth) * 1e-6, ground_m = float(ground.height) * 1e-6, here_m = ground_m + stored_m;
        float depth_m = drawn_depth_m(stored_m, cell, step_left), rut_m = float(skin.rut) * 1e-6;
        // Snow that is deeper than a kerb runs over it.
        int step = 60000 + int(min(cell.depth, 200000));
        vec4 around = tops_around(at, 1, ground.height, step, here_m);
        float prominence_m = here_m - dot(tops_around(at, SURROUNDING_CELLS, ground.height, step, here_m), vec4(0.25));
        vec2 relief = vec2(prominence_m / MAX_PROMINENCE_M, under_shadow_m(at, ground.height, here_m) / MAX_SHADOW_M);
        vec2 slope = (around.yw - around.xz) / (2.0 * view.cell_m);
        // Packing snow bares no ground, so a track counts as it lay before, until it is worn through.
        float coverage = (depth_m + rut_m * min(depth_m * 200.0, 1.0)) * 10.0, sunk = rut_m / (rut_m + depth_m + 0.01);
        float crest_m = max(max(max(around.x, around.y), max(around.z, around.w)), here_m) + depth_m - stored_m;
        uvec2 levels = uvec2(min(vec2(ground_m + depth_m, ground_m), 65.0) * 1e3 + 0.5);
        patches[patch_index(at)] = Patch(
            levels.x | levels.y << 16,
            packHalf2x16(slope),
            packUnorm4x8(vec4(relief * 0.5 + 0.5, coverage * 0.5, sunk)),
            packUnorm4x8(vec4(float(film.slush) / FULL, float(film.water) / 8000.0, float(film.frost) / FULL, overlay_value(index, ground, depth_m))),
            rut_m > 0.006 ? skin.prints : 0,
            roof | uint(min(crest_m, 65.0) * 1e3) << 16);
    } while (++turn < CELLS_PER_THREAD);
}
