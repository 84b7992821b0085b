// The vertex stage that a cap's snow and its film share.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "caps/drawn_cap.glsl"

layout(push_constant) uniform Push { float step_left; };

layout(location = 0) out LitPoint place;
layout(location = 3) out vec4 normal_and_coverage;
layout(location = 4) out vec4 coat;
layout(location = 5) out vec2 grain_at;

void main() {
    CapVertex vertex = cap_vertex(gl_VertexIndex, step_left);
    place = place_at(vertex.position, vertex.normal);
    normal_and_coverage = vec4(vertex.normal, vertex.coverage);
    coat = vec4(0.0, vertex.film.frost, vertex.film.slush, 0.0) / FULL;
    grain_at = vertex.grain_at;
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(vertex.position, 1.0);
}
