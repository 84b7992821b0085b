#version 450
#include "firn/scene/vertex.glsl"

struct SkinVertex { vec3 position; uint bone; vec4 normal; vec4 colour; };
layout(binding = 0) readonly buffer Vertices { SkinVertex vertices[]; };
layout(binding = 1) readonly buffer Bones { mat4 bones[]; };
layout(location = 0) out vec3 fur;

void main() {
    SkinVertex vertex = vertices[gl_VertexIndex];
    mat4 bone = bones[vertex.bone];
    fur = vertex.colour.rgb;
    place_vertex((bone * vec4(vertex.position, 1.0)).xyz, normalize(mat3(bone) * vertex.normal.xyz));
}
