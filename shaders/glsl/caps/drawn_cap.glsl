// A cap's vertices: its faces raised by their snow, and a rounded lip down to each open edge.
#include "caps/point.glsl"

layout(binding = 4) restrict readonly buffer Points { CapPoint points[]; };
layout(binding = 5) restrict readonly buffer Snows { CapSnow snows[]; };

// A cap is lifted clear of the face under it, so that the two do not flicker.
const float LIFT_M = 0.003;
const float RISES[RINGS] = float[](0.0, 0.55, 1.0);
const float INSETS[RINGS] = float[](0.0, -0.14, 1.0);
// A cornice carries the bulge and the top out by these shares of its length, and lifts the bulge.
const float CORNICE_REACH[RINGS] = float[](0.0, 1.0, 0.7);
const float CORNICE_LIFT[RINGS] = float[](0.0, 0.2, 0.12);
const float UPWARDS[RINGS] = float[](-0.1, 0.55, 4.0);

struct CapVertex {
    vec3 position;
    vec3 normal;
    vec2 grain_at; // The lip is unrolled in this, so that the grain does not streak down it.
    float coverage; // This is 1 when the last clumps have joined.
    float depth_m;
    Film film;
};

CapVertex cap_vertex(uint index, float step_left) {
    uint ring = index % RINGS;
    CapPoint point = points[index / RINGS];
    CapSnow snow = snows[index / RINGS];
    float depth_m = drawn_depth_m(float(snow.cell.depth) * 1e-6, snow.cell, step_left), limit_m = float(point.limit) * 1e-6;
    if ((point.traits & ON_WALL) != 0) {
        // A wall's clumps are smaller, and drawn out by the wind.
        vec2 grain_at = vec2(dot(point.position.xz, normalize(vec2(point.normal.z, -point.normal.x))) * 1.7, point.position.y * 2.6);
        return CapVertex(point.position + point.normal * LIFT_M * 4.0, point.normal, grain_at, depth_m / limit_m * 0.3, depth_m, film_of(snow.skin));
    }
    vec3 outward = vec3(point.outward.x, 0.0, point.outward.y);
    // This lies along the face, so that a sloping cap is as thick at its edges as in its middle.
    vec3 along = outward - vec3(0.0, dot(outward, point.normal) / point.normal.y, 0.0);
    vec3 position = point.position - along * (INSETS[ring] * min(depth_m * 0.8, point.inset_m));
    position.y += RISES[ring] * depth_m + LIFT_M;
    // It tapers toward a corner, where `outward` is longer.
    float cornice_m = min(float(snow.cornice) * 1e-6, min(depth_m * 2.0, point.inset_m * 1.5)) / pow(max(dot(outward, outward), 1.0), 2.0);
    position += outward * (CORNICE_REACH[ring] * cornice_m) + vec3(0.0, CORNICE_LIFT[ring] * cornice_m, 0.0);
    vec3 normal = normalize(outward * min(depth_m * 40.0, 1.0) * float(ring < 2 || point.inset_m < 0.05) + point.normal * (dot(outward, outward) > 0.0 ? UPWARDS[ring] : 1.0));
    vec2 grain_at = position.xz + point.outward * (1.0 - RISES[ring]) * depth_m * 0.8;
    return CapVertex(position, normal, grain_at, depth_m / clamp(limit_m * 0.5, 1e-4, 0.1), depth_m, film_of(snow.skin));
}
