#version 450
// What never moves. It has no dyes, coat or wipers, so it is much cheaper than `pixel_solid`.
#include "pixel/gbuffer.glsl"
#include "pixel/mesh.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out uvec2 colour_and_traits;

void main() {
    PixelVertex vertex = vertices[gl_VertexIndex];
    position = position_of(vertex);
    normal = normal_of(vertex.look);
    colour_and_traits = uvec2(vertex.look >> 16, vertex.traits);
    gl_Position = clip_from_world * vec4(position, 1.0);
}
