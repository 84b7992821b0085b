#version 450
// Lays some of one field's tiles out in the window, and lists the squares of pixels in which that changes anything.
#include "pixel/add_work.glsl"
#include "pixel/march.glsl"
#include "pixel/take_work.glsl"
#include "pixel/tops.glsl"
#include "snow/exposure.glsl"
#include "snow/skin.glsl"

layout(binding = 3) restrict readonly buffer Skins { Skin skins[]; };
layout(binding = 4) restrict readonly buffer Covers { Span covers[]; };
layout(binding = 5) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 7) restrict buffer Patches { Patch patches[]; };
layout(binding = 8) restrict readonly buffer Tops { ivec2 tops[]; };
layout(binding = 9) restrict readonly buffer Peaks { float peaks[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
    ivec2 first_square;
    ivec2 squares_across;
    float step_left;
    float windiness;
    uint adds_work; // This is 0 or 1.
};

// No drift stands higher than this.
const float HIGHEST_CASTER_M = 1.3;

// What every probe needs is worked out once: the first and the last cell that has a top, and the way to the sun.
ivec2 first_with_top, last_with_top;
SunRay to_sun;

// Returns the top of a cell's snow if it has ground within `step` of `ground`, and otherwise `here_m`. The cell counts from the world's origin.
float top_m(ivec2 cell, int ground, int step, float here_m) {
    ivec2 nearest = clamp(cell, first_with_top, last_with_top), there = tops[patch_index(nearest)];
    return all(bvec2(nearest == cell, abs(there.y - ground) < step)) ? float(there.x) * 1e-6 : here_m;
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
        vec2 offset = round(to_sun.way * cells);
        float ray_m = here_m + dot(offset, to_sun.way) * to_sun.rise_m;
        may_be_shaded = ray_m <= highest_m && to_sun.rise_m > 0.0;
        if (may_be_shaded) under_m = max(under_m, top_m(at + ivec2(offset), ground, 1000000, here_m) - ray_m);
        cells = next_probe(cells);
    } while (may_be_shaded && cells <= SNOW_SHADOW_CELLS);
    return under_m;
}

float overlay_value(uint index, Ground ground, float depth_m) {
    uint shares = 0;
    if (all(bvec2(view.overlay == OVERLAY_SHARE, !has(ground, WARM)))) shares = exposures[index].snow;
    float share = mix(float(shares & FULL), float(shares >> 16), windiness) / (2.0 * ONE);
    float cover = max(float(has(ground, SHELTERED)), 0.6 * float(has(ground, LEAFY)));
    return mix(mix(depth_m * 2.0, share, view.overlay == OVERLAY_SHARE), cover, view.overlay == OVERLAY_COVER);
}

// `at` counts from the world's origin, and `index` is the same cell's in the pools.
Patch patch_of(ivec2 at, uint index) {
    Ground ground = grounds[index];
    uint roof = has(ground, SHELTERED) ? min(uint(covers[index].top) / 1000, 0xffff) : 0;
    if (has(ground, BLOCKED) || any(greaterThanEqual(at, first_cell + cells_across))) return Patch(NO_LEVELS, 0, 0, 0, 0, roof);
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
    float highest_m = max(max(max(around.x, around.y), max(around.z, around.w)), here_m) + depth_m - stored_m;
    uvec2 levels = uvec2(min(vec2(ground_m + depth_m, ground_m), 65.0) * 1e3 + 0.5);
    return Patch(
        levels.x | levels.y << 16,
        packHalf2x16(slope),
        packUnorm4x8(vec4(relief * 0.5 + 0.5, coverage * 0.5, sunk)),
        packUnorm4x8(vec4(float(film.slush) / FULL, float(film.water) / 8000.0, float(film.frost) / FULL, overlay_value(index, ground, depth_m))),
        rut_m > 0.006 ? skin.prints : 0,
        roof | uint(min(highest_m, 65.0) * 1e3) << 16);
}

// Returns the highest peak of a tile and those around it. No tile at the window's rim is laid out.
float peak_around(uint tile) {
    float peak_m = 0.0;
    for (int near = 0; near < 9; near++) peak_m = max(peak_m, peaks[int(tile) + (near / 3 - 1) * view.tiles_wide + near % 3 - 1]);
    return peak_m;
}

// Lists the squares whose rays may read a cell, if they meet the snow there no higher than `top_m`.
void add_squares(ivec2 at, float top_m) {
    float height_m = top_m + 2.0 * STEP_M + 2.0 * SKIN_M;
    vec2 spot = (vec2(at) + 0.5) * view.cell_m, middle = pixel_of(vec3(spot.x, height_m * 0.5 - SKIN_M, spot.y));
    float across_m = view.cell_m * (abs(view.right.x) + abs(view.right.z));
    vec2 reach = vec2(across_m, across_m * SINE + height_m * 0.5 * COSINE) * view.pixels_per_m + PRINT_LIP_PIXELS;
    ivec2 first = max(ivec2(floor((middle - reach) / SQUARE_PIXELS)) - first_square, 0);
    ivec2 size = max(min(ivec2(floor((middle + reach) / SQUARE_PIXELS)) - first_square + 1, squares_across) - first, 0);
    for (int place = 0; place < size.x * size.y; place++) {
        uint square = (first.y + place / size.x) * squares_across.x + first.x + place % size.x;
        if (!is_closed(square)) add_item(square);
    }
}

void main() {
    first_with_top = max(first_cell, view.first_tile * TILE);
    last_with_top = min(first_cell + cells_across, (view.first_tile + view.tiles_wide) * TILE) - 1;
    to_sun = sun_ray();
    bool is_spare;
    uint tile = item_of_group(is_spare);
    ivec2 corner = (view.first_tile + ivec2(tile % view.tiles_wide, tile / view.tiles_wide)) * TILE;
    uint first_index = cell_index(corner - first_cell, cells_across);
    if (is_spare) return;
    // These are a bit for each turn whose patch has changed, and the highest that a ray may meet one of those.
    uint changed = 0, turn = 0;
    float met_m = peak_around(tile);
    do {
        ivec2 at = corner + within_tile(thread_cell(turn));
        Patch now = patch_of(at, first_index + thread_cell(turn)), old = patches[patch_index(at)];
        patches[patch_index(at)] = now;
        changed |= uint(now != old) << turn;
        met_m = now != old ? max(met_m, max(crest_m(now.over), crest_m(old.over))) : met_m;
    } while (++turn < CELLS_PER_THREAD);
    for (changed *= adds_work; changed != 0; changed &= changed - 1) {
        add_squares(corner + within_tile(thread_cell(findLSB(changed))), met_m);
    }
}
