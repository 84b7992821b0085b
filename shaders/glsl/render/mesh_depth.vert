#version 450
#pragma raster(two_sided, depth_bias)
#include "render/mesh.glsl"

layout(push_constant) uniform Push { mat4 clip_from_world; };

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    gl_Position = clip_from_world * (world_from_model[gl_InstanceIndex] * vec4(vertex.position, 1.0));
}
