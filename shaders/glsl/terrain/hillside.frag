#version 450
// Terrain: snow where that is deep enough to hide the ground, and soil or rock elsewhere.
#include "precision.glsl"

half beyond_hills;
#define KEY_SEEN beyond_hills
#include "snow/look.glsl"
#include "terrain/slope.glsl"

layout(location = 0) in LitPoint interpolated;
layout(location = 3) in vec4 state;
layout(location = 4) in vec3 slope_if_fine;
layout(location = 0) out vec4 colour;

// Snow hides level ground at the first depth, and a crag at the second.
const vec2 HIDING_M = vec2(0.12, 0.3);
// Soil gives way to rock between these slopes.
const vec2 CRAGGY = vec2(0.62, 1.25);
// The noise repeats after these distances, for the lie of the land at three scales.
const vec3 REPEATS_M = vec3(1900.0, 410.0, 67.0);
const vec2 LEDGES = vec2(1.0, 1.7);
// A projection with less weight than this is left out, so most ground needs only one.
const float LEAST_PROJECTION = 0.08;
// A track has its full tint once it is this deep.
const float TRODDEN_M = 0.03;
// A hill's shadow fades in over this much of the sine of the sun's elevation.
const float PENUMBRA = 0.025;

// Adds one projection of the noise, at each of its three scales.
void add_noise(vec2 at, half weight, inout half4 scales[3]) {
    // A fetch in a branch may pick any mip at the branch's edge. It counts for nothing there.
    if (weight <= half(0.0)) return;
    scales[0] += half4(texture(noise, at / REPEATS_M.x)) * weight;
    scales[1] += half4(texture(noise, at / REPEATS_M.y)) * weight;
    scales[2] += half4(texture(noise, at / REPEATS_M.z)) * weight;
}

void main() {
    LitPoint place = interpolated;
    // Land that lies beyond a depth map's far plane is not in its shadow.
    place.in_shadow_map.z = max(place.in_shadow_map.z, 1e-4);
    place.in_overhead_map.z = max(place.in_overhead_map.z, 1e-4);
    vec2 at = place.position.xz;
    beyond_hills = half(smoothstep(-PENUMBRA, PENUMBRA, view.to_key.y - state.x));

    float near = distance(at, view.eye.xz) < land.fade_m.y ? nearness(at, index_under(at), view.eye) : 0.0;
    vec4 drawn = vec4(0.0);
    if (near < 1.0) drawn.x = far_snow(at).x * (1.0 - near);
    if (near > 0.0) drawn += near_snow(at) * near;
    vec2 slope = slope_if_fine.xy;
    if (slope_if_fine.z < 0.5) slope = slope_at(at);
    half crag = half(smoothstep(CRAGGY.x, CRAGGY.y, length(slope)));

    // The noise is projected along x, y and z. On a steep face it is squeezed into level ledges.
    vec3 sides = vec3(slope.x, 1.0, slope.y);
    sides *= sides;
    sides *= sides;
    sides = max(sides / (sides.x + sides.y + sides.z) - LEAST_PROJECTION, 0.0);
    half3 weights = half3(sides / (sides.x + sides.y + sides.z));
    half4 scales[3] = half4[](half4(0.0), half4(0.0), half4(0.0));
    add_noise(place.position.zy * LEDGES, weights.x, scales);
    add_noise(mat2(0.8, 0.6, -0.6, 0.8) * at, weights.y, scales);
    add_noise(place.position.xy * LEDGES, weights.z, scales);
    half4 vast = scales[0], broad = scales[1], close = scales[2];
    half lie = vast.w * half(0.25) + broad.w * half(0.4) + close.w * half(0.35);
    half2 bumps = (vast.yz + broad.yz + close.yz - half(1.5)) * (half(0.14) + crag * half(1.3));

    Grain grain = grain_of(at);
    float depth_m = max(drawn.x - state.y, 0.0);
    // Packing snow bares no ground.
    half coverage = half((depth_m + state.z * min(depth_m * 200.0, 1.0)) / mix(HIDING_M.x, HIDING_M.y, float(crag)));
    // It lasts longest in the hollows of level ground, and on the ledges of a crag.
    half margin = coverage_margin(min(coverage, half(99.0)) * exp2((half(0.5) - lie) * (half(3.0) + crag * half(7.0))), half(0.4), grain);
    half snowy = smoothstep(half(-0.04), half(0.04), margin);

    vec2 of_snow = -drawn.yz * inversesqrt(max(1.0 - dot(drawn.yz, drawn.yz), 0.02));
    half3 normal = half3(normalize(vec3(vec2(bumps) - slope - of_snow, 1.0).xzy));
    half trodden = half(min(state.z / TRODDEN_M, 1.0));
    Condition snow = Condition(trodden * (half(0.35) + half(drawn.w) * half(0.55)), half(0.0), trodden, half(state.w), half(0.0));
    colour = vec4(0.0);
    if (snowy > half(0.0)) colour = lit_snow(place, normal, grain, margin, snow);
    if (snowy == half(1.0)) return;

    half rocky = smoothstep(half(0.25), half(0.55), crag + (lie - half(0.5)) * half(0.8));
    half mottle = (half(0.5) + broad.x) * (half(0.5) + close.x) * (half(0.55) + (grain.broad.x + grain.fine.x) * half(0.45));
    half3 albedo = mix(half3(land.soil_colour), half3(land.rock_colour), rocky) * mottle;
    vec4 bare = on_screen(albedo * light_on(place, normal, half(0.0), sky_seen(place), half(0.0)), place);
    colour = mix(bare, colour, float(snowy));
}
