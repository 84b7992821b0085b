#version 450
#include "caps/drawn_cap.glsl"

layout(push_constant) uniform Push {
    mat4 clip_from_world;
    float step_left;
    float open_depth_m;
};

layout(location = 0) out vec4 position_and_coverage;
layout(location = 1) out vec4 normal_and_slush;
layout(location = 2) out vec4 grain_at_frost_and_depth;

// A full cap on something as thin as a cable is drawn this thick, so that it has a row of pixels.
const float THINNEST_M = 0.085;

void main() {
    CapVertex vertex = cap_vertex(gl_VertexIndex, step_left);
    float limit_m = float(points[gl_VertexIndex / RINGS].limit) * 1e-6, fullness = min(vertex.depth_m / limit_m, 1.0);
    bool is_top = (points[gl_VertexIndex / RINGS].traits & ON_WALL) == 0;
    if (is_top && limit_m > 0.02) vertex.position.y += RISES[gl_VertexIndex % RINGS] * max(THINNEST_M - limit_m, 0.0) * fullness;
    // A cap that holds all that it can is not scoured, however thin it is.
    float depth_m = is_top ? mix(vertex.depth_m, max(vertex.depth_m, open_depth_m), fullness * fullness) : open_depth_m;
    // It is lifted clear of the face by a step of the picture's heights.
    position_and_coverage = vec4(vertex.position + vertex.normal * 0.01, vertex.coverage);
    normal_and_slush = vec4(vertex.normal, float(vertex.film.slush) / FULL);
    grain_at_frost_and_depth = vec4(vertex.grain_at, float(vertex.film.frost) / FULL, depth_m);
    gl_Position = clip_from_world * vec4(position_and_coverage.xyz, 1.0);
}
