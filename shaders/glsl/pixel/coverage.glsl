// Where thin snow and frost lie.
#include "pixel/view.glsl"

SHARED int CLUMP_TEXELS = 128;

// This takes each value equally often, so a threshold on it picks out that share of the ground. A texel has a byte for
// each of its corners, so one load serves for a blend. Software Vulkan passes over a load that is not needed, but never a fetch.
layout(binding = 3) restrict readonly buffer Noise { uint noise[]; };

float noise_at(vec2 at, float scale) {
    vec2 texel = at * (view.noise_per_m * CLUMP_TEXELS * scale) - 0.5, along = fract(texel);
    ivec2 first = ivec2(floor(texel)) & CLUMP_TEXELS - 1;
    vec4 corners = unpackUnorm4x8(noise[first.y * CLUMP_TEXELS + first.x]);
    vec2 rows = mix(corners.xz, corners.yw, along.x);
    return mix(rows.x, rows.y, along.y);
}

// A thaw leaves broad islands, where a fall begins with specks.
bool is_under_snow(vec2 at, float coverage, float slush) {
    if (coverage >= 1.0 || coverage <= 0.03) return coverage >= 1.0;
    float broad = noise_at(at, 0.17);
    return coverage > mix(0.03, 0.97, mix(noise_at(at, 1.0), broad, 0.3 + slush * 0.45));
}

// Frost grows in fronds: short strokes that lean one way or the other by patches.
bool is_frosted(vec2 at, ivec2 pixel, float frost) {
    float patch_of = noise_at(at, 0.6);
    int lean = patch_of > 0.5 ? pixel.x + 2 * pixel.y : pixel.x - 2 * pixel.y;
    uint random = scrambled(uvec2(lean >> 1, (pixel.y + lean * 5) >> 2));
    return float(random & 255) < 255.0 * (frost * 0.95 - noise_at(at, 0.35) * 0.55);
}
