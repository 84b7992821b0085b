// A lamp's horizon: along each of its rays over the ground, the steepest that anything has risen by each distance.
#include "pixel/lamp.glsl"

SHARED int HORIZON_RAYS = 64;
SHARED int HORIZON_RINGS = 32;

uint horizon_index(PixelLamp lamp, int ray, int ring) {
    return uint((lamp.horizon * HORIZON_RINGS + ring) * HORIZON_RAYS + ray);
}
