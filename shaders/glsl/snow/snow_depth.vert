#version 450
#pragma raster(two_sided, depth_bias)
#include "snow/drawn_grid.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };

void main() {
    gl_Position = clip_from_world * vec4(grid_vertex().position, 1.0);
}
