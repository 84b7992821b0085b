// Forward lighting, in half precision but for positions.
#include "precision.glsl"
#include "render/view.glsl"

layout(binding = 1) uniform sampler2DShadow shadow_map;
layout(binding = 2) uniform sampler2DShadow overhead_map;
// This noise tiles. Its x is brightness, y and z a slope, and w evenly spread values for thresholds.
layout(binding = 3) uniform sampler2D noise;

const half3 SNOW_WHITE = half3(0.90, 0.92, 0.96);

// Shade fades out toward a map's border, and whatever lies beyond is lit.
half unshaded(sampler2DShadow map, vec3 at, float spread) {
    vec3 east = vec3(spread, 0.4 * spread, 0.0), south = vec3(-0.4 * spread, spread, 0.0);
    half4 taps = half4(textureLod(map, at + east, 0.0), textureLod(map, at - east, 0.0),
                       textureLod(map, at + south, 0.0), textureLod(map, at - south, 0.0));
    half2 from_middle = abs(half2(at.xy) - half(0.5));
    half beyond = smoothstep(half(0.45), half(0.5), max(from_middle.x, from_middle.y));
    return mix(dot(taps, half4(0.25)), half(1.0), beyond);
}

half sky_seen(LitPoint place) {
    return unshaded(overhead_map, place.in_overhead_map, view.overhead_texel);
}

half facing(half3 normal, half3 to_light, half wrap) {
    return max(dot(normal, to_light) + wrap, half(0.0)) / (half(1.0) + wrap);
}

half3 lamplight(vec3 position, half3 normal, half wrap) {
    half3 light = half3(0.0);
    for (uint index = 0; index < view.lamp_count; index++) {
        LampLight lamp = view.lamps[index];
        half3 to_lamp = half3((lamp.position - position) * lamp.inverse_reach);
        half square = dot(to_lamp, to_lamp);
        if (square >= half(1.0)) continue;
        // The light falls off by the inverse square, softened at the bulb and brought to 0 at the lamp's reach.
        half window = half(1.0) - square;
        half strength = window * window / (half(1.0) + square * half(12.0));
        light += half3(lamp.colour.rgb) * (strength * facing(normal, to_lamp * inversesqrt(square + half(1e-4)), wrap));
    }
    return light;
}

half3 light_on(LitPoint place, half3 normal, half wrap, half sky) {
    half key = facing(normal, half3(view.to_key), wrap) * unshaded(shadow_map, place.in_shadow_map, view.shadow_texel);
    half3 from_above = half3(view.sky_colour) * mix(half(0.55), half(1.0), sky);
    half3 ambient = mix(half3(view.bounce_colour), from_above, normal.y * half(0.5) + half(0.5));
    return ambient + half3(view.key_colour) * key + lamplight(place.position.xyz, normal, wrap);
}

// Highlights bend toward white and never clip, so prints still read under a lamp.
vec4 on_screen(half3 light, LitPoint place) {
    half3 shown = half(1.0) - exp2(light * half(-1.6));
    return vec4(mix(shown, half3(view.haze_colour), half(place.position.w)), 1.0);
}
