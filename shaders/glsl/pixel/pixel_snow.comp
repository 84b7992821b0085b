#version 450
// Lays the snow, water and frost over some squares of the scenery, by marching each pixel's ray down to it.
// The snow so needs no triangles, and is in no shadow map and no reflection. `pixel_paint.comp` finds its shadows.
#include "pixel/coverage.glsl"
#include "pixel/gbuffer.glsl"
#include "pixel/march.glsl"
#include "pixel/peaks.glsl"
#include "pixel/take_work.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D scenery;
layout(binding = 2, rgba16ui) restrict writeonly uniform uimage2D static_layer;
layout(push_constant) uniform Push {
    ivec2 first_square; // This counts from the world's origin.
    int squares_wide;
};

// Each square takes this many groups, which lie along z.
SHARED uint SQUARE_GROUPS = 4;

const float HIGHEST_M = 3.0;
// Snow that stands this far above its surroundings is half a step lighter.
const float PROMINENCE_PER_LIFT_M = 0.035;
const float WALL_SLOPE[2] = float[](0.8, 1.5);

struct Blend {
    float top_m;
    vec2 slope;
    vec4 shape;
    vec4 film;
};

// Returns a corner's share of a blend. A cell on other ground has none, unless the snow runs over the step.
float weight_of(vec2 share, ivec2 side, vec2 levels, vec2 here) {
    vec2 parts = mix(1.0 - share, share, vec2(side));
    return abs(levels.y - here.y) < 0.06 + min(here.x - here.y, 0.2) ? parts.x * parts.y + 1e-4 : 0.0;
}

// Returns the snow's top, between the nearest cells' centres. `here` is the levels of the cell that it is in.
float top_at(vec3 position, vec2 here) {
    vec2 at = position.xz / view.cell_m - 0.5, sum = vec2(0.0, 1e-6);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        vec2 levels = levels_m(patches[patch_index(ivec2(floor(at)) + side)].levels);
        sum += vec2(levels.x, 1.0) * weight_of(fract(at), side, levels, here);
    }
    return sum.x / sum.y;
}

Blend blend_at(vec3 position, vec2 here) {
    vec2 at = position.xz / view.cell_m - 0.5, share = fract(at);
    Blend sum = Blend(0.0, vec2(0.0), vec4(0.0), vec4(0.0));
    float total = 1e-6;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 side = ivec2(corner & 1, corner >> 1);
        uint index = patch_index(ivec2(floor(at)) + side);
        vec2 levels = levels_m(patches[index].levels);
        float weight = weight_of(share, side, levels, here);
        sum.top_m += levels.x * weight;
        sum.slope += unpackHalf2x16(patches[index].slope) * weight;
        sum.shape += unpackUnorm4x8(patches[index].shape) * weight;
        sum.film += unpackUnorm4x8(patches[index].film) * weight;
        total += weight;
    }
    return Blend(sum.top_m / total, sum.slope / total, sum.shape / total, sum.film / total);
}

uint print_at(vec3 position) {
    ivec2 texel = ivec2(floor(position.xz * 4.0 / view.cell_m));
    return bitfieldExtract(patches[patch_index(texel >> 2)].prints, ((texel.y & 3) * 4 + (texel.x & 3)) * 2, 2);
}

GBufferTexel snow_at(vec3 position, Blend snow, float ground_m) {
    vec2 slope = snow.slope;
    float sunk = snow.shape.w, prominence_m = (snow.shape.x * 2.0 - 1.0) * MAX_PROMINENCE_M;
    // Snow that is trodden all over is packed white, and only what is lower than its surroundings is dark.
    float lift = clamp(lift_at_depth(snow.top_m - ground_m), -1.2, 0.8) + clamp(prominence_m / PROMINENCE_PER_LIFT_M, -1.6, 1.2);
    int tone = 0;
    if (print_at(position) > 1) {
        tone = -int(sunk > 0.2 && prominence_m < -0.004);
        slope *= 0.3;
    } else if (print_at(position + view.ahead * (PRINT_LIP_PIXELS / view.pixels_per_m)) > 1) {
        lift += 1.0;
    }
    // A cut wall is darker than a drift's flank, whichever way it faces.
    lift -= smoothstep(WALL_SLOPE[0], WALL_SLOPE[1], length(slope)) * 2.0;
    float slush = snow.film.x * (0.55 + sunk + (1.0 - min(snow.shape.z * 2.0, 1.0)) * 0.4);
    GBufferTexel seen = snow_texel(position.y, normalize(vec3(-slope.x, 1.0, -slope.y)), min(slush, 1.0), lift, FIELD_THING);
    seen.colour.g = snow.film.w;
    seen.tone = tone;
    return seen;
}

void wet_and_frosted(inout GBufferTexel seen, vec3 position, ivec2 pixel, vec4 film) {
    float water_mm = film.y * 8.0, dip = noise_at(position.xz, 0.17);
    if (film.z > 0.02 && is_frosted(position.xz, pixel, film.z)) seen.kind = FROST;
    else if (min(water_mm * 0.1, 0.55) > 0.04 + dip * 0.9 + noise_at(position.xz, 0.5) * 0.1 + 0.05) seen.kind = PUDDLE;
    else if (water_mm > 0.04 + dip * 0.12) seen.kind = DAMP;
}

void main() {
    bool is_spare;
    int square = int(item_of_group(is_spare));
    ivec2 within = ivec2(gl_LocalInvocationID.xy + uvec2(gl_WorkGroupID.z & 1, gl_WorkGroupID.z >> 1) * gl_WorkGroupSize.xy);
    ivec2 pixel = (first_square + ivec2(square % squares_wide, square / squares_wide)) * SQUARE_PIXELS + within, at = wrapped(pixel, imageSize(scenery));
    uvec4 packed = imageLoad(scenery, at);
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
        // How far the ray was above the snow at the last rung, and is under it at this one.
        float over_m = STEP_M, under_m;
        for (float rung = ceil(min(peak, seen.height_m + 1.4) / STEP_M); !has_met; rung--) {
            float height_m = max(rung * STEP_M, seen.height_m);
            position = solid + rise * (height_m - seen.height_m);
            uint index = patch_index(cell_under(position));
            levels = levels_m(patches[index].levels);
            bool is_last = height_m == seen.height_m;
            if (height_m <= crest_m(patches[index].over) + SKIN_M && height_m >= levels.y - SKIN_M) {
                under_m = top_at(position, levels) - height_m;
                has_met = under_m > (is_last ? -SKIN_M : 0.0);
                over_m = has_met ? over_m : -under_m;
            }
            if (is_last) break;
        }
        if (has_met) {
            bool is_ground = abs(seen.height_m - levels.y) < SKIN_M && seen.normal.y > FLOOR_NORMAL_Y;
            position += rise * (max(under_m, 0.0) / (abs(under_m) + over_m + 1e-6) * STEP_M);
            Blend snow = blend_at(position, levels);
            // Thin snow breaks into specks, but the foot of a wall is a clean line.
            float coverage = snow.shape.z * 2.0;
            coverage = mix(coverage, step(0.35, coverage), smoothstep(0.1, 0.3, length(snow.slope)));
            if (is_under_snow(position.xz, coverage, snow.film.x) || is_overlaid) {
                packed = pack_texel(snow_at(position, snow, levels.y));
            } else if (is_ground) {
                wet_and_frosted(seen, solid, pixel, snow.film);
                packed = pack_texel(seen);
            }
            if (snow.shape.y > 0.5) packed.w |= IN_SNOW_SHADOW;
        }
    }
    if (!is_spare) imageStore(static_layer, at, packed);
}
