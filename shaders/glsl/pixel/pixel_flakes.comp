#version 450
// Falling flakes and drops with no state. Each row is a square of ground, with the flakes that will land on it.
#include "pixel/gbuffer.glsl"
#include "pixel/peaks.glsl"
#include "pixel/placing.glsl"

SHARED int FLAKE_SQUARE_M = 8;
SHARED int FLAKE_HEIGHT_M = 12;
// After it lands, its clock runs on as if it fell this much further.
const float RESTING_M = 1.6, GLINTING_M = 0.25, SPLASHING_M = 0.7;
// What is level, and this far above the ground, is a roof.
const float LOWEST_ROOF_M = 1.2;

layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;
layout(binding = 10) restrict readonly buffer Squares { ivec2 squares[]; };
layout(binding = 11) uniform PixelFall {
    vec2 slant;       // How far it is blown for each metre down.
    float fallen_m;   // How far the slowest flake has fallen.
    float fluffiness; // This is 1 for snow and 0 for rain.
} fall;

Sprite place(uint number, uint row) {
    ivec2 square = squares[row];
    float fluffiness = fall.fluffiness;
    uint seed = scrambled(uvec2(scrambled(uvec2(square)), number));
    vec4 nature = unpackUnorm4x8(seed);
    float speed = mix(1.0, 1.6, nature.x), falls = fall.fallen_m * speed / (FLAKE_HEIGHT_M + RESTING_M) + nature.y + nature.w / 255.0;
    vec2 landing = (vec2(square) + unpackUnorm2x16(scrambled(uvec2(seed, falls)))) * FLAKE_SQUARE_M;
    vec3 position = vec3(landing.x, 0.0, landing.y);

    Patch below = Patch(NO_LEVELS, 0, 0, 0, 0, 0);
    if (peak_m(position) >= 0.0) below = patches[patch_index(cell_under(position))];
    float floor_m = below.levels == NO_LEVELS ? 0.0 : levels_m(below.levels).x;
    float height_m = FLAKE_HEIGHT_M - fract(falls) * (FLAKE_HEIGHT_M + RESTING_M), rested_m = floor_m - height_m;
    position.y = max(height_m, floor_m);
    float swing = position.y * 1.3 + nature.z * 60.0;
    position.xz += (vec2(sin(swing), cos(swing * 0.8)) * (0.14 * fluffiness * fluffiness) * min(position.y, 1.0) - fall.slant * position.y);

    ivec2 pixel = ivec2(floor(pixel_of(position))), size = ivec2(nature.z > 0.7 && fluffiness > 0.7 ? 2 : 1);
    bool is_seen = is_in_picture(pixel, 4) && !is_in_opening(position) && height_m < FLAKE_HEIGHT_M - nature.w * 2.0;
    // A flake that would rest behind a roof rests on it instead, at the same pixel.
    GBufferTexel under = unpack_texel(imageLoad(gbuffer, clamp(pixel - view.corner, ivec2(0), view.size - 1)));
    bool is_on_roof = rested_m > 0.0 && under.height_m > floor_m + LOWEST_ROOF_M && under.normal.y > ROOF_NORMAL_Y;
    if (is_on_roof) position = position_of(pixel, under.height_m);
    else if (is_seen && peak_m(position) >= 0.0) is_seen = position.y >= roof_m(patches[patch_index(cell_under(position))]);
    if (!is_seen) return HIDDEN;
    int ramp = airborne_ramp(position, pixel);
    bool is_drop = fluffiness < 0.2;
    half3 colour = snow_step(ramp + 1 + int(fluffiness > 0.2) + 2 * int(fluffiness > 0.7));
    size.y = mix(size.y, 4, is_drop);
    if (rested_m > 0.0) {
        bool on_snow = is_on_roof ? under.kind == SNOW : (below.shape >> 16 & 255) > 100;
        // A drop makes a splash instead.
        float shown_m = mix(on_snow ? GLINTING_M : RESTING_M * 0.9, SPLASHING_M, is_drop);
        size = mix(size, ivec2(3, 1), bvec2(is_drop)) * int(rested_m < shown_m);
        colour = on_snow ? min(colour * half(1.2) + half(0.08), half(1.0)) : snow_step(ramp + max(4 - int(rested_m * 3.0), 0));
        colour *= half(rested_m > 1.0 ? 0.7 : 1.0);
    }
    return rectangle(pixel, size, position.y + 0.12, colour);
}
