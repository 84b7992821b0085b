#version 450
// Lays one field's visible tiles out in the window.
#include "pixel/window.glsl"
#include "snow/exposure.glsl"
#include "snow/skin.glsl"
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"

layout(binding = 1) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 2) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 3) restrict readonly buffer Skins { Skin skins[]; };
layout(binding = 4) restrict readonly buffer Covers { Span covers[]; };
layout(binding = 5) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 6) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 7) restrict writeonly buffer Patches { Patch patches[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
    float step_left;
    float windiness;
};

// Returns the top of a cell's snow if it lies on the same ground, and otherwise `here_m`.
float top_m(ivec2 cell, int ground, float here_m) {
    uint index = cell_index(clamp(cell, ivec2(0), cells_across - 1), cells_across);
    Ground there = grounds[index];
    bool is_level = !has(there, BLOCKED) && abs(there.height - ground) < 60000;
    return is_level ? float(there.height + int(cells[index].depth)) * 1e-6 : here_m;
}

float overlay_value(uint index, Ground ground, float depth_m) {
    if (view.overlay == OVERLAY_COVER) return has(ground, SHELTERED) ? 1.0 : has(ground, LEAFY) ? 0.6 : 0.0;
    if (view.overlay != OVERLAY_SHARE) return depth_m * 2.0;
    uint shares = exposures[index].snow;
    return mix(float(shares & FULL), float(shares >> 16), windiness) / (2.0 * ONE) * float(!has(ground, WARM));
}

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()];
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        uint index = first_cell_index(tile) + thread_cell(turn);
        ivec2 at = tile_corner(tile, cells_across) + within_tile(thread_cell(turn));
        Ground ground = grounds[index];
        uint roof = has(ground, SHELTERED) ? uint(covers[index].top) / 1000 : 0;
        if (has(ground, BLOCKED) || any(greaterThanEqual(at, cells_across))) {
            patches[patch_index(first_cell + at)] = Patch(NO_LEVELS, 0, 0, 0, roof);
            continue;
        }
        Cell cell = cells[index];
        Skin skin = skins[index];
        Film film = film_of(skin);
        float stored_m = float(cell.depth) * 1e-6, ground_m = float(ground.height) * 1e-6, here_m = ground_m + stored_m;
        float depth_m = drawn_depth_m(stored_m, cell, step_left), rut_m = float(skin.rut) * 1e-6;
        vec4 around = vec4(
            top_m(at - ivec2(1, 0), ground.height, here_m), top_m(at + ivec2(1, 0), ground.height, here_m),
            top_m(at - ivec2(0, 1), ground.height, here_m), top_m(at + ivec2(0, 1), ground.height, here_m));
        vec2 slope = (around.yw - around.xz) / (2.0 * view.cell_m);
        // Packing snow bares no ground, so a track counts as it lay before, until it is worn through.
        float coverage = (depth_m + rut_m * min(depth_m * 200.0, 1.0)) * 10.0, sunk = rut_m / (rut_m + depth_m + 0.01);
        uvec2 levels = uvec2(min(vec2(ground_m + depth_m, ground_m), 65.0) * 1e3 + 0.5);
        patches[patch_index(first_cell + at)] = Patch(
            levels.x | levels.y << 16,
            packUnorm4x8(vec4(slope * 0.25 + 0.5, coverage * 0.5, sunk)),
            packUnorm4x8(vec4(float(film.slush) / FULL, float(film.water) / 8000.0, float(film.frost) / FULL, overlay_value(index, ground, depth_m))),
            rut_m > 0.006 ? skin.prints : 0,
            roof);
    }
}
