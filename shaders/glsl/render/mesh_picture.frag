#version 450
#include "render/mesh_fragment.glsl"

layout(binding = 4) uniform sampler2D base_colour;
layout(push_constant) uniform Push {
    float cutoff; // Texels with less alpha are holes.
    float unlit;
};

void main() {
    half4 texel = half4(texture(base_colour, uv));
    if (texel.a < half(cutoff)) discard;
    colour = mix(lit_model(texel.rgb * half3(paint.rgb)), vec4(texel.rgb, 1.0), unlit);
}
