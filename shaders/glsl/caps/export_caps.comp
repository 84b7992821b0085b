#version 450
// Writes out the vertices that the caps are drawn with, for another renderer.
#include "caps/drawn_cap.glsl"

layout(local_size_x = 64) in;

struct ExportedVertex {
    vec3 position;
    float depth_m;
    vec3 normal;
    float icicle_m;
};

layout(binding = 0) restrict writeonly buffer Vertices { ExportedVertex vertices[]; };
layout(push_constant) uniform Push { uint point_count; };

void main() {
    uint point = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (point >= point_count) return;
    for (uint index = point * RINGS; index < (point + 1) * RINGS; index++) {
        CapVertex vertex = cap_vertex(index, 0.0);
        vertices[index] = ExportedVertex(vertex.position, vertex.depth_m, vertex.normal, float(snows[point].icicle) * 1e-6);
    }
}
