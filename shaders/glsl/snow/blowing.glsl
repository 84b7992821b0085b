// Blowing snow with no state, for either look. Streamers set off from each of a list of squares of ground.
// A streamer is a chain of wisps that snakes along the surface, and becomes a plume where it leaves a roof.
#include "snow/page_table.glsl"
#include "snow/wake.glsl"

SHARED int BLOWING_SQUARE_M = 4;
SHARED uint WISPS_PER_STREAMER = 8;
SHARED uint BLOWN_M = 6;

layout(binding = 10) restrict readonly buffer Squares { ivec2 squares[]; };
layout(binding = 11) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 12) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 13) restrict readonly buffer Covers { Span covers[]; };
layout(binding = 15) restrict readonly buffer Wakes { uint wakes[]; };
layout(binding = 16) uniform BlowingSnow {
    ivec2 cells_across;
    vec2 corner_m;
    vec2 heading;
    float cell_m;
    float strength;    // This is 1 in a gale.
    float lifetimes;   // The time, in which a streamer goes BLOWN_M.
    float roof_snow_m;
    vec2 unused;
} blowing;

const float WISP_SPACING_M = 0.2;
// Snow that goes over a drop this high stays in the air, and a wall this high stops it.
const float PLUME_DROP_M = 1.2, WALL_M = 0.7;

struct Wisp {
    vec3 position;
    float opacity;
    float spread_m; // This is 0 unless it is part of a plume.
    float size;     // This varies from 0 to 1 among wisps.
};

vec4 hashed(uvec3 seed) {
    uint bits = seed.x * 0x9e3779b1u ^ seed.y * 0x85ebca6bu ^ seed.z * 0xc2b2ae35u;
    uvec4 words = (bits ^ bits >> 15) * uvec4(0x2c1b3c6du, 0x297a2d39u, 0x27d4eb2fu, 0x165667b1u);
    return vec4((words ^ words >> 13) * 0x9e3779b1u >> 8) / 16777216.0;
}

// Returns the height of the topmost snow, and the share of a gale's flux that passes there.
vec2 surface_at(vec2 spot) {
    ivec2 cell = ivec2(floor((spot - blowing.corner_m) / blowing.cell_m));
    if (any(greaterThanEqual(uvec2(cell), uvec2(blowing.cells_across)))) return vec2(0.0);
    uint index = cell_index(cell, blowing.cells_across);
    float top_m = float(grounds[index].height + int(cells[index].depth)) * 1e-6;
    if (has(grounds[index], SHELTERED)) top_m = max(top_m, float(covers[index].top) * 1e-6 + blowing.roof_snow_m);
    return vec2(top_m, flux_share(wakes[index]) * blowing.strength);
}

Wisp wisp_of(uint number, uint square_index) {
    uvec2 square = uvec2(squares[square_index]);
    uint streamer = number / WISPS_PER_STREAMER;
    vec4 nature = hashed(uvec3(square, streamer));
    float lives = blowing.lifetimes * mix(0.85, 1.15, nature.x) + nature.y;
    uint life = streamer + uint(lives) * 64;
    vec4 birth = hashed(uvec3(square + 7919, life)), own = hashed(uvec3(square + number * 31, life));

    float link = float(number % WISPS_PER_STREAMER), age = fract(lives);
    float along_m = age * BLOWN_M - (link + own.x) * WISP_SPACING_M;
    vec2 aside = vec2(-blowing.heading.y, blowing.heading.x), source = (vec2(ivec2(square)) + birth.xy) * BLOWING_SQUARE_M;
    vec2 spot = source + blowing.heading * along_m + aside * (sin(along_m * 1.4 + birth.z * 6.3) * 0.16 + (own.y - 0.5) * 0.06);

    vec2 from = surface_at(source), here = surface_at(spot);
    float fade = sin(age * 3.1416) * (1.0 - link / WISPS_PER_STREAMER * 0.7);
    if (from.x - here.x < PLUME_DROP_M) {
        // Thinner flux has fewer streamers, and not only fainter ones.
        float shown = smoothstep(birth.w * 0.9, birth.w * 0.9 + 0.2, here.y) * step(here.x - from.x, WALL_M);
        return Wisp(vec3(spot.x, here.x + 0.04 + own.z * own.z * 0.14, spot.y), fade * shown, 0.0, own.w);
    }
    float spread_m = 0.15 + max(along_m, 0.0) * 0.12;
    spot += aside * (own.y - 0.5) * spread_m * 2.0;
    float height_m = from.x + (own.z - 0.35) * spread_m * 2.0 - along_m * along_m * 0.03;
    return Wisp(vec3(spot.x, height_m, spot.y), fade * smoothstep(birth.w * 0.6, birth.w * 0.6 + 0.2, from.y), spread_m, own.w);
}
