#version 450
// The heights of what lies under a lamp, as the lamp sees them.
#pragma raster(two_sided)
#include "pixel/mesh.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };
layout(location = 0) out float height_m;

void main() {
    vec3 position = position_of(vertices[gl_VertexIndex]);
    height_m = position.y;
    gl_Position = clip_from_world * vec4(position, 1.0);
}
