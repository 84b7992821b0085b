#version 450
#include "render/surface_light.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec4 normal_and_tip;
layout(location = 0) out vec4 colour;

const half3 ICE = half3(0.62, 0.78, 0.95);

void main() {
    // Ice carries light through itself, and gathers it at the point.
    half3 light = light_on(place, normalize(half3(normal_and_tip.xyz)), half(1.5), half(1.0), half(0.0));
    colour = on_screen(mix(ICE, half3(1.5), half(normal_and_tip.w * normal_and_tip.w)) * light, place);
}
