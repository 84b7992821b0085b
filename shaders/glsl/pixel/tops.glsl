// The snow's top and the ground in each of the window's cells, in µm. Each patch reads a score of them, which would
// take several times as long through the page table.
#include "pixel/window.glsl"
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"

// A cell that a solid stands on has this ground, which is level with no other.
const int NO_GROUND = 1 << 30;

layout(binding = 1) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 2) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 6) restrict readonly buffer Tiles { uint tiles[]; };
