#version 450
#include "render/light.glsl"
#include "snow/drawn_map.glsl"

layout(location = 0) in Place place;
layout(location = 3) in vec2 map_uv;
layout(location = 4) in float fall_m;
layout(location = 0) out vec4 colour;

// Thinner snow than this lies in clumps, with the ground between them.
const half FULL_COVER_M = half(0.025);
// Light that has travelled through snow comes out blue.
const half3 HOLLOW_TINT = half3(0.36, 0.45, 0.68);
// It also comes out past the edge of the lit side.
const half WRAP = half(0.15);

void main() {
    half4 drawn = half4(texture(surface, map_uv));
    half4 broad = half4(texture(noise, place.position.xz * 0.17));
    half4 fine = half4(texture(noise, place.position.xz * 1.1));

    half cover = (drawn.x + half(fall_m)) / FULL_COVER_M;
    half clumps = half(0.03) + broad.w * half(0.7) + fine.w * half(0.25);
    bool outside = any(lessThan(map_uv, vec2(0.0))) || any(greaterThan(map_uv, vec2(1.0)));
    if (outside || cover < clumps) discard;

    half2 tilt = drawn.yz + (broad.yz - half(0.5)) * half(0.2) + (fine.yz - half(0.5)) * half(0.24);
    half upright = sqrt(max(half(1.0) - dot(drawn.yz, drawn.yz), half(0.0)));
    half3 normal = normalize(half3(tilt.x, upright, tilt.y));

    half thinness = half(1.0) - smoothstep(half(0.0), half(1.2), cover - clumps);
    half3 albedo = SNOW_WHITE * mix(half(0.93), half(1.04), broad.x) * (half(1.0) - thinness * half(0.4));
    albedo *= mix(half3(1.0), HOLLOW_TINT, drawn.w);
    colour = on_screen(albedo * light_on(place, normal, WRAP, sky_seen(place)), place);
}
