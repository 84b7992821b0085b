// Forward lighting, in half precision but for positions.
#extension GL_EXT_control_flow_attributes : require
#include "precision.glsl"
#include "render/view.glsl"

layout(binding = 1) uniform sampler2DShadow shadow_map;
layout(binding = 2) uniform sampler2DShadow overhead_map;
// This noise tiles. Its x is brightness, y and z a slope, and w evenly spread values for thresholds.
layout(binding = 3) uniform sampler2D noise;

#define SNOW_WHITE half3(view.snow_colour)

half facing(half3 normal, half3 to_light, half wrap) {
    return max(dot(normal, to_light) + wrap, half(0.0)) / (half(1.0) + wrap);
}

// `first_seen` is the share of the first lamp that is not shadowed.
half3 lamplight(vec3 position, half3 normal, half wrap, half first_seen) {
    half3 light = half3(0.0);
    // Few lamps are ever in use, and sixteen copies of this would double the shader.
    [[dont_unroll]] for (uint index = 0; index < view.lamp_count; index++) {
        LampLight lamp = view.lamps[index];
        half3 to_lamp = half3((lamp.position - position) * lamp.inverse_reach);
        half square = dot(to_lamp, to_lamp);
        if (square >= half(1.0)) continue;
        // The light falls off by the inverse square, softened at the bulb and brought to 0 at the lamp's reach.
        half window = half(1.0) - square;
        half strength = window * window / (half(1.0) + square * half(12.0)) * (index == 0 ? first_seen : half(1.0));
        light += half3(lamp.colour.rgb) * (strength * facing(normal, to_lamp * inversesqrt(square + half(1e-4)), wrap));
    }
    return light;
}

half3 lamplight(vec3 position, half3 normal, half wrap) {
    return lamplight(position, normal, wrap, half(1.0));
}

// Highlights bend toward white and never clip, so prints still read under a lamp.
vec4 on_screen(half3 light, LitPoint place) {
    half3 shown = half(1.0) - exp2(light * half(-1.6));
    return vec4(mix(shown, half3(view.haze_colour), half(place.position.w)), 1.0);
}
