#version 450
// Lays the snow, water and frost over what was drawn, by marching each pixel's ray down to it.
// The snow so needs no triangles, and is in no shadow map and no reflection.
#include "pixel/coverage.glsl"
#include "pixel/gbuffer.glsl"
#include "pixel/peaks.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D solids;
layout(binding = 2, rgba16ui) restrict writeonly uniform uimage2D gbuffer;

// The ray is tried at multiples of this height, which takes it under a cell along the ground.
const float STEP_M = 0.05;
const float HIGHEST_M = 3.0;
// Paint and paving may lie this far above the ground that the snow knows.
const float SKIN_M = 0.025;

struct Blend {
    float top_m;
    vec4 shape;
    vec4 film;
};

// Blends between the nearest cells' centres, leaving out those on other ground.
Blend blend_at(vec3 position, float ground_m) {
    vec2 at = position.xz / view.cell_m - 0.5, share = fract(at);
    Blend sum = Blend(0.0, vec4(0.0), vec4(0.0));
    float total = 1e-6;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        uint index = patch_index(ivec2(floor(at)) + side);
        vec2 levels = levels_m(patches[index].levels), parts = mix(1.0 - share, share, vec2(side));
        float weight = abs(levels.y - ground_m) < 0.06 ? parts.x * parts.y + 1e-4 : 0.0;
        sum = Blend(sum.top_m + levels.x * weight, sum.shape + unpackUnorm4x8(patches[index].shape) * weight, sum.film + unpackUnorm4x8(patches[index].film) * weight);
        total += weight;
    }
    return Blend(sum.top_m / total, sum.shape / total, sum.film / total);
}

uint print_at(vec3 position) {
    ivec2 texel = ivec2(floor(position.xz * 4.0 / view.cell_m));
    return bitfieldExtract(patches[patch_index(texel >> 2)].prints, ((texel.y & 3) * 4 + (texel.x & 3)) * 2, 2);
}

GBufferTexel snow_at(vec3 position, Blend snow, bool is_face) {
    vec2 slope = snow.shape.xy * 4.0 - 2.0 + (noise_at(position.xz, 0.12).yz - 0.5) * 0.55;
    int tone = -int(snow.shape.w > 0.3);
    if (print_at(position) > 1) {
        tone = snow.shape.w > 0.42 ? -2 : -1;
        slope *= 0.3;
    } else if (print_at(position + view.ahead * (2.0 / view.pixels_per_m)) > 1) {
        tone = 1;
    }
    if (is_face) slope += view.ahead.xz * 2.0;
    float slush = snow.film.x * (0.55 + snow.shape.w + (1.0 - min(snow.shape.z * 2.0, 1.0)) * 0.4);
    return GBufferTexel(position.y, normalize(vec3(-slope.x, 1.0, -slope.y)), vec3(min(slush, 1.0), snow.film.w, 0.0), SNOW, tone, 0);
}

void wet_and_frosted(inout GBufferTexel seen, vec3 position, ivec2 pixel, vec4 film) {
    float water_mm = film.y * 8.0, dip = noise_at(position.xz, 0.17).a;
    if (film.z > 0.02 && is_frosted(position.xz, pixel, film.z)) seen.kind = FROST;
    else if (min(water_mm * 0.1, 0.55) > 0.04 + dip * 0.9 + noise_at(position.xz, 0.5).r * 0.2) seen.kind = PUDDLE;
    else if (water_mm > 0.04 + dip * 0.12) seen.kind = DAMP;
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy), pixel = view.corner + at;
    if (any(greaterThanEqual(at, view.size))) return;
    uvec4 packed = imageLoad(solids, wrapped(pixel, view.size));
    GBufferTexel seen = unpack_texel(packed);
    bool is_overlaid = all(notEqual(uvec2(view.overlay), uvec2(0, OVERLAY_SUN)));
    vec3 solid = position_of(pixel, seen.height_m), rise = vec3(0.0, 1.0, 0.0) - view.ahead * (COSINE / SINE);
    float peak = seen.height_m < HIGHEST_M ? peak_m(solid) : -1.0;
    if (peak >= 0.0) {
        float further = peak_m(solid + rise * 0.7), furthest = peak_m(solid + rise * 1.4);
        peak = max(peak, max(further > seen.height_m + 0.2 ? further : 0.0, furthest > seen.height_m + 0.9 ? furthest : 0.0));
        vec3 position;
        vec2 levels;
        bool has_met = false;
        for (float rung = floor(min(peak, seen.height_m + 1.4) / STEP_M); !has_met; rung--) {
            float height_m = max(rung * STEP_M, seen.height_m);
            position = solid + rise * (height_m - seen.height_m);
            levels = levels_m(patches[patch_index(cell_under(position))].levels);
            has_met = height_m <= levels.x + SKIN_M && height_m >= levels.y - SKIN_M && (levels.x > levels.y || height_m == seen.height_m);
            if (height_m == seen.height_m) break;
        }
        if (has_met) {
            Blend snow = blend_at(position, levels.y);
            float height_m = max(clamp(snow.top_m, position.y - STEP_M, position.y + STEP_M), seen.height_m);
            bool is_face = snow.top_m > height_m + 0.02, is_ground = abs(seen.height_m - levels.y) < SKIN_M && seen.normal.y > 0.8;
            position = solid + rise * (height_m - seen.height_m);
            snow = blend_at(position, levels.y);
            if (is_under_snow(position.xz, snow.shape.z * 2.0, snow.film.x) || is_overlaid) {
                packed = pack_texel(snow_at(position, snow, is_face));
                packed.w |= (FIRST_MOVER - 1) << 6;
            } else if (is_ground && seen.thing < FIRST_MOVER) {
                wet_and_frosted(seen, solid, pixel, snow.film);
                packed = pack_texel(seen);
            }
        }
    }
    imageStore(gbuffer, at, packed);
}
