#version 450
// Gives each pixel a ramp, by the light that reaches it, and a step along that, by its shape and outline.
// Colours are worked out in half precision. All that decides a step or an edge is not.
#include "precision.glsl"
#include "pixel/gbuffer.glsl"
#include "pixel/gusts.glsl"
#include "pixel/shadows.glsl"
#include "pixel/window.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;
layout(binding = 2, rgba8) restrict writeonly uniform image2D picture;

const vec3 SCALE[6] = vec3[](
    vec3(0.16, 0.1, 0.3), vec3(0.2, 0.33, 0.58), vec3(0.13, 0.56, 0.56), vec3(0.4, 0.76, 0.38), vec3(0.93, 0.87, 0.25), vec3(0.98, 0.55, 0.2));
const int SUNLIT_BAND = 4, LAST_BAND = 5;
const float SUN_OVERLAY_OPACITY = 0.6, OVERLAY_SHADE = 0.9;

// These keep a divisor, and the level direction to a light, from being zero.
const float TINY = 1e-3, OFF_VERTICAL = 1e-4;

// A reflection's rings end at these shares of its size. On damp ground it breaks into stripes beyond the last.
const float STREAK_CORE = 0.3, STREAK_MIDDLE = 0.65, STREAK_BREAKS = 0.4;
const float HALO_CORE = 0.62, GLARE_PER_RING = 0.26;
const int BRIGHTEST_RING = 3;

// Surfaces take these shares of a lamp's light. Snow takes more for each metre that the lamp is above it.
const float LEVEL_GAIN = 0.9, SNOW_GAIN_PER_M = 0.8, WALL_GAIN = 0.2, WALL_FACING_GAIN = 0.3, SHADOW_GAIN = 0.15;
// The light fades this fast as a face turns away, and is at this share when it grazes.
const float TERMINATOR_SLOPE = 6.0, GRAZING_GAIN = 0.3;
// Fainter light is not tested for shadow.
const float MIN_SHADOWED_GAIN = 0.01;
// The shadow maps are read this far off the surface.
const float LAMP_BIAS_M = 0.08, SUN_BIAS_TEXELS = 1.6;
// A face is sunlit only if its cosine to the sun is above this.
const float MIN_SNOW_TO_SUN = -0.12, MIN_SOLID_TO_SUN = 0.04;
// With no sun, shapes are lit from the left, and by this much from behind the camera.
const float FILL_FROM_BEHIND = 0.3;
const float LIGHT_CHECK = 1.04, DARK_CHECK = 0.96;

// A drop is outlined if it is deeper than these: within one thing or from snow, and between two things.
const float FOLD_M = 0.3, EDGE_M = 0.09;
// A neighbour may stand this much higher at a wall's lip, at its foot, and under a cap.
const float LIP_M = 0.01, FOOT_M = 0.12, UNDER_CAP_M = 0.3;
const float MIN_TOWARD_EYE = 0.15;
// These are places in `SIDES`.
const int ABOVE = 0, BELOW = 3;
// A packed texel's thing starts at this bit.
const int THING_SHIFT = 6;

// Faces are told apart by their normal's y.
const float FLOOR_NORMAL_Y = 0.8, ROOF_NORMAL_Y = 0.6, STEEP_NORMAL_Y = 0.45, WALL_NORMAL_Y = 0.3;
// Level faces and walls take these steps of a ramp. A lean toward the light or away, past these, adds or takes one.
const int LEVEL_STEP = 3, WALL_STEP = 2;
const float WALL_TOWARD = 0.55, AWAY = -0.2;
// Snow goes by half steps. Its lean adds up to these many, or takes these many, and half as many at this slope.
const float MAX_LIT_HALVES = 3.0, MAX_TURNED_HALVES = 4.2, HALF_LEAN = 0.2;
// There is little room above white, so what is lighter than level snow counts for less.
const float HIGHLIGHT_GAIN = 0.62;
// The lean is judged from this far to the left of the light, so that slopes which run toward it show too.
const float SIDE_LIGHT = 0.45;
// The edges between tones are drawn out along the wind, by less than would change the tone of level snow.
// Once wind has carved the snow into sastrugi, which are finer than its cells, they show as half a step.
const float STREAK_HALVES = 0.8, SASTRUGI_HALVES = 1.65;
const vec2 STREAK_SCALE = vec2(0.13, 1.1);
// One pixel in this many glints in the sun, for this long at a time.
const uint GLINT_ODDS = 700;
const float GLINT_SECONDS = 1.3;

// Haze begins this far from the viewer, is full this far off, and has this many bands, each this thick.
const float CLEAR_M = 3.0, HAZY_M = 21.0, HAZE_BANDS = 5.0, HAZE_PER_BAND = 0.115;
// The opening has a dark rim and then a light one, this many pixels wide, and shades what is just inside it.
const float DARK_RIM = 1.6, LIGHT_RIM = 3.6, INNER_SHADE_PIXELS = 7.0, INNER_SHADE = 0.72;

// Slush turns snow toward grey in bands.
const float SLUSH_BANDS = 2.6, SLUSH_PER_BAND = 0.36;
const half3 SLUSH_GREY = half3(0.27), SLUSH_TINT = half3(0.95, 0.98, 1.02);
const half3 ICE_TINT = half3(0.9, 1.03, 1.08), DAMP_TINT = half3(0.72, 0.74, 0.8);
const half SKY_IN_ICE = half(0.15), SKY_IN_PUDDLE = half(0.5), SKY_IN_GLASS = half(0.12);
const half SNOW_IN_FROST = half(0.55), PUDDLE_GAIN = half(0.6);

struct Lamplight {
    float sum;
    uint hue;
    vec3 from;
    int glare; // The ring of a halo or a reflection.
    uint glare_hue;
};

uvec4 texel_at(ivec2 at) {
    return imageLoad(gbuffer, clamp(at, ivec2(0), view.size - 1));
}

// A bulb's image in wet ground lies as far below that as the bulb is above. Damp ground draws it out into a streak.
int reflection(PixelLamp lamp, GBufferTexel seen, ivec2 pixel) {
    vec2 off = vec2(pixel) + 0.5 - lamp.pixel - vec2(0.0, 2.0 * (lamp.position.y - seen.height_m) * COSINE * view.pixels_per_m);
    off *= STREAK_PIXELS_PER_M / view.pixels_per_m;
    off.x += float(scrambled(uvec2(pixel.y, RIPPLE_SEED)) & RIPPLE_PIXELS) - float(RIPPLE_PIXELS) / 2.0;
    float away = length(off / (seen.kind == PUDDLE ? PUDDLE_STREAK : DAMP_STREAK)) / sqrt(min(lamp.strength, 1.0) + TINY);
    bool is_gap = seen.kind == DAMP && (pixel.y & 1) != 0 && away > STREAK_BREAKS;
    return away > 1.0 || is_gap ? 0 : away > STREAK_MIDDLE ? 1 : away > STREAK_CORE ? 2 : 3;
}

bool is_shadowed(PixelLamp lamp, Lists lists, GBufferTexel seen, vec3 position) {
    if (lamp.slot >= 0 && is_in_lamp_shadow(lamp, position + seen.normal * LAMP_BIAS_M)) return true;
    if (max(lamp.slot, lamp.horizon) < 0 || seen.thing >= FIRST_MOVER) return false;
    // A wall would lie under the horizon that it makes itself.
    bool has_horizon = lamp.horizon >= 0 && seen.normal.y > WALL_NORMAL_Y;
    return has_horizon && is_below_horizon(lamp, position + vec3(0.0, LAMP_BIAS_M * 0.5, 0.0)) || is_blocked(lists, LAMP_BLOCKERS, position, lamp.position - position);
}

Lamplight lamplight(Lists lists, GBufferTexel seen, vec3 position, ivec2 pixel) {
    Lamplight light = Lamplight(0.0, 0, vec3(0.0), 0, 0);
    float strongest = 0.0;
    uint place = 0;
    if (length_of(lists, LAMPS) == 0) return light;
    do {
        PixelLamp lamp = lamps[entry_of(lists, LAMPS, place)];
        vec3 to_lamp = lamp.position - position;
        float facing = dot(seen.normal, normalize(to_lamp)), gain = light_from(lamp, position);
        gain *= seen.kind == SNOW ? clamp(to_lamp.y * SNOW_GAIN_PER_M, 0.0, LEVEL_GAIN)
            : clamp(facing * TERMINATOR_SLOPE + GRAZING_GAIN, 0.0, 1.0)
                * mix(WALL_GAIN + WALL_FACING_GAIN * facing, LEVEL_GAIN, max(seen.normal.y, float(seen.thing >= FIRST_MOVER)));
        if (gain > MIN_SHADOWED_GAIN && is_shadowed(lamp, lists, seen, position)) gain *= SHADOW_GAIN;
        light.sum += gain;
        if (gain > strongest) {
            strongest = gain;
            light.hue = lamp.hue;
            light.from = to_lamp;
        }
        int glare = seen.kind == DAMP || seen.kind == PUDDLE ? reflection(lamp, seen, pixel) : 0;
        float from_bulb = distance(vec2(pixel) + 0.5, lamp.pixel) / max(lamp.halo, TINY);
        if (from_bulb < 1.0 && kind_of(texel_at(ivec2(floor(lamp.pixel)) - view.corner)) == GLOWING) {
            glare = from_bulb < HALO_CORE ? 2 : 1 - (pixel.x + pixel.y & 1);
        }
        if (glare > light.glare) {
            light.glare = glare;
            light.glare_hue = lamp.hue;
        }
    } while (++place < length_of(lists, LAMPS));
    return light;
}

// Marks only the nearer side of an edge, so that lines are one pixel wide.
int outline(GBufferTexel seen, ivec2 at) {
    if (seen.kind == ICE) return 0;
    float toward_eye = max(seen.normal.y * SINE - dot(seen.normal, view.ahead) * COSINE, MIN_TOWARD_EYE);
    // How far the surface itself rises from one pixel to the next, rightward and downward.
    vec2 rise = vec2(-dot(seen.normal, view.right) * SINE, dot(seen.normal, view.ahead)) / (toward_eye * view.pixels_per_m);
    const ivec2 SIDES[4] = ivec2[](ivec2(0, -1), ivec2(-1, 0), ivec2(1, 0), ivec2(0, 1));
    int steps = 0;
    for (int side = 0; side < 4; side++) {
        uvec4 other = texel_at(at + SIDES[side]);
        float drop_m = seen.height_m + min(dot(rise, vec2(SIDES[side])), 0.0) - height_of(other);
        bool is_same = other.w >> THING_SHIFT == seen.thing;
        if (drop_m > (is_same || seen.kind == SNOW ? FOLD_M : EDGE_M)) return seen.kind == SNOW || side == ABOVE ? -1 : -2;
        float upright = normal_of(other.y).y;
        if (seen.normal.y > FLOOR_NORMAL_Y && upright < WALL_NORMAL_Y && kind_of(other) != SNOW) {
            // The lip above a wall catches the light, and its foot is dim.
            if (side == BELOW && drop_m > -LIP_M && seen.kind != SNOW) steps = 1;
            if (side == ABOVE && drop_m < 0.0 && drop_m > -FOOT_M) steps = -1;
        }
        // The shadow line under a cap.
        if (side == ABOVE && seen.normal.y < WALL_NORMAL_Y && seen.kind != SNOW && kind_of(other) == SNOW && drop_m > -UNDER_CAP_M) steps = -1;
    }
    return steps;
}

// Returns the half steps that snow's shape adds to its tone. A drift's slope is small, so the gain is steep about level.
int snow_relief(GBufferTexel seen, vec3 position, vec3 to_light) {
    vec2 from = normalize(normalize(to_light.xz + OFF_VERTICAL) - view.right.xz * SIDE_LIGHT);
    float lean = dot(seen.normal.xz, from) / max(seen.normal.y, STEEP_NORMAL_Y);
    float halves = lean / (abs(lean) + HALF_LEAN) * (lean > 0.0 ? MAX_LIT_HALVES : MAX_TURNED_HALVES);
    float streak = noise_at(in_wind(position.xz) * STREAK_SCALE, 1.0).a - 0.5;
    halves += lift_of(seen);
    return int(floor(halves * (halves > 0.0 ? HIGHLIGHT_GAIN : 1.0) + streak * mix(STREAK_HALVES, SASTRUGI_HALVES, view.sastrugi) + 0.5));
}

int relief(GBufferTexel seen, vec3 to_light, bool is_direct) {
    float lean = dot(seen.normal.xz, normalize(to_light.xz + OFF_VERTICAL));
    // What moves is a step lighter, so that it reads against the walls.
    int lift = int(seen.thing >= FIRST_MOVER && (!is_direct || view.lights_on > 0.0));
    if (seen.normal.y > ROOF_NORMAL_Y) return LEVEL_STEP + lift;
    return lift + (is_direct ? WALL_STEP + int(lean > WALL_TOWARD) : WALL_STEP - int(lean < AWAY));
}

// `halves` counts half steps, which only snow has.
half3 from_ramp(GBufferTexel seen, int ramp, int halves) {
    halves = clamp(halves, 0, (RAMP_STEPS - 1) * 2);
    int entry = ramp * RAMP_STEPS + halves / 2;
    half3 snow = (snow_step(entry) + snow_step(entry + halves % 2)) * half(0.5), sky = half3(palette.sky);
    half3 solid = solid_step(entry, half3(seen.colour));
    switch (seen.kind) {
    case SNOW:
        return mix(snow, dot(snow, SLUSH_GREY) * SLUSH_TINT, half(floor(seen.colour.r * SLUSH_BANDS) * SLUSH_PER_BAND));
    case ICE:
        return mix(snow, sky, SKY_IN_ICE) * ICE_TINT;
    case FROST:
        return mix(solid, snow, SNOW_IN_FROST);
    case DAMP:
        return solid * DAMP_TINT;
    case PUDDLE:
        return mix(solid * PUDDLE_GAIN, sky, SKY_IN_PUDDLE);
    case GLASS:
        return mix(solid, sky, SKY_IN_GLASS);
    default:
        return solid;
    }
}

bool glints(ivec2 pixel) {
    uint seed = scrambled(uvec2(pixel));
    return scrambled(uvec2(seed, view.seconds / GLINT_SECONDS + float(seed & 255) / 256.0)) % GLINT_ODDS == 0;
}

// A gale's haze lies in bands around the viewer, which its gusts push about.
half3 hazed(half3 colour, vec3 position, ivec2 pixel, float share) {
    float far = smoothstep(CLEAR_M, HAZY_M, distance(position.xz, view.viewer_m));
    float thickness = view.haze * (far * 0.8 + (gust_at(position.xz) - 0.35) * (0.25 + far * 0.4)) * HAZE_BANDS;
    float band = max(floor(thickness + ((pixel.x + pixel.y & 1) != 0 ? 0.4 : 0.6)), 0.0);
    return mix(colour, half3(palette.haze), half(min(band, HAZE_BANDS) * HAZE_PER_BAND * share));
}

// Frames the opening like a porthole, so that what is seen through it is not taken to be on the roof.
half3 framed(half3 colour, vec3 position, ivec2 pixel) {
    float beyond = beyond_opening(vec2(pixel));
    if (view.opening.z < LIGHT_RIM || beyond > LIGHT_RIM || beyond < -INNER_SHADE_PIXELS) return colour;
    bool is_shaded = beyond > -INNER_SHADE_PIXELS * 0.5 || (pixel.x + pixel.y & 1) != 0;
    if (beyond < 0.0) return is_shaded ? colour * half(INNER_SHADE) : colour;
    return beyond < DARK_RIM ? snow_step(0) * half(0.3) : snow_step(RAMP_STEPS * 2 - 1);
}

half3 lit_colour(GBufferTexel seen, bool is_in_snow_shadow, vec3 position, ivec2 at) {
    ivec2 pixel = view.corner + at;
    bool has_sun = view.sun_texels_per_m > 0.0, is_moving = seen.thing >= FIRST_MOVER;
    vec3 to_light = mix(-view.right - view.ahead * FILL_FROM_BEHIND, view.to_sun, bvec3(has_sun));
    Lists lists = lists_of(pixel);
    bool is_sunlit = dot(seen.normal, view.to_sun) > (seen.kind == SNOW ? MIN_SNOW_TO_SUN : MIN_SOLID_TO_SUN) && has_sun
        && !is_in_sun_shadow(position + seen.normal * (SUN_BIAS_TEXELS / view.sun_texels_per_m))
        && (is_moving || !is_blocked(lists, SUN_BLOCKERS, position, view.to_sun * LONGEST_SHADOW_M));
    int ramp = int(is_sunlit && !is_in_snow_shadow);
    Lamplight light = lamplight(lists, seen, position, pixel);
    // A strip of checks, a pixel or two wide, joins each ring to the next.
    int ring = ring_of(light.sum * ((pixel.x + pixel.y & 1) != 0 ? LIGHT_CHECK : DARK_CHECK));
    if (ring > 0) {
        ramp = ramp_of(light.hue, ring);
        to_light = light.from;
    }
    int level = seen.kind == ICE || seen.kind == SNOW ? LEVEL_STEP : relief(seen, to_light, ramp > 0);
    level += seen.tone + outline(seen, at) - int(!is_moving && is_blocked(lists, SKY_BLOCKERS, position, vec3(0.0, CONTACT_SHADE_M, 0.0)));
    int halves = level * 2;
    if (seen.kind == SNOW) {
        int shape = snow_relief(seen, position, to_light);
        // What is already in the snow's shadow needs less darkening to read.
        halves = max(halves + (is_in_snow_shadow && ramp == 0 ? (shape + 1) / 2 : shape), 1);
    }
    half3 colour = from_ramp(seen, ramp, halves);
    if (seen.kind == SNOW && ramp == 1 && seen.colour.r < 0.5 && glints(pixel)) colour = half3(1.0);
    if (light.glare > 0) colour = mix(colour, snow_step(ramp_of(light.glare_hue, BRIGHTEST_RING) * RAMP_STEPS + LEVEL_STEP), half(float(light.glare) * GLARE_PER_RING));

    bool is_field = seen.kind == SNOW && seen.thing == FIRST_MOVER - 1;
    if (view.overlay == OVERLAY_SUN && !is_moving) return mix(colour, half3(SCALE[is_sunlit ? SUNLIT_BAND : 0]), half(SUN_OVERLAY_OPACITY));
    if (view.overlay != 0 && is_field) return half3(SCALE[min(int(seen.colour.g * float(LAST_BAND) + 0.5), LAST_BAND)] * (halves < LEVEL_STEP * 2 - 1 ? OVERLAY_SHADE : 1.0));
    return hazed(colour, position, pixel, ring > 0 ? 0.5 : 1.0);
}

void main() {
    // A group takes one tile, so its threads share their lists.
    ivec2 pixel = (view.corner & -LIT_TILE_PIXELS) + ivec2(gl_GlobalInvocationID.xy), at = pixel - view.corner;
    if (any(greaterThanEqual(uvec2(at), uvec2(view.size)))) return;
    uvec4 packed = imageLoad(gbuffer, at);
    GBufferTexel seen = unpack_texel(packed);
    vec3 position = position_of(pixel, seen.height_m);
    half3 colour = seen.kind == GLOWING ? hazed(half3(seen.colour), position, pixel, 0.5) : lit_colour(seen, (packed.w & IN_SNOW_SHADOW) != 0, position, at);
    imageStore(picture, at, vec4(framed(colour, position, pixel), 1.0));
}
