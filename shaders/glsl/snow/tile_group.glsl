// One 8×8 group for each tile in a list.
#ifndef SNOW_TILE_GROUP
#define SNOW_TILE_GROUP
#include "snow/field.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

const uint CELLS_PER_THREAD = 4;

// A long list is folded into rows of groups, so this may pass its end.
uint place_in_list() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

ivec2 tile_corner(uint tile, ivec2 cells_across) {
    uint tiles_wide = uint(cells_across.x + TILE - 1) / TILE;
    return ivec2(tile % tiles_wide, tile / tiles_wide) * TILE;
}

// Returns the cell of the tile that this thread takes on a turn. Neighbouring threads take
// neighbouring cells, so their loads combine.
uint thread_cell(uint turn) {
    return turn * 64 + gl_LocalInvocationIndex;
}

ivec2 within_tile(uint cell) {
    return ivec2(cell % TILE, cell / TILE);
}

#endif
