// What keeps the sun and the lamps from a point.
#include "pixel/blocker.glsl"
#include "pixel/horizon.glsl"
#include "pixel/lamps.glsl"
#include "pixel/tile_lists.glsl"

SHARED int SUN_TEXELS = 1536;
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
    ivec2 texel = ivec2(floor(vec2(dot(position, view.sun_right), -dot(position, view.sun_up)) * view.sun_texels_per_m));
    vec2 uv = (vec2(wrapped(texel, ivec2(SUN_TEXELS))) + 0.5) * (1.0 / SUN_TEXELS);
    bool is_mapped = all(lessThan(uvec2(texel - view.sun_corner), uvec2(SUN_TEXELS)));
    return textureLod(sun_shadows, vec3(uv, (position.y + DEEPEST_M) / 1024.0), 0.0) < 0.5 && is_mapped;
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
    float turn = mod(atan(away.z, away.x) - lamp.fan.x + PI, 2.0 * PI) - PI;
    float ray = clamp((turn / lamp.fan.y * 0.5 + 0.5) * float(HORIZON_RAYS - 1), 0.0, float(HORIZON_RAYS) - 1.001);
    vec2 steepest = vec2(horizons[horizon_index(lamp, int(ray), ring)], horizons[horizon_index(lamp, int(ray) + 1, ring)]);
    vec2 under_m = clamp(steepest * distance_m - away.y, -0.1, 0.1);
    return mix(under_m.x, under_m.y, fract(ray)) > 0.0;
}

// Returns whether the way from `position` to `position + way` meets a blocker.
bool meets(Blocker blocker, vec3 position, vec3 way) {
    mat2 unturn = mat2(blocker.facing.y, blocker.facing.x, -blocker.facing.x, blocker.facing.y);
    vec3 centre = blocker.centre - position, per_half_size = 1.0 / blocker.half_size;
    centre.xz = unturn * centre.xz;
    way.xz = unturn * way.xz;
    centre *= per_half_size;
    way *= per_half_size;
    vec3 nearest = way * clamp(dot(centre, way) / dot(way, way), 0.0, 1.0) - centre;
    return blocker.is_round ? dot(nearest, nearest) < 1.0 : meets_box(centre, vec3(1.0), way);
}

// Returns what moving things hide from a point: a bit for each of its tile's lamps, and then one each for the sun and the sky.
uvec2 blocked_from(Lists lists, vec3 position) {
    uvec2 blocked = uvec2(0);
    vec3 to_sun = view.to_sun * LONGEST_SHADOW_M;
    uint place = 0;
    if (length_of(lists, SHADOWS) == 0) return blocked;
    do {
        uint entry = entry_of(lists, SHADOWS, place), light = bitfieldExtract(entry, 0, SHADOW_LAMP_BIT);
        uint lamp = bitfieldExtract(entry, SHADOW_LAMP_BIT, SHADOW_BLOCKER_BIT - SHADOW_LAMP_BIT);
        vec3 way = light == SUN ? to_sun : vec3(0.0, CONTACT_SHADE_M, 0.0);
        if (light < SUN) way = lamp_at(lamp).position - position;
        uint bit = uint(meets(blocker_at(entry >> SHADOW_BLOCKER_BIT), position, way)) << (light & 31);
        blocked |= light < SUN ? uvec2(bit, 0) : uvec2(0, bit);
    } while (++place < length_of(lists, SHADOWS));
    return blocked;
}
