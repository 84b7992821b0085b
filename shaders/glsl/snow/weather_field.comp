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
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()], start = first_cell_index(tile), place = first_turnover + place_in_list();
    begin_tallies();

    uvec4 turned = uvec4(0);
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        if (any(greaterThanEqual(tile_corner(tile, cells_across) + within_tile(thread_cell(turn)), cells_across))) continue;
        uint index = start + thread_cell(turn);
        Cell cell = cells[index];
        Skin skin = skins[index];
        uvec2 masses = weather(cell, skin, aspect_of(index, grounds[index], cell.depth), level_air());
        turned += in_halves(masses);
        cells[index] = cell;
        skins[index] = skin;
    }

    add_turnover(place, tally(turned), earlier_steps);
}
