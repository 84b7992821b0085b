// The lamps in view.
#ifndef PIXEL_LAMP
#define PIXEL_LAMP
#include "pixel/view.glsl"

struct PixelLamp {
    vec3 position;
    float reach_m;
    vec3 aim;
    float spread; // The cosine at the edge of its cone.
    vec2 pixel;
    float strength;
    float halo;   // The halo's radius, in pixels.
    uint hue;
    int slot;     // Its place in the atlas of shadows, or -1.
    int horizon;  // Its place among the horizons, or -1.
    float unused;
};

layout(binding = 6) restrict readonly buffer Lamps { PixelLamp lamps[]; };

#endif
