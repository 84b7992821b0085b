// The snow on the ground, for either stage of a game's own draw. `docs/own-game.md` shows its use.
#include "snow/page_table.glsl"
#include "terrain/surface.glsl"

layout(binding = 5) restrict readonly buffer SceneGrounds { Ground snow_grounds[]; };
layout(binding = 7) uniform SnowGrid {
    ivec2 cells_across;
    vec2 corner_m;
    float cell_m;
    float step_left;
    ivec2 samples_across; // These are the terrain's, and are 0 on level ground.
    vec2 first_sample_m;
    vec2 sample_spacing_m;
} snow_grid;
layout(binding = 9) restrict readonly buffer SceneCells { Cell snow_cells[]; };

// Returns the drawn depth and the ground's height at a cell's centre.
vec2 snow_levels_of(ivec2 cell) {
    uint index = cell_index(clamp(cell, ivec2(0), snow_grid.cells_across - 1), snow_grid.cells_across);
    float depth_m = drawn_depth_m(float(snow_cells[index].depth) * 1e-6, snow_cells[index], snow_grid.step_left);
    return vec2(depth_m, float(snow_grounds[index].height) * 1e-6);
}

// The centres are joined by the triangles of `snow/grid/mesh.rs`. Beyond the field, its border carries on.
vec2 snow_levels(vec2 xz) {
    vec2 place = clamp((xz - snow_grid.corner_m) / snow_grid.cell_m - 0.5, vec2(0.0), vec2(snow_grid.cells_across));
    vec2 within = fract(place);
    int is_far = int(within.x + within.y > 1.0);
    ivec2 corner = ivec2(place) + is_far;
    vec2 reach = abs(within - is_far), base = snow_levels_of(corner);
    return base + (snow_levels_of(corner + ivec2(1 - 2 * is_far, 0)) - base) * reach.x
        + (snow_levels_of(corner + ivec2(0, 1 - 2 * is_far)) - base) * reach.y;
}

float snow_depth(vec2 xz) {
    return snow_levels(xz).x;
}

// Returns the y of the snow's top, or of the ground where there is none.
float snow_height(vec2 xz) {
    vec2 levels = snow_levels(xz);
    if (snow_grid.samples_across.x == 0) return levels.x + levels.y;
    return levels.x + levels.y + terrain_m(xz - snow_grid.first_sample_m, snow_grid.sample_spacing_m, snow_grid.samples_across);
}
