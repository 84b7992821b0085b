// A set of pool tiles, with where each lies among the resident pages.
#include "snow/tile_list.glsl"

SHARED uint NOT_RESIDENT = 0xffffffff;

// This undoes the page table. Each pool tile's first cell has its x in the low half, and its z in the high one.
layout(binding = 16) restrict readonly buffer TileCorners { uint tile_corners[]; };

// Finds this group's tile and its first cell. Returns false if it has none, or if the tile's page has left.
bool find_tile(out ListedTile tile, out ivec2 corner) {
    uint packed = find_tile(tile) ? tile_corners[tile.pool_tile] : NOT_RESIDENT;
    corner = ivec2(packed & 0xffff, packed >> 16);
    return packed != NOT_RESIDENT;
}
