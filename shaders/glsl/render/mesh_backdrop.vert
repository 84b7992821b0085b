#version 450
// What is too far off to be lit or hazed. Its paint is its colour on the screen.
#extension GL_EXT_multiview : require
#pragma raster(two_sided)
#include "render/view.glsl"
#include "render/mesh.glsl"

layout(location = 0) out vec3 paint;

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    paint = vertex.colour;
    gl_Position = view.clip_from_world[gl_ViewIndex] * (world_from_model[gl_InstanceIndex] * vec4(vertex.position, 1.0));
}
