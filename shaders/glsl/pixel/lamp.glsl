// The lamps in view.
#ifndef PIXEL_LAMP
#define PIXEL_LAMP
#include "pixel/view.glsl"

// A lamp's last word has its hue, and from these bits up its slot and its horizon, each plus one, and its halo.
SHARED int LAMP_SLOT_BIT = 2;
SHARED int LAMP_HORIZON_BIT = 8;
SHARED int LAMP_HALO_BIT = 17;
SHARED int HALO_UNITS_PER_PIXEL = 16;

const float PI = 3.1415927;

// Each pixel reads several lamps, so they are packed.
struct PackedLamp {
    uvec4 bulb; // Its position, and then its reach and strength as halves.
    uvec4 beam; // Its aim, its spread and its fan over π, as six signed shares, and then the word above.
};

struct PixelLamp {
    vec3 position;
    float reach_m;
    float strength;
    vec3 aim;
    float spread; // The cosine at the edge of its cone.
    vec2 fan;     // The bearing of the middle of its horizon's rays, and half of the angle that they span.
    uint hue;
    int slot;     // Its place in the atlas of shadows, or -1.
    int horizon;  // Its place among the horizons, or -1.
    float halo;   // The halo's radius, in pixels.
};

layout(binding = 6) restrict readonly buffer Lamps { PackedLamp lamps[]; };

PixelLamp lamp_at(uint index) {
    uvec4 bulb = lamps[index].bulb, beam = lamps[index].beam;
    vec2 reach_and_strength = unpackHalf2x16(bulb.w);
    vec4 cone = vec4(unpackSnorm2x16(beam.x), unpackSnorm2x16(beam.y));
    return PixelLamp(
        uintBitsToFloat(bulb.xyz), reach_and_strength.x, reach_and_strength.y, cone.xyz, cone.w, unpackSnorm2x16(beam.z) * PI,
        bitfieldExtract(beam.w, 0, LAMP_SLOT_BIT),
        int(bitfieldExtract(beam.w, LAMP_SLOT_BIT, LAMP_HORIZON_BIT - LAMP_SLOT_BIT)) - 1,
        int(bitfieldExtract(beam.w, LAMP_HORIZON_BIT, LAMP_HALO_BIT - LAMP_HORIZON_BIT)) - 1,
        float(beam.w >> LAMP_HALO_BIT) / HALO_UNITS_PER_PIXEL);
}

#endif
