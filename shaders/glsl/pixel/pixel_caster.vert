#version 450
#pragma raster(two_sided, depth_bias)
#include "pixel/mesh.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };

void main() {
    gl_Position = clip_from_world * vec4(position_of(vertices[gl_VertexIndex]), 1.0);
}
