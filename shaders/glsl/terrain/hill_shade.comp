#version 450
// Adds the hills' own shade to that of the fixtures, over a list of tiles.
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"
#include "terrain/cell_relief.glsl"

layout(binding = 0) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 1) restrict writeonly buffer Shade { Span shade[]; };
layout(push_constant) uniform Push { ivec2 cells_across; };

// No fixture stands higher above the terrain than this many µm.
const int ABOVE_ALL = 1100000000;

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()];
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        ReliefQuad quad = quad_under(tile_corner(tile, cells_across) + within_tile(thread_cell(turn)));
        ivec4 horizons;
        for (int corner = 0; corner < 4; corner++) horizons[corner] = horizon_of(quad.corners[corner], relief.sun_bearing);
        bool is_shaded = blend(horizons, quad.along) > relief.sun_sine.x || sun_gain(quad) == 0;
        if (is_shaded) shade[first_cell_index(tile) + thread_cell(turn)] = Span(ABOVE_ALL, 0);
    }
}
