#version 450
// Gives each pixel a ramp, by the light that reaches it, and a step along that, by its shape and outline.
// Colours are worked out in half precision. All that decides a step or an edge is not.
#include "precision.glsl"
#include "pixel/gbuffer.glsl"
#include "pixel/gusts.glsl"
#include "pixel/shadows.glsl"
#include "pixel/window.glsl"
#include "pixel/lamplight.glsl"
#include "pixel/outline.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;
layout(binding = 2, rgba8) restrict writeonly uniform image2D picture;

const int SUNLIT_BAND = 4, LAST_BAND = OVERLAY_BANDS - 1;
const float SUN_OVERLAY_OPACITY = 0.6, OVERLAY_SHADE = 0.9;

// This keeps the level direction to a light from being zero.
const float OFF_VERTICAL = 1e-4;

const float GLARE_PER_RING = 0.26;
const int BRIGHTEST_RING = 3;
// The sun's shadow map is read this far off the surface.
const float SUN_BIAS_TEXELS = 1.6;
// A face is sunlit only if its cosine to the sun is above this.
const float MIN_SNOW_TO_SUN = -0.12, MIN_SOLID_TO_SUN = 0.04;
// With no sun, shapes are lit from the left, and by this much from behind the camera.
const float FILL_FROM_BEHIND = 0.3;
const float LIGHT_CHECK = 1.04, DARK_CHECK = 0.96;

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

uvec4 texel_at(ivec2 at) {
    return imageLoad(gbuffer, clamp(at, ivec2(0), view.size - 1));
}

// Returns the half steps that snow's shape adds to its tone. A drift's slope is small, so the gain is steep about level.
int snow_relief(GBufferTexel seen, vec3 position, vec2 to_light) {
    vec2 from = normalize(to_light - view.right.xz * SIDE_LIGHT);
    float lean = dot(seen.normal.xz, from) / max(seen.normal.y, STEEP_NORMAL_Y);
    float halves = lean / (abs(lean) + HALF_LEAN) * (lean > 0.0 ? MAX_LIT_HALVES : MAX_TURNED_HALVES);
    float streak = noise_at(in_wind(position.xz) * STREAK_SCALE, 1.0) - 0.5;
    halves += lift_of(seen);
    return int(floor(halves * (halves > 0.0 ? HIGHLIGHT_GAIN : 1.0) + streak * mix(STREAK_HALVES, SASTRUGI_HALVES, view.sastrugi) + 0.5));
}

// Returns the step that a face takes by the way that it is turned. Snow has its own rule, and ice has none.
int relief(GBufferTexel seen, vec2 to_light, bool is_direct) {
    float lean = dot(seen.normal.xz, to_light);
    // What moves is a step lighter, so that it reads against the walls.
    int lift = int(view.lights_on > 0.0 || !is_direct) * int(seen.thing >= FIRST_MOVER);
    if (seen.kind == ICE || seen.kind == SNOW) return LEVEL_STEP;
    if (seen.normal.y > ROOF_NORMAL_Y) return LEVEL_STEP + lift;
    return lift + (is_direct ? WALL_STEP + int(lean > WALL_TOWARD) : WALL_STEP - int(lean < AWAY));
}

// `halves` counts half steps, which only snow has.
half3 from_ramp(GBufferTexel seen, int ramp, int halves) {
    halves = clamp(halves, 0, (RAMP_STEPS - 1) * 2);
    int entry = ramp * RAMP_STEPS + (halves >> 1);
    half3 snow = (snow_step(entry) + snow_step(entry + (halves & 1))) * half(0.5), sky = half3(palette.sky);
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
    float gust = 0.0;
    if (view.haze * share > 0.0) gust = gust_at(position.xz);
    float thickness = view.haze * (far * 0.8 + (gust - 0.35) * (0.25 + far * 0.4)) * HAZE_BANDS;
    float band = max(floor(thickness + ((pixel.x + pixel.y & 1) != 0 ? 0.4 : 0.6)), 0.0);
    return mix(colour, half3(palette.haze), half(min(band, HAZE_BANDS) * HAZE_PER_BAND * share));
}

// Frames the opening like a porthole, so that what is seen through it is not taken to be on the roof.
half3 framed(half3 colour, ivec2 pixel) {
    float beyond = beyond_opening(vec2(pixel));
    half3 rim = mix(snow_step(RAMP_STEPS * 2 - 1), snow_step(0) * half(0.3), bvec3(beyond < DARK_RIM));
    if (view.opening.z < LIGHT_RIM || beyond > LIGHT_RIM || beyond < -INNER_SHADE_PIXELS) return colour;
    bool is_shaded = beyond > -INNER_SHADE_PIXELS * 0.5 || (pixel.x + pixel.y & 1) != 0;
    return beyond >= 0.0 ? rim : is_shaded ? colour * half(INNER_SHADE) : colour;
}

// Returns the colour of a pixel that an overlay may cover.
half3 overlaid(half3 colour, GBufferTexel seen, bool is_sunlit, int halves) {
    bool shows_sun = view.overlay == OVERLAY_SUN && seen.thing < FIRST_MOVER;
    int band = shows_sun ? SUNLIT_BAND * int(is_sunlit) : min(int(seen.colour.g * float(LAST_BAND) + 0.5), LAST_BAND);
    half3 of_band = half3(palette.overlay[band]);
    if (shows_sun) return mix(colour, of_band, half(SUN_OVERLAY_OPACITY));
    return seen.thing == FIELD_THING && view.overlay != 0 ? of_band * half(halves < LEVEL_STEP * 2 - 1 ? OVERLAY_SHADE : 1.0) : colour;
}

void main() {
    // A group takes one tile, so its threads share their lists.
    ivec2 wanted = (view.corner & -LIT_TILE_PIXELS) + ivec2(gl_GlobalInvocationID.xy) - view.corner;
    ivec2 at = clamp(wanted, ivec2(0), view.size - 1), pixel = view.corner + at;
    uvec4 packed = imageLoad(gbuffer, at);
    GBufferTexel seen = unpack_texel(packed);
    vec3 position = position_of(pixel, seen.height_m);
    bool has_sun = view.sun_texels_per_m > 0.0, is_snow = seen.kind == SNOW, is_in_snow_shadow = (packed.w & IN_SNOW_SHADOW) != 0;

    // Moving things take no shadows from each other.
    Lists lists = lists_of(pixel);
    lists.lengths &= seen.thing >= FIRST_MOVER ? ~(255u << SHADOWS * 8) : ~0u;
    uvec2 blocked = blocked_from(lists, position);
    bool faces_sun = dot(seen.normal, view.to_sun) > (is_snow ? MIN_SNOW_TO_SUN : MIN_SOLID_TO_SUN);
    bool is_shaded = is_in_sun_shadow(position + seen.normal * (SUN_BIAS_TEXELS / max(view.sun_texels_per_m, TINY)));
    bool is_sunlit = all(bvec4(has_sun, faces_sun, !is_shaded, (blocked.y >> (SUN & 31) & 1) == 0));
    Lamplight light = lamplight(lists, seen, position, blocked.x);
    // A strip of checks, a pixel or two wide, joins each ring to the next.
    int ring = ring_of(light.sum * ((pixel.x + pixel.y & 1) != 0 ? LIGHT_CHECK : DARK_CHECK));
    int ramp = ring > 0 ? ramp_of(light.hue, ring) : int(is_sunlit && !is_in_snow_shadow);
    vec3 to_daylight = mix(-view.right - view.ahead * FILL_FROM_BEHIND, view.to_sun, bvec3(has_sun));
    vec2 to_light = normalize((ring > 0 ? light.from.xz : to_daylight.xz) + OFF_VERTICAL);

    int level = relief(seen, to_light, ramp > 0) + seen.tone - int(blocked.y >> (SKY & 31) & 1);
    level += outline(seen, texel_at(at - ivec2(0, 1)), texel_at(at - ivec2(1, 0)), texel_at(at + ivec2(1, 0)), texel_at(at + ivec2(0, 1)));
    int shape = snow_relief(seen, position, to_light);
    // What is already in the snow's shadow needs less darkening to read.
    int halves = is_snow ? max(level * 2 + (is_in_snow_shadow && ramp == 0 ? (shape + 1) / 2 : shape), 1) : level * 2;

    half3 colour = from_ramp(seen, ramp, halves);
    if (glints(pixel) && is_snow && ramp == 1 && seen.colour.r < 0.5) colour = half3(1.0);
    Glare glare = glare_at(lists, seen, pixel);
    colour = mix(colour, snow_step(ramp_of(glare.hue, BRIGHTEST_RING) * RAMP_STEPS + LEVEL_STEP), half(float(glare.ring) * GLARE_PER_RING));
    bool glows = seen.kind == GLOWING;
    colour = hazed(glows ? half3(seen.colour) : colour, position, pixel, glows || ring > 0 ? 0.5 : 1.0);
    colour = mix(overlaid(colour, seen, is_sunlit, halves), colour, bvec3(glows));
    colour = framed(colour, pixel);
    if (at == wanted) imageStore(picture, at, vec4(colour, 1.0));
}
