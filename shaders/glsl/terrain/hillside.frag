#version 450
// Terrain: snow where that is deep enough to hide the ground, and soil or rock elsewhere.
#include "precision.glsl"

half beyond_hills;
#define KEY_SEEN beyond_hills
#include "snow/look.glsl"
#include "terrain/heights.glsl"
#include "terrain/relief.glsl"

layout(location = 0) in LitPoint interpolated;
layout(location = 3) in vec4 state;
layout(location = 0) out vec4 colour;

// Snow hides level ground at the first depth, and a crag at the second.
const vec2 HIDING_M = vec2(0.12, 0.3);
// Soil gives way to rock between these slopes.
const vec2 CRAGGY = vec2(0.62, 1.25);
// The noise repeats after these distances, for the lie of the land at three scales.
const vec3 REPEATS_M = vec3(1900.0, 410.0, 67.0);
// A track has its full tint once it is this deep.
const float TRODDEN_M = 0.03;
// A hill's shadow fades in over this much of the sine of the sun's elevation.
const float PENUMBRA = 0.025;

vec2 slope_at(vec2 at) {
    vec2 along;
    ivec2 corner = quad_of(at, land.node_spacing_m, land.nodes_across, along);
    uint north = corner.y * land.nodes_across.x + corner.x, south = north + land.nodes_across.x;
    vec4 rows = mix(vec4(slope_of(north), slope_of(south)), vec4(slope_of(north + 1), slope_of(south + 1)), along.x);
    return mix(rows.xy, rows.zw, along.y) / SLOPE_ONE;
}

// Projects the noise along x, y and z, and blends those. On a steep face it is squeezed into level ledges.
half4 noise_on(vec3 point, half3 weights) {
    return half4(texture(noise, point.zy * vec2(1.0, 1.7))) * weights.x
        + half4(texture(noise, mat2(0.8, 0.6, -0.6, 0.8) * point.xz)) * weights.y
        + half4(texture(noise, point.xy * vec2(1.0, 1.7))) * weights.z;
}

void main() {
    LitPoint place = interpolated;
    // Land that lies beyond a depth map's far plane is not in its shadow.
    place.in_shadow_map.z = max(place.in_shadow_map.z, 1e-4);
    place.in_overhead_map.z = max(place.in_overhead_map.z, 1e-4);
    vec2 at = place.position.xz;
    beyond_hills = half(smoothstep(-PENUMBRA, PENUMBRA, view.to_key.y - state.x));

    float near = nearness(at, index_under(at), view.eye);
    vec4 drawn = mix(vec4(far_snow(at).x, 0.0, 0.0, 0.0), near_snow(at), near);
    vec2 slope = slope_at(at);
    half crag = half(smoothstep(CRAGGY.x, CRAGGY.y, length(slope)));

    vec3 sides = pow(abs(vec3(slope.x, 1.0, slope.y)) + 1e-4, vec3(4.0));
    half3 weights = half3(sides / (sides.x + sides.y + sides.z));
    half4 vast = noise_on(place.position.xyz / REPEATS_M.x, weights);
    half4 broad = noise_on(place.position.xyz / REPEATS_M.y, weights);
    half4 close = noise_on(place.position.xyz / REPEATS_M.z, weights);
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
    vec4 white = lit_snow(place, normal, grain, margin, snow);

    half rocky = smoothstep(half(0.25), half(0.55), crag + (lie - half(0.5)) * half(0.8));
    half mottle = (half(0.5) + broad.x) * (half(0.5) + close.x) * (half(0.55) + (grain.broad.x + grain.fine.x) * half(0.45));
    half3 albedo = mix(half3(land.soil_colour), half3(land.rock_colour), rocky) * mottle;
    vec4 bare = on_screen(albedo * light_on(place, normal, half(0.0), sky_seen(place), half(0.0)), place);
    colour = mix(bare, white, float(snowy));
}
