// The light of a lamp, and the ramps that light picks colours from.
#include "precision.glsl"
#include "pixel/lamp.glsl"

// There are ramps for shade and sun, and then three rings for each hue of lamp.
SHARED int RAMPS = 14;
SHARED int RAMP_STEPS = 5;
SHARED int OVERLAY_BANDS = 6;

layout(binding = 9) uniform Palette {
    vec4 snow[RAMPS * RAMP_STEPS];
    // Any other colour is multiplied by a gain, and has a lift added.
    vec4 gains[RAMPS * RAMP_STEPS];
    vec4 lifts[RAMPS * RAMP_STEPS];
    vec4 sky;
    vec4 haze;
    vec4 overlay[OVERLAY_BANDS];
} palette;

half3 snow_step(int entry) {
    return half3(palette.snow[entry]);
}

half3 solid_step(int entry, half3 colour) {
    return colour * half3(palette.gains[entry]) + half3(palette.lifts[entry]);
}

// Returns a lamp's light at a point, before its shadows and whichever way the surface faces.
float light_from(PixelLamp lamp, vec3 position) {
    vec3 away = (position - lamp.position) * (1.0 / lamp.reach_m);
    float square = dot(away, away), left = max(1.0 - square, 0.0);
    return lamp.strength * left * left * clamp((dot(away, lamp.aim) * inversesqrt(square + 1e-6) - lamp.spread) * 12.0, 0.0, 1.0);
}

// Returns the ring that some light falls in, from 0, unlit, to 3.
int ring_of(float light) {
    return int(light > 0.06) + int(light > 0.17) + int(light > 0.33);
}

int ramp_of(uint hue, int ring) {
    return 1 + int(hue) * 3 + ring;
}
