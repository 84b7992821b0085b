#version 450
// Resets a run of the pools' tiles to bare, open, level ground, so that a page uploads only what differs.
#include "snow/exposure.glsl"
#include "snow/skin.glsl"
#include "snow/tile_group.glsl"

layout(binding = 0) restrict writeonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict writeonly buffer Skins { Skin skins[]; };
layout(binding = 2) restrict writeonly buffer Grounds { Ground grounds[]; };
layout(binding = 3) restrict writeonly buffer Covers { Span covers[]; };
layout(binding = 4) restrict writeonly buffer Exposures { Exposure exposures[]; };
layout(binding = 5) restrict writeonly buffer Shade { Span shade[]; };
layout(binding = 6) restrict writeonly buffer Wakes { uint wakes[]; };
layout(push_constant) uniform Push {
    uvec2 open_exposure;
    uint first_tile;
    uint tile_count;
};

void main() {
    if (place_in_list() >= tile_count) return;
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        uint index = (first_tile + place_in_list()) * TILE_CELLS + thread_cell(turn);
        cells[index] = Cell(0, 0, 0, 0);
        skins[index] = Skin(0, 0, 0, 0, 0);
        grounds[index] = Ground(0, 0);
        covers[index] = Span(0, 0);
        exposures[index] = Exposure(open_exposure.x, open_exposure.y);
        shade[index] = Span(0, 0);
        wakes[index] = 0;
    }
}
