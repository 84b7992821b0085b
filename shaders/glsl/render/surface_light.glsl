// The light on a surface, with its shadows.
#include "render/light.glsl"

layout(binding = 11) uniform sampler2DShadow lamp_map;

// A lamp's map is read this much nearer to the lamp, so that a surface does not shade itself.
const float LAMP_BIAS_M = 0.035;
// What stands over a spot keeps up to these shares of the ambient light, and of the rest, from it.
const half2 CONTACT_SHADE = half2(0.55, 0.25);

// A shader that knows of hills defines this as the share of the key light that passes them.
#ifndef KEY_SEEN
#define KEY_SEEN half(1.0)
#endif

// Shade fades out toward a map's border, and whatever lies beyond is lit.
half unshaded(sampler2DShadow map, vec4 covered, vec3 at, float spread) {
    if (any(lessThanEqual(at.xy, covered.xy)) || any(greaterThanEqual(at.xy, covered.zw))) return half(1.0);
    half2 from_middle = abs(half2(at.xy) - half(0.5));
    half beyond = smoothstep(half(0.45), half(0.5), max(from_middle.x, from_middle.y));
    vec3 east = vec3(spread, 0.4 * spread, 0.0), south = vec3(-0.4 * spread, spread, 0.0);
    half4 taps = half4(textureLod(map, at + east, 0.0), textureLod(map, at - east, 0.0),
                       textureLod(map, at + south, 0.0), textureLod(map, at - south, 0.0));
    return mix(dot(taps, half4(0.25)), half(1.0), beyond);
}

half sky_seen(LitPoint place) {
    return unshaded(overhead_map, view.overhead_covered, place.in_overhead_map, view.overhead_texel * 1.6);
}

// The first lamp's map looks straight down from it.
half first_lamp_seen(vec3 position, half3 normal) {
    if (view.lamp_texel == 0.0) return half(1.0);
    vec3 away = position + vec3(normal) * (LAMP_BIAS_M * 0.5) - view.lamps[0].position;
    bool is_in_reach = dot(away, away) * view.lamps[0].inverse_reach * view.lamps[0].inverse_reach < 1.0;
    if (-away.y < LAMP_NEAR_M || !is_in_reach) return half(1.0);
    vec2 uv = away.xz * (-0.5 / LAMP_MAP_TANGENT / away.y) + 0.5;
    float depth = LAMP_NEAR_M / (away.y * (LAMP_BIAS_M * inversesqrt(dot(away, away)) - 1.0));
    return unshaded(lamp_map, vec4(0.0, 0.0, 1.0, 1.0), vec3(uv, depth), view.lamp_texel);
}

// `through` is the share of the direct light that reaches even what is in shadow.
half3 light_on(LitPoint place, half3 normal, half wrap, half sky, half through) {
    half key = facing(normal, half3(view.to_key), wrap) * KEY_SEEN;
    if (key > half(0.0)) key *= max(unshaded(shadow_map, view.shadow_covered, place.in_shadow_map, view.shadow_texel), through);
    half3 direct = half3(view.key_colour) * key
        + lamplight(place.position.xyz, normal, wrap, max(first_lamp_seen(place.position.xyz, normal), max(through, half(0.07))));
    half3 ambient = mix(half3(view.bounce_colour), half3(view.sky_colour), normal.y * half(0.5) + half(0.5));
    half2 open = half(1.0) - CONTACT_SHADE * (half(1.0) - sky) * max(normal.y, half(0.4));
    return ambient * open.x + direct * open.y;
}
