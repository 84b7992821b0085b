// How snow is shaded, on the ground and on caps alike, and the film of water and frost beside it.
#include "render/light.glsl"

// `render/grain.rs` says what its channels and the noise's hold.
layout(binding = 10) uniform sampler2D detail;

// Light that has travelled through snow comes out blue.
const half3 HOLLOW_TINT = half3(0.36, 0.45, 0.68);
// It also comes out past the edge of the lit side.
const half WRAP = half(0.15);
const half3 SLUSH_TINT = half3(0.42, 0.43, 0.44);
// A clump fades in over this much coverage before it turns solid.
const half FRINGE = half(0.14);

struct Grain {
    half4 vast;
    half4 broad;
    half4 fine;
    half4 crystal;
};

Grain grain_of(vec2 at) {
    vec2 broad = at * view.grain.x;
    return Grain(
        half4(texture(noise, mat2(0.143, 0.083, -0.083, 0.143) * broad)),
        half4(texture(noise, broad)),
        half4(texture(noise, mat2(3.9, -2.8, 2.8, 3.9) * broad)),
        half4(texture(detail, at * view.grain.y)));
}

// Solid snow is drawn where this is positive: nowhere at first, and everywhere at a coverage of 1.
half coverage_margin(half coverage, half slush, Grain grain) {
    // Clumps gather in some places before others.
    half patchy = (grain.vast.w - half(0.5)) * grain.broad.w * (half(1.0) - grain.broad.w) * half(1.8);
    // A thaw leaves broad islands, where a fall begins with specks.
    return coverage - mix(half(0.04), half(0.98), mix(grain.broad.w + patchy, grain.vast.w, slush * half(0.75)));
}

vec4 lit_snow(LitPoint place, half3 smooth_normal, Grain grain, half margin, half hollow, half slush) {
    half2 roughness = (grain.broad.yz - half(0.5)) * half(0.2) + (grain.fine.yz - half(0.5)) * (half(0.17) + slush * half(0.3));
    // One eye serves both, so that they agree on every glint.
    vec3 to_eye = view.eye - place.position.xyz;
    float distance_m = length(to_eye);
    half near = half(1.0) - smoothstep(half(0.15), half(1.0), half(distance_m * view.grain.z));
    // The textures are laid from above, and would streak down a cut face.
    half level = smoothstep(half(0.25), half(0.7), smooth_normal.y);
    roughness = (roughness + (grain.crystal.xy - half(0.5)) * (near * half(0.75))) * level;
    half3 normal = normalize(smooth_normal + half3(roughness.x, 0.0, roughness.y));
    half thinness = half(1.0) - smoothstep(half(0.0), half(0.35), margin);
    half3 albedo = SNOW_WHITE * mix(half(0.8), half(1.1), grain.broad.x) * (half(1.0) - thinness * half(0.2));
    albedo *= mix(half3(1.0), SLUSH_TINT, slush * min(half(0.35) + grain.broad.x * half(0.5) + thinness * half(0.3), half(1.0)));
    albedo *= mix(half3(1.0), HOLLOW_TINT, hollow);
    half turn = fract(grain.crystal.z + dot(half3(to_eye / distance_m), half3(1.3, 0.9, 1.7)));
    half glint = grain.crystal.w * smoothstep(half(0.3), half(0.5), abs(turn - half(0.5))) * (near * level * (half(1.0) - slush));
    return on_screen((albedo + glint * half(view.grain.w * 14.0)) * light_on(place, normal, WRAP, sky_seen(place)), place);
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
    return mix(wet, lit_snow(place, normal, grain, half(0.0), half(0.0), coat.z), float(white));
}
