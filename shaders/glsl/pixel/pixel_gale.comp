#version 450
// The streaks of a blizzard, with no state. Each row is a square of ground, from above which they set off.
#include "pixel/gusts.glsl"
#include "pixel/placing.glsl"

SHARED int GALE_SQUARE_M = 8;
SHARED int GALE_HEIGHT_M = 9;
// A streak goes this far in its life.
SHARED int GALE_FLIGHT_M = 7;
const float LIVES_PER_SECOND = 1.7, SINKING = 0.16;
const float SHORTEST_M = 0.25, LONGEST_M = 1.1;

layout(binding = 10) restrict readonly buffer Squares { ivec2 squares[]; };

Sprite place(uint number, uint row) {
    ivec2 square = squares[row];
    uint seed = scrambled(uvec2(scrambled(uvec2(square)), number));
    vec4 nature = unpackUnorm4x8(seed);
    float lives = view.seconds * LIVES_PER_SECOND * mix(0.8, 1.2, nature.x) + nature.y, age = fract(lives);
    uint life = scrambled(uvec2(seed, lives));
    vec4 birth = unpackUnorm4x8(scrambled(uvec2(life, 1)));
    vec2 source = (vec2(square) + unpackUnorm2x16(life)) * GALE_SQUARE_M;
    vec3 way = vec3(view.heading.x, -SINKING * (0.4 + birth.y), view.heading.y);
    // Most of them are near the ground.
    vec3 position = vec3(source.x, 0.9 + birth.x * birth.x * (GALE_HEIGHT_M - 1.0), source.y) + way * (age * GALE_FLIGHT_M);

    ivec2 pixel = ivec2(floor(pixel_of(position)));
    float gust = gust_at(position.xz);
    if (!is_in_picture(pixel, 48) || birth.z > smoothstep(0.1, 0.8, gust) + 0.12) return HIDDEN;
    float length_m = mix(SHORTEST_M, LONGEST_M, nature.z * nature.z * (0.4 + gust * 0.6)) * min(sin(age * 3.1416) * 2.5, 1.0);
    half3 colour = snow_step(airborne_ramp(position, pixel) + (nature.w > 0.45 ? 4 : 3));
    return line(pixel, ivec2(round(pixel_of(way * length_m))), position.y, colour, 1.0);
}
