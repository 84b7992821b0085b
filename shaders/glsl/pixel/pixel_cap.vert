#version 450
#include "caps/drawn_cap.glsl"

layout(push_constant) uniform Push {
    mat4 clip_from_world;
    float step_left;
};

layout(location = 0) out vec4 position_and_coverage;
layout(location = 1) out vec4 normal_and_slush;
layout(location = 2) out vec3 grain_at_and_frost;

void main() {
    CapVertex vertex = cap_vertex(step_left);
    // It is lifted clear of the face by a step of the picture's heights.
    position_and_coverage = vec4(vertex.position + vertex.normal * 0.01, vertex.coverage);
    normal_and_slush = vec4(vertex.normal, float(vertex.film.slush) / FULL);
    grain_at_and_frost = vec3(vertex.grain_at, float(vertex.film.frost) / FULL);
    gl_Position = clip_from_world * vec4(position_and_coverage.xyz, 1.0);
}
