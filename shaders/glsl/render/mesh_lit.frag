#version 450
#include "render/light.glsl"

layout(binding = 4) uniform sampler2D base_colour;
layout(push_constant) uniform Push {
    float dusting; // How much of what faces the open sky is white, from 0 to 1.
    float cutoff;  // Texels with less alpha are holes.
};

layout(location = 0) in Place place;
layout(location = 3) in vec3 world_normal;
layout(location = 4) in vec4 paint;
layout(location = 5) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    half4 texel = half4(texture(base_colour, uv));
    half4 grain = half4(texture(noise, place.position.xz * 0.3));
    if (texel.a < half(cutoff)) discard;
    half3 normal = normalize(half3(world_normal));
    half3 albedo = texel.rgb * half3(paint.rgb);
    half sky = sky_seen(place);

    half catches = half(dusting) * smoothstep(half(0.35), half(0.7), normal.y) * min(sky * half(2.0), half(1.0));
    // What glows brightly is warm, and stays bare.
    catches *= step(half(paint.a), half(1.0));
    half white = smoothstep(half(0.0), half(0.2), catches * half(1.2) - grain.w);
    half3 lit = mix(albedo, SNOW_WHITE * mix(half(0.9), half(1.04), grain.x), white) * light_on(place, normal, half(0.0), sky);
    colour = on_screen(lit + albedo * (half(paint.a) * (half(1.0) - white)), place);
}
