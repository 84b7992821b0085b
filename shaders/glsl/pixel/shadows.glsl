// What keeps the sun and the lamps from a point.
#include "pixel/blocker.glsl"
#include "pixel/horizon.glsl"
#include "pixel/lamps.glsl"
#include "pixel/tile_lists.glsl"

SHARED int LAMP_TEXELS = 256;
SHARED int LAMP_SLOTS_WIDE = 6;
// A lamp's shadows reach this far out for each metre down.
SHARED int LAMP_SPREAD = 2;

layout(binding = 11) uniform sampler2DShadow sun_shadows;
layout(binding = 12) uniform sampler2D lamp_shadows;
layout(binding = 13) restrict readonly buffer Horizons { float horizons[]; };
layout(binding = 14) restrict readonly buffer TileLists { uint tile_lists[]; };

// A tile's first word, and that word itself.
struct Lists {
    uint first_word;
    uint lengths;
};

Lists lists_of(ivec2 pixel) {
    return Lists(first_word_of(pixel), tile_lists[first_word_of(pixel)]);
}

uint length_of(Lists lists, uint list) {
    return lists.lengths >> list * 8 & 255;
}

uint entry_of(Lists lists, uint list, uint place) {
    return tile_lists[entry_word(lists.first_word, list, place)];
}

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

// Returns whether the way from `position` to `position + way` meets a blocker in one of a tile's lists.
bool is_blocked(Lists lists, uint list, vec3 position, vec3 way) {
    uint place = 0;
    bool is_met;
    if (length_of(lists, list) == 0) return false;
    do {
        Blocker blocker = blockers[entry_of(lists, list, place)];
        vec2 facing = unpackSnorm2x16(blocker.facing), half_size = unpackHalf2x16(blocker.half_size);
        mat2 unturn = mat2(facing.y, facing.x, -facing.x, facing.y);
        vec3 start = position - blocker.centre, along = way, per_half_size = 1.0 / vec3(half_size.x, blocker.half_height_m, half_size.y);
        start.xz = unturn * start.xz;
        along.xz = unturn * along.xz;
        start *= per_half_size;
        along = along * per_half_size + 1e-6;
        if (blocker.is_round != 0) {
            vec3 nearest = start + along * clamp(-dot(start, along) / dot(along, along), 0.0, 1.0);
            is_met = dot(nearest, nearest) < 1.0;
        } else {
            vec3 middle = -start / along, half_way = 1.0 / abs(along), enter = middle - half_way, leave = middle + half_way;
            is_met = max(max(enter.x, enter.y), max(enter.z, 0.0)) < min(min(leave.x, leave.y), min(leave.z, 1.0));
        }
    } while (++place < length_of(lists, list) && !is_met);
    return is_met;
}
