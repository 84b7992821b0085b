#version 450
// Shows each of the picture's pixels, but for its margin, as a square.
#include "precision.glsl"

layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Push { float per_square; };
layout(location = 0) out vec4 colour;

void main() {
    half3 srgb = half3(texelFetch(picture, ivec2(gl_FragCoord.xy * per_square) + 1, 0).rgb);
    half3 curved = pow(fma(srgb, half3(1.0 / 1.055), half3(0.055 / 1.055)), half3(2.4));
    colour = vec4(mix(srgb * half(1.0 / 12.92), curved, greaterThan(srgb, half3(0.04045))), 1.0);
}
