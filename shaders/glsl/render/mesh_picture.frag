#version 450
#include "render/mesh_fragment.glsl"

layout(binding = 4) uniform sampler2D base_colour;
layout(push_constant) uniform Push {
    float cutoff; // Where there is less alpha, there is a hole.
    float unlit;
};

void main() {
    half4 texel = half4(texture(base_colour, uv_alpha.xy));
    if (float(texel.a) * uv_alpha.z < cutoff) discard;
    colour = mix(lit_model(texel.rgb * half3(paint.rgb)), vec4(texel.rgb, 1.0), unlit);
}
