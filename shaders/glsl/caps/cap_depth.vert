#version 450
#pragma raster(two_sided, depth_bias)
#include "caps/drawn_cap.glsl"

layout(push_constant) uniform Push {
    mat4 clip_from_world;
    float step_left;
};

void main() {
    CapVertex vertex = cap_vertex(gl_VertexIndex, step_left);
    // A cap that is still in clumps casts no shadow.
    vec3 under = points[gl_VertexIndex / RINGS].position - vec3(0.0, 0.005, 0.0);
    gl_Position = clip_from_world * vec4(mix(under, vertex.position, smoothstep(0.7, 1.1, vertex.coverage)), 1.0);
}
