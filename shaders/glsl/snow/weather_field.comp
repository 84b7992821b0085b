#version 450
// One step of weather over a list of tiles.
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"
#include "snow/exposure.glsl"
#include "snow/tally.glsl"
#include "snow/weathering.glsl"

// The mass that fell on a tile and melted there, in halves as a tally's.
struct Turnover {
    uvec2 fallen;
    uvec2 melted;
};

layout(binding = 1) restrict buffer Cells { Cell cells[]; };
layout(binding = 2) restrict buffer Skins { Skin skins[]; };
layout(binding = 3) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 4) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 5) restrict readonly buffer Shade { Span shade[]; };
layout(binding = 6) restrict buffer Turnovers { Turnover turnovers[]; };
layout(binding = 7) restrict readonly buffer Tiles { uint tiles[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    uint first_turnover; // The list's first tile has this one.
    uint earlier_steps;  // This many steps of the same tick have already written the turnovers.
};

const uint GROUND_FROSTING = ONE * 3 / 5;

uint between(uint calm, uint gale) {
    return (calm * (ONE - forcing.windiness) + gale * forcing.windiness) >> ONE_BITS;
}

SpotAspect aspect_of(uint index, Ground ground, uint depth) {
    Exposure exposure = exposures[index];
    uvec3 water = (uvec3(exposure.water) >> uvec3(0, 8, 16) & 255u) * ONE / 255;
    return SpotAspect(
        between(exposure.snow & FULL, exposure.snow >> 16),
        between(water.x, water.y),
        water.z,
        part_of(part_of(FULL, GROUND_FROSTING), water.x),
        forcing.limit,
        0,
        is_sunlit(ground, depth, shade[index]),
        has(ground, WARM));
}

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()], start = first_cell_index(tile), place = first_turnover + place_in_list();
    begin_tallies();

    uvec4 turned = uvec4(0);
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        if (any(greaterThanEqual(tile_corner(tile, cells_across) + within_tile(thread_cell(turn)), cells_across))) continue;
        uint index = start + thread_cell(turn);
        Cell cell = cells[index];
        Skin skin = skins[index];
        uvec2 masses = weather(cell, skin, aspect_of(index, grounds[index], cell.depth));
        turned += in_halves(masses);
        cells[index] = cell;
        skins[index] = skin;
    }

    turned = tally(turned);
    if (gl_LocalInvocationIndex != 0) return;
    if (earlier_steps > 0) turned += uvec4(turnovers[place].fallen, turnovers[place].melted);
    turnovers[place] = Turnover(turned.xy, turned.zw);
}
