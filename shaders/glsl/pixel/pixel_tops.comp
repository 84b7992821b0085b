#version 450
#include "pixel/tops.glsl"

layout(binding = 8) restrict writeonly buffer Tops { ivec2 tops[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
};

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()], first_index = first_cell_index(tile);
    ivec2 corner = first_cell + tile_corner(tile, cells_across);
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        uint index = first_index + thread_cell(turn);
        Ground ground = grounds[index];
        ivec2 top = ivec2(ground.height + int(cells[index].depth), has(ground, BLOCKED) ? NO_GROUND : ground.height);
        tops[patch_index(corner + within_tile(thread_cell(turn)))] = top;
    }
}
