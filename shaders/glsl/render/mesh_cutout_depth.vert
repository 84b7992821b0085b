#version 450
#pragma raster(two_sided, depth_bias)
#include "render/mesh.glsl"

layout(binding = 0) uniform Caster { mat4 clip_from_world; } caster;

layout(location = 0) out vec3 uv_alpha;

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    uv_alpha = vec3(vertex.u, vertex.v, unpackHalf2x16(vertex.glow_alpha).y);
    gl_Position = caster.clip_from_world * (world_from_model[gl_InstanceIndex] * vec4(vertex.position, 1.0));
}
