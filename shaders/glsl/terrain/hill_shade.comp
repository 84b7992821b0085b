#version 450
// Adds the hills' own shade to that of the fixtures, over a list of tiles.
#include "snow/resident_tiles.glsl"
#include "terrain/cell_relief.glsl"

layout(binding = 1) restrict writeonly buffer Shade { Span shade[]; };

// No fixture stands higher above the terrain than this many µm.
const int ABOVE_ALL = 1100000000;

void main() {
    ListedTile tile;
    ivec2 first_cell;
    if (!find_tile(tile, first_cell)) return;
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        ReliefQuad quad = quad_under(first_cell + within_tile(thread_cell(turn)));
        ivec4 horizons;
        for (int corner = 0; corner < 4; corner++) horizons[corner] = horizon_of(quad.corners[corner], relief.sun_bearing);
        bool is_shaded = blend(horizons, quad.along) > relief.sun_sine.x || sun_gain(quad) == 0;
        if (is_shaded) shade[tile.pool_tile * TILE_CELLS + thread_cell(turn)] = Span(ABOVE_ALL, 0);
    }
}
