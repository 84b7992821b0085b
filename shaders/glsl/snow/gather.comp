#version 450
// Packs the changed tiles together, to be read back in one copy and kept until that has arrived.
#include "snow/tile_group.glsl"

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 2) restrict writeonly buffer Snapshot { Cell snapshot[]; };

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint from = tiles[place_in_list()] * TILE_CELLS, to = place_in_list() * TILE_CELLS;
    for (uint nth = 0; nth < CELLS_PER_THREAD; nth++) {
        snapshot[to + own_cell(nth)] = cells[from + own_cell(nth)];
    }
}
