// A lamp's horizon: along each of its rays over the ground, the steepest that anything has risen by each distance.
#include "pixel/lamp.glsl"

SHARED int HORIZON_RAYS = 64;
SHARED int HORIZON_RINGS = 32;

// Returns the bearing of the middle of a lamp's rays, and half of the angle that they span.
vec2 fan_of(PixelLamp lamp) {
    return dot(lamp.aim.xz, lamp.aim.xz) > 0.5 ? vec2(atan(lamp.aim.z, lamp.aim.x), acos(lamp.spread)) : vec2(0.0, 3.1415927);
}

uint horizon_index(PixelLamp lamp, int ray, int ring) {
    return uint((lamp.horizon * HORIZON_RINGS + ring) * HORIZON_RAYS + ray);
}
