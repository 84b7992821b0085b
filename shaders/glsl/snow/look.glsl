// How snow is shaded, on the ground and on caps alike, and the film of water and frost beside it.
#include "render/surface_light.glsl"

// `render/grain.rs` says what its channels and the noise's hold.
layout(binding = 10) uniform sampler2D detail;

// Light that has travelled through snow comes out blue.
const half3 HOLLOW_TINT = half3(0.36, 0.45, 0.68);
const half3 THROUGH_TINT = half3(0.25, 0.55, 0.8);
// It also comes out past the edge of the lit side: a little in packed snow, more in fresh, and most in a thin edge.
const half3 WRAPS = half3(0.08, 0.22, 0.9);
// This share of the light through a thin edge survives a shadow.
const half THROUGH_SHADOW = half(0.42);
// On a wall the noise is drawn out into the level lines that a blade scores.
const vec2 SCORE_SCALE = vec2(0.3, 3.4);
// Thrown snow has the detail's grains again, at this scale, as lumps.
const float LUMP_SCALE = 0.27;
const half3 SLUSH_TINT = half3(0.42, 0.43, 0.44);
// A clump fades in over this much coverage before it turns solid.
const half FRINGE = half(0.14);

struct Grain {
    half4 vast;
    half4 broad;
    half4 fine;
    vec2 detail_uv;
    bool is_on_wall;
};

// What has been done to the snow at a spot. Each is from 0 to 1.
struct Condition {
    half hollow;
    half slush;
    half packing;
    half churn; // It has been thrown.
    half thinness;
};

// A wall takes its fine grain from the side, at `on_wall`. That costs no more fetches.
Grain grain_of(vec2 at, vec2 on_wall, bool is_wall) {
    vec2 broad = at * view.grain.x;
    return Grain(
        half4(texture(noise, mat2(0.143, 0.083, -0.083, 0.143) * broad)),
        half4(texture(noise, broad)),
        half4(texture(noise, is_wall ? on_wall * SCORE_SCALE : mat2(3.9, -2.8, 2.8, 3.9) * broad)),
        (is_wall ? on_wall : at) * view.grain.y,
        is_wall);
}

Grain grain_of(vec2 at) {
    return grain_of(at, at, false);
}

// Solid snow is drawn where this is positive: nowhere at first, and everywhere at a coverage of 1.
half coverage_margin(half coverage, half slush, Grain grain) {
    // Clumps gather in some places before others.
    half patchy = (grain.vast.w - half(0.5)) * grain.broad.w * (half(1.0) - grain.broad.w) * half(1.8);
    // A thaw leaves broad islands, where a fall begins with specks.
    return coverage - mix(half(0.04), half(0.98), mix(grain.broad.w + patchy, grain.vast.w, slush * half(0.75)));
}

// Tilts a normal by the grain. Packing smooths it, and throwing breaks it into lumps.
half3 roughened(half3 normal, Grain grain, Condition snow, half2 crystal_tilt) {
    half fine = grain.is_on_wall ? half(0.8) * (half(1.0) - snow.churn) : half(0.13) + snow.slush * half(0.3);
    half2 tilt = (grain.broad.yz - half(0.5)) * half(0.2) + (grain.fine.yz - half(0.5)) * fine + crystal_tilt;
    tilt *= half(1.0) - snow.packing * half(0.6);
    if (snow.churn > half(0.0)) tilt -= (half2(texture(detail, grain.detail_uv * LUMP_SCALE).xy) - half(0.5)) * (snow.churn * half(3.2));
    half3 along = abs(normal.x) > abs(normal.z) ? half3(0.0, tilt.y, tilt.x) : half3(tilt.x, tilt.y, 0.0);
    return normalize(normal + (grain.is_on_wall ? along : half3(tilt.x, 0.0, tilt.y)));
}

vec4 lit_snow(LitPoint place, half3 smooth_normal, Grain grain, half margin, Condition snow) {
    // One eye serves both, so that they agree on every glint.
    vec3 away = view.eye - place.position.xyz;
    float distance_m = length(away);
    half3 to_eye = half3(away / distance_m);
    half near = half(1.0) - smoothstep(half(0.15), half(1.0), half(distance_m * view.grain.z));
    // A fetch in a branch may pick any mip at the branch's edge. It counts for nothing there.
    half4 crystal = half4(0.0);
    if (near > half(0.0)) crystal = half4(texture(detail, grain.detail_uv));
    half3 normal = roughened(smooth_normal, grain, snow, (crystal.xy - half(0.5)) * (near * half(0.6)));

    half sparseness = half(1.0) - smoothstep(half(0.0), half(0.35), margin);
    half3 albedo = SNOW_WHITE * (mix(half(0.8), half(1.1), grain.broad.x) * (half(1.0) - sparseness * half(0.2)) + snow.churn * half(0.1));
    albedo *= mix(half3(1.0), SLUSH_TINT, snow.slush * min(half(0.35) + grain.broad.x * half(0.5) + sparseness * half(0.3), half(1.0)));
    albedo *= mix(half3(1.0), HOLLOW_TINT, snow.hollow);
    if (crystal.w > half(0.0)) {
        half turn = fract(crystal.z + dot(to_eye, half3(1.3, 0.9, 1.7)));
        half glint = crystal.w * smoothstep(half(0.3), half(0.5), abs(turn - half(0.5))) * (near * (half(1.0) - max(snow.slush, snow.packing)));
        albedo += glint * half(view.grain.w * 14.0);
    }

    // Packed snow has a sheen, and a thin edge glows against the light. Both follow a shadowed lamp, or else the key.
    if (snow.packing + snow.thinness > half(0.0)) {
        half3 to_light = half3(view.lamp_texel > 0.0 ? normalize(view.lamps[0].position - place.position.xyz) : view.to_key);
        half sheen = pow(max(dot(normal, normalize(to_light + to_eye)), half(0.0)), half(24.0)) * snow.packing;
        half against = half(0.5) - dot(to_eye, to_light) * half(0.5);
        albedo += THROUGH_TINT * (snow.thinness * against * against) + sheen * half(0.9);
        // A thin edge is lit as if it leant toward the light.
        normal = normalize(normal + to_light * (snow.thinness * against * half(1.3)));
    }
    half wrap = mix(mix(WRAPS.y, WRAPS.x, snow.packing), WRAPS.z, snow.thinness);
    return on_screen(albedo * light_on(place, normal, wrap, sky_seen(place), snow.thinness * THROUGH_SHADOW), place);
}

// `coat` is water in mm, frost and slush. The result is premultiplied.
vec4 lit_film(LitPoint place, half3 normal, Grain grain, half coverage, half3 coat) {
    half margin = coverage_margin(coverage, coat.z, grain);
    half fringe = smoothstep(-FRINGE, half(0.0), margin);
    fringe *= fringe * min(coverage * half(20.0), half(1.0));
    half feathers = coat.y * min(grain.vast.x * half(0.5) + grain.broad.x * grain.fine.x * half(1.2) + coat.y * coat.y * half(0.3), half(0.9));
    half white = max(fringe, feathers);
    half damp = smoothstep(half(0.0), half(0.12), coat.x * (half(0.5) + grain.broad.x)) * half(0.55);
    half puddle = smoothstep(half(0.0), half(0.08), coat.x * half(0.16) - half(0.2) - grain.vast.w * half(1.3) - grain.broad.x * half(0.3));
    if (margin > FRINGE || white + damp < half(0.004)) discard;

    vec4 wet = vec4(0.0, 0.0, 0.0, damp * half(1.0 - place.position.w));
    if (puddle > half(0.0)) {
        half3 to_eye = half3(normalize(view.eye - place.position.xyz)), mirrored = reflect(-to_eye, normal);
        half grazing = half(1.0) - max(dot(to_eye, normal), half(0.0));
        half3 seen = half3(view.haze_colour + view.sky_colour) * half(0.6) + lamplight(place.position.xyz, mirrored, half(-0.6));
        wet = mix(wet, on_screen(seen * (half(0.15) + grazing * grazing), place) * 0.8, float(puddle));
    }
    return mix(wet, lit_snow(place, normal, grain, half(0.0), Condition(half(0.0), coat.z, half(0.0), half(0.0), half(0.0))), float(white));
}
