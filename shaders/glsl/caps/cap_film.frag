#version 450
#include "snow/look.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec4 normal_and_coverage;
layout(location = 4) in vec4 coat;
layout(location = 5) in vec2 grain_at;
layout(location = 0) out vec4 colour;

void main() {
    Grain grain = grain_of(grain_at);
    colour = lit_film(place, normalize(half3(normal_and_coverage.xyz)), grain, half(normal_and_coverage.w), half3(coat.xyz));
}
