#version 450
// One step of weather over a list of tiles.
#include "snow/cell_weather.glsl"

layout(push_constant) uniform Push {
    ivec2 cells_across;
    uint first_turnover; // The list's first tile has this one.
    uint earlier_steps;  // This many steps of the same tick have already written the turnovers.
};

Air level_air() {
    return Air(
        forcing.snow, forcing.sleet, forcing.rain, forcing.melt_sunlit, forcing.melt_shaded, forcing.densest,
        forcing.warmth_set, forcing.warmth_goal, forcing.chillable, forcing.chill_left, forcing.runoff, forcing.refreeze);
}

void main() {
    ListedTile tile;
    ivec2 corner;
    if (!find_tile(tile, corner)) return;
    uint start = tile.pool_tile * TILE_CELLS, place = first_turnover + place_in_list();
    begin_tallies();

    uvec4 turned = uvec4(0);
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        if (any(greaterThanEqual(corner + within_tile(thread_cell(turn)), cells_across))) continue;
        uint index = start + thread_cell(turn);
        Cell cell = cells[index];
        Skin before = skins[index], skin = before;
        uvec2 masses = weather(cell, skin, aspect_of(index, grounds[index], cell.depth, level_air()), level_air());
        turned += in_halves(masses);
        cells[index] = cell;
        // Under steady snow most skins stay as they are, and the pass is bound by memory.
        if (skin != before) skins[index] = skin;
    }

    add_turnover(place, tally(turned), earlier_steps);
}
