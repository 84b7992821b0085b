// The icicles along the eaves.
#include "caps/point.glsl"

struct Icicle {
    vec3 root;
    float scale; // Its share of the length at its point.
    uint point;
    float drip_phase;
    vec2 unused;
};

layout(binding = 4) restrict readonly buffer Icicles { Icicle icicles[]; };
layout(binding = 5) restrict readonly buffer Snows { CapSnow snows[]; };

const float DRIP_SECONDS = 1.7;

float length_m_of(Icicle icicle) {
    return float(snows[icicle.point].icicle) * 1e-6 * icicle.scale;
}
