#version 450
#include "snow/look.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec4 normal_and_thinness;
layout(location = 4) in vec2 grain_at;
layout(location = 0) out vec4 colour;

void main() {
    Condition snow = Condition(half(0.0), half(0.0), half(0.0), half(0.5), half(normal_and_thinness.w));
    colour = lit_snow(place, normalize(half3(normal_and_thinness.xyz)), grain_of(grain_at), half(1.0), snow);
}
