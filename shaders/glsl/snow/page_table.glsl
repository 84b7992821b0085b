// Finding a cell in the pools.
//
// Shaders count cells and tiles from the north-west corner of the resident pages. A tile's number is
// its place, row by row, in the rectangle around those pages, which is `cells_across` cells each way.
#ifndef SNOW_PAGE_TABLE
#define SNOW_PAGE_TABLE
#include "snow/field.glsl"

// Gives each tile's place in the pools. A tile that is not resident has the null tile, which is
// blocked ground with no snow and no shade, so most code needs no case for it.
layout(binding = 14) restrict readonly buffer PageTable { uint page_table[]; };

uint first_cell_index(uint tile) {
    return page_table[tile] * TILE_CELLS;
}

uint cell_index(ivec2 cell, ivec2 cells_across) {
    uvec2 tile = uvec2(cell) / TILE, within = uvec2(cell) % TILE;
    uint tiles_wide = uint(cells_across.x + TILE - 1) / TILE;
    return first_cell_index(tile.y * tiles_wide + tile.x) + within.y * TILE + within.x;
}

bool is_resident(uint index) {
    return index >= TILE_CELLS;
}

#endif
