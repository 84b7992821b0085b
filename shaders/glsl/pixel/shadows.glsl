// What keeps the sun and the lamps from a point.
#include "pixel/horizon.glsl"
#include "pixel/lamps.glsl"

SHARED int LAMP_TEXELS = 256;
SHARED int LAMP_SLOTS_WIDE = 6;
// A lamp's shadows reach this far out for each metre down.
SHARED int LAMP_SPREAD = 2;

// Something that moves, as a box or an egg. Its shadow is worked out here, so no map is redrawn for it.
struct Blocker {
    vec3 centre;
    float is_round;
    vec3 per_half_size;
    float unused;
    vec4 facing; // The level direction that it faces, in x and y.
};

layout(binding = 10) restrict readonly buffer Blockers { Blocker blockers[]; };
layout(binding = 11) uniform sampler2DShadow sun_shadows;
layout(binding = 12) uniform sampler2D lamp_shadows;
layout(binding = 13) restrict readonly buffer Horizons { float horizons[]; };

bool is_in_sun_shadow(vec3 position) {
    ivec2 size = textureSize(sun_shadows, 0);
    ivec2 texel = ivec2(floor(vec2(dot(position, view.sun_right), -dot(position, view.sun_up)) * view.sun_texels_per_m));
    if (any(greaterThanEqual(uvec2(texel - view.sun_corner), uvec2(size)))) return false;
    return textureLod(sun_shadows, vec3((vec2(wrapped(texel, size)) + 0.5) / vec2(size), (position.y + DEEPEST_M) / 1024.0), 0.0) < 0.5;
}

bool is_in_lamp_shadow(PixelLamp lamp, vec3 position) {
    vec3 away = position - lamp.position;
    vec2 across = away.xz / (-away.y * LAMP_SPREAD);
    if (away.y > -0.5 || any(greaterThanEqual(abs(across), vec2(0.999)))) return false;
    ivec2 corner = ivec2(lamp.slot % LAMP_SLOTS_WIDE, lamp.slot / LAMP_SLOTS_WIDE) * LAMP_TEXELS;
    return texelFetch(lamp_shadows, corner + ivec2((across * 0.5 + 0.5) * LAMP_TEXELS), 0).r > position.y + 0.15;
}

// The point's own ring and the one before are passed over, so that it does not shade itself.
bool is_below_horizon(PixelLamp lamp, vec3 position) {
    vec3 away = position - lamp.position;
    float distance_m = length(away.xz);
    int ring = min(int(distance_m / lamp.reach_m * HORIZON_RINGS), HORIZON_RINGS) - 2;
    if (ring < 0) return false;
    vec2 fan = fan_of(lamp);
    float turn = mod(atan(away.z, away.x) - fan.x + 3.1415927, 6.2831853) - 3.1415927;
    float ray = clamp((turn / fan.y * 0.5 + 0.5) * float(HORIZON_RAYS - 1), 0.0, float(HORIZON_RAYS) - 1.001);
    vec2 steepest = vec2(horizons[horizon_index(lamp, int(ray), ring)], horizons[horizon_index(lamp, int(ray) + 1, ring)]);
    vec2 under_m = clamp(steepest * distance_m - away.y, -0.1, 0.1);
    return mix(under_m.x, under_m.y, fract(ray)) > 0.0;
}

// Returns whether the way from `position` to `position + way` meets one.
bool is_blocked(uvec4 bin, vec3 position, vec3 way) {
    for (uint place = bin.z; place < bin.z + bin.w; place++) {
        Blocker blocker = blockers[listed[place]];
        mat2 unturn = mat2(blocker.facing.y, blocker.facing.x, -blocker.facing.x, blocker.facing.y);
        vec3 start = position - blocker.centre, along = way;
        start.xz = unturn * start.xz;
        along.xz = unturn * along.xz;
        start *= blocker.per_half_size;
        along = along * blocker.per_half_size + 1e-6;
        if (blocker.is_round > 0.0) {
            vec3 nearest = start + along * clamp(-dot(start, along) / dot(along, along), 0.0, 1.0);
            if (dot(nearest, nearest) < 1.0) return true;
        } else {
            vec3 middle = -start / along, half_way = 1.0 / abs(along), enter = middle - half_way, leave = middle + half_way;
            if (max(max(enter.x, enter.y), max(enter.z, 0.0)) < min(min(leave.x, leave.y), min(leave.z, 1.0))) return true;
        }
    }
    return false;
}
