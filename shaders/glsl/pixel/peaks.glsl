// Reading the window of snow.
#include "pixel/window.glsl"

layout(binding = 4) restrict readonly buffer Patches { Patch patches[]; };
// The highest that each tile's snow stands. It is below 0 if it was not laid out.
layout(binding = 5) restrict readonly buffer Peaks { float peaks[]; };

ivec2 cell_under(vec3 position) {
    return ivec2(floor(position.xz / view.cell_m));
}

float peak_m(vec3 position) {
    ivec2 tile = (cell_under(position) >> 4) - view.first_tile;
    return any(greaterThanEqual(uvec2(tile), uvec2(view.tiles_wide))) ? -1.0 : peaks[tile.y * view.tiles_wide + tile.x];
}

// Returns the snow's top, and the ground.
vec2 levels_m(uint levels) {
    return vec2(levels & 0xffff, levels >> 16) * 1e-3;
}
