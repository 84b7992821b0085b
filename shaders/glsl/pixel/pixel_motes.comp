#version 450
// Spray and steam. There is one row, of all the motes.
#include "pixel/placing.glsl"

struct PixelMote {
    vec3 position;
    float radius_m;
    vec3 unused;
    float opacity;
};

layout(binding = 10) restrict readonly buffer Motes { PixelMote motes[]; };

Sprite place(uint number, uint row) {
    PixelMote mote = motes[number];
    ivec2 pixel = ivec2(floor(pixel_of(mote.position)));
    int width = max(int(mote.radius_m * view.pixels_per_m * 2.0 + 0.5), 1);
    half3 colour = snow_step(airborne_ramp(mote.position, pixel) + 4);
    return puff(pixel, ivec2(width), mote.position.y + mote.radius_m, colour, mote.opacity);
}
