// What a fragment of the field is given, and the coverage that follows from it.
#include "snow/look.glsl"
#include "snow/drawn_map.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec4 map_uv_and_depths;
layout(location = 4) in vec4 coat;
layout(location = 0) out vec4 colour;

// Thinner snow lies in clumps, with the ground between them.
const half FULL_COVERAGE_M = half(0.1);

// Packing snow bares no ground, so a track counts as it lay before, until it is worn through.
half coverage_of(half4 drawn) {
    half depth_m = max(drawn.x + half(map_uv_and_depths.z), half(0.0));
    half before_packing = max(half(map_uv_and_depths.w), depth_m * smoothstep(half(0.55), half(0.75), drawn.w) * half(3.0));
    return (depth_m + before_packing * min(depth_m * half(200.0), half(1.0))) / FULL_COVERAGE_M;
}
