#version 450
#pragma raster(two_sided, depth_bias)
#include "snow/drawn_grid.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };

void main() {
    GridVertex vertex = grid_vertex();
    // The grid runs on past the border, and over ground that shows between clumps. Neither may cast a shadow.
    vec2 across_m = clamp(vertex.position.xz, map.corner_m, map.corner_m + vec2(map.cells_across) * map.cell_m);
    float sunk_m = 0.1 * (1.0 - smoothstep(0.07, 0.11, vertex.depth_m + float(skins[vertex.index].rut) * 1e-6));
    gl_Position = clip_from_world * vec4(across_m.x, vertex.position.y - sunk_m, across_m.y, 1.0);
}
