#version 450
#include "snow/look.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec4 normal_and_coverage;
layout(location = 4) in vec4 coat;
layout(location = 5) in vec2 grain_at;
layout(location = 0) out vec4 colour;

void main() {
    Grain grain = grain_of(grain_at);
    half margin = coverage_margin(half(normal_and_coverage.w), half(coat.z), grain);
    if (margin < half(0.0)) discard;
    half3 normal = normalize(half3(normal_and_coverage.xyz));
    // A cap's lip is thin enough for light to pass through.
    half thinness = clamp(half(0.8) - normal.y, half(0.0), half(0.6));
    colour = lit_snow(place, normal, grain, margin, Condition(half(0.0), half(coat.z), half(0.0), half(0.0), thinness));
}
