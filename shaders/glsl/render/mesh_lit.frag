#version 450
#include "render/light.glsl"

layout(binding = 4) uniform sampler2D base_colour;
layout(push_constant) uniform Push {
    float cutoff; // Texels with less alpha are holes.
    uint unlit;
};

layout(location = 0) in Place place;
layout(location = 3) in vec3 world_normal;
layout(location = 4) in vec4 paint;
layout(location = 5) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    half4 texel = half4(texture(base_colour, uv));
    if (texel.a < half(cutoff)) discard;
    if (unlit != 0) {
        colour = vec4(texel.rgb, 1.0);
        return;
    }
    half3 normal = normalize(half3(world_normal));
    half3 albedo = texel.rgb * half3(paint.rgb);
    colour = on_screen(albedo * (light_on(place, normal, half(0.0), sky_seen(place)) + half(paint.a)), place);
}
