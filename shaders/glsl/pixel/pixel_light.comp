#version 450
// Gives each pixel a ramp, by the light that reaches it, and a step along that, by its shape and outline.
#include "pixel/gbuffer.glsl"
#include "pixel/shadows.glsl"
#include "pixel/window.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;
layout(binding = 2, rgba8) restrict writeonly uniform image2D picture;

// A moving thing's shadow in the sun is cut off at this length.
SHARED int LONGEST_SHADOW_M = 7;
const vec3 SCALE[6] = vec3[](
    vec3(0.16, 0.1, 0.3), vec3(0.2, 0.33, 0.58), vec3(0.13, 0.56, 0.56), vec3(0.4, 0.76, 0.38), vec3(0.93, 0.87, 0.25), vec3(0.98, 0.55, 0.2));

struct Lamplight {
    float sum;
    uint hue;
    vec3 from;
    int glare; // The ring of a halo or a reflection.
    uint glare_hue;
};

uvec4 dot_at(ivec2 at) {
    return imageLoad(gbuffer, clamp(at, ivec2(0), view.size - 1));
}

// A bulb's image in wet ground lies as far below that as the bulb is above. Damp ground draws it out into a streak.
int reflection(PixelLamp lamp, GBufferTexel seen, ivec2 pixel) {
    vec2 off = vec2(pixel) + 0.5 - lamp.pixel - vec2(0.0, 2.0 * (lamp.position.y - seen.height_m) * COSINE * view.pixels_per_m);
    off *= 20.0 / view.pixels_per_m;
    off.x += float(scrambled(uvec2(pixel.y, 7)) & 3) - 1.5;
    float away = length(off / (seen.kind == PUDDLE ? vec2(7.0, 26.0) : vec2(6.0, 40.0))) / sqrt(min(lamp.strength, 1.0) + 1e-3);
    return away > 1.0 || (seen.kind == DAMP && (pixel.y & 1) != 0 && away > 0.4) ? 0 : away > 0.65 ? 1 : away > 0.3 ? 2 : 3;
}

Lamplight lamplight(uvec4 bin, GBufferTexel seen, vec3 position, ivec2 pixel) {
    Lamplight light = Lamplight(0.0, 0, vec3(0.0), 0, 0);
    float strongest = 0.0;
    for (uint place = bin.x; place < bin.x + bin.y; place++) {
        PixelLamp lamp = lamps[listed[place]];
        vec3 to_lamp = lamp.position - position;
        float facing = dot(seen.normal, normalize(to_lamp)), gain = light_from(lamp, position);
        gain *= seen.kind == SNOW ? clamp(to_lamp.y * 0.8, 0.0, 0.9) : clamp(facing * 6.0 + 0.3, 0.0, 1.0) * mix(0.2 + 0.3 * facing, 0.9, max(seen.normal.y, float(seen.thing >= FIRST_MOVER)));
        if (gain > 0.01 && lamp.slot >= 0) {
            bool is_moving = seen.thing >= FIRST_MOVER;
            if (is_in_lamp_shadow(lamp, position + seen.normal * 0.08) || !is_moving && is_blocked(bin, position, to_lamp)) gain *= 0.15;
        }
        light.sum += gain;
        if (gain > strongest) {
            strongest = gain;
            light.hue = lamp.hue;
            light.from = to_lamp;
        }
        int glare = seen.kind == DAMP || seen.kind == PUDDLE ? reflection(lamp, seen, pixel) : 0;
        float from_bulb = distance(vec2(pixel) + 0.5, lamp.pixel) / max(lamp.halo, 1e-3);
        if (from_bulb < 1.0 && kind_of(dot_at(ivec2(floor(lamp.pixel)) - view.corner)) == GLOWING) {
            glare = from_bulb < 0.62 ? 2 : 1 - (pixel.x + pixel.y & 1);
        }
        if (glare > light.glare) {
            light.glare = glare;
            light.glare_hue = lamp.hue;
        }
    }
    return light;
}

// Marks only the nearer side of an edge, so that lines are one pixel wide.
int outline(GBufferTexel seen, ivec2 at) {
    if (seen.kind == ICE) return 0;
    float toward_eye = max(seen.normal.y * SINE - dot(seen.normal, view.ahead) * COSINE, 0.15);
    // How far the surface itself rises from one pixel to the next, rightward and downward.
    vec2 rise = vec2(-dot(seen.normal, view.right) * SINE, dot(seen.normal, view.ahead)) / (toward_eye * view.pixels_per_m);
    const ivec2 SIDES[4] = ivec2[](ivec2(0, -1), ivec2(-1, 0), ivec2(1, 0), ivec2(0, 1));
    int steps = 0;
    for (int side = 0; side < 4; side++) {
        uvec4 other = dot_at(at + SIDES[side]);
        float drop_m = seen.height_m + min(dot(rise, vec2(SIDES[side])), 0.0) - height_of(other);
        bool is_same = other.w >> 6 == seen.thing;
        if (drop_m > (is_same || seen.kind == SNOW ? 0.3 : 0.09)) return seen.kind == SNOW || side == 0 ? -1 : -2;
        float upright = normal_of(other.y).y;
        if (seen.normal.y > 0.8 && upright < 0.3 && kind_of(other) != SNOW) {
            // The lip above a wall catches the light, and its foot is dim.
            if (side == 3 && drop_m > -0.01 && seen.kind != SNOW) steps = 1;
            if (side == 0 && drop_m < 0.0 && drop_m > -0.12) steps = -1;
        }
        // The shadow line under a cap.
        if (side == 0 && seen.normal.y < 0.3 && seen.kind != SNOW && kind_of(other) == SNOW && drop_m > -0.3) steps = -1;
    }
    return steps;
}

// Level snow lies in the middle of a band, so that small bumps do not speckle it.
int relief(GBufferTexel seen, vec3 to_light, bool is_direct) {
    float lean = dot(seen.normal.xz, normalize(to_light.xz + 1e-4));
    if (seen.kind == SNOW) return 3 + int(lean > 0.3) - int(lean < -0.2) - int(lean < -0.62 || seen.normal.y < 0.45 && !is_direct);
    // What moves is a step lighter, so that it reads against the walls.
    int lift = int(seen.thing >= FIRST_MOVER && (!is_direct || view.lights_on > 0.0));
    if (seen.normal.y > 0.6) return 3 + lift;
    return lift + (is_direct ? 2 + int(lean > 0.55) : 2 - int(lean < -0.2));
}

vec3 from_ramp(GBufferTexel seen, int ramp, int level) {
    int entry = ramp * RAMP_STEPS + clamp(level, 0, RAMP_STEPS - 1);
    vec3 snow = palette.snow[entry].rgb, solid = seen.colour * palette.gains[entry].rgb + palette.lifts[entry].rgb;
    switch (seen.kind) {
    case SNOW:
        return mix(snow, vec3(dot(snow, vec3(0.27))) * vec3(0.95, 0.98, 1.02), floor(seen.colour.r * 2.6) * 0.36);
    case ICE:
        return mix(snow, palette.sky.rgb, 0.15) * vec3(0.9, 1.03, 1.08);
    case FROST:
        return mix(solid, snow, 0.55);
    case DAMP:
        return solid * vec3(0.72, 0.74, 0.8);
    case PUDDLE:
        return mix(solid * 0.6, palette.sky.rgb, 0.5);
    case GLASS:
        return mix(solid, palette.sky.rgb, 0.12);
    default:
        return solid;
    }
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), pixel = view.corner + at;
    if (any(greaterThanEqual(at, view.size))) return;
    GBufferTexel seen = unpack_texel(imageLoad(gbuffer, at));
    if (seen.kind == GLOWING) {
        imageStore(picture, at, vec4(seen.colour, 1.0));
        return;
    }
    bool has_sun = view.sun_texels_per_m > 0.0, is_moving = seen.thing >= FIRST_MOVER;
    vec3 position = position_of(pixel, seen.height_m), to_light = mix(-view.right - view.ahead * 0.3, view.to_sun, bvec3(has_sun));
    uvec4 bin = bin_of(pixel);
    bool is_sunlit = dot(seen.normal, view.to_sun) > (seen.kind == SNOW ? -0.12 : 0.04) && has_sun
        && !is_in_sun_shadow(position + seen.normal * (1.6 / view.sun_texels_per_m))
        && (is_moving || !is_blocked(bin, position, view.to_sun * LONGEST_SHADOW_M));
    int ramp = int(is_sunlit);
    Lamplight light = lamplight(bin, seen, position, pixel);
    // A strip of checks, a pixel or two wide, joins each ring to the next.
    int ring = ring_of(light.sum * ((pixel.x + pixel.y & 1) != 0 ? 1.04 : 0.96));
    if (ring > 0) {
        ramp = ramp_of(light.hue, ring);
        to_light = light.from;
    }
    int level = seen.kind == ICE ? 3 : relief(seen, to_light, ramp > 0);
    level += seen.tone + outline(seen, at) - int(!is_moving && bin.w > 0 && is_blocked(bin, position, vec3(0.0, 0.6, 0.0)));
    vec3 colour = from_ramp(seen, ramp, level);
    if (light.glare > 0) colour = mix(colour, palette.snow[ramp_of(light.glare_hue, 3) * RAMP_STEPS + 3].rgb, float(light.glare) * 0.26);

    bool is_field = seen.kind == SNOW && seen.thing == FIRST_MOVER - 1;
    if (view.overlay == OVERLAY_SUN && !is_moving) colour = mix(colour, SCALE[is_sunlit ? 4 : 0], 0.6);
    else if (view.overlay != 0 && is_field) colour = SCALE[min(int(seen.colour.g * 5.0 + 0.5), 5)] * (level < 3 ? 0.9 : 1.0);
    imageStore(picture, at, vec4(colour, 1.0));
}
