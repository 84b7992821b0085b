#version 450
// Moves tiles that were uploaded end to end to their places in a pool. A copy for each would cost a microsecond.
#include "snow/tile_group.glsl"

layout(binding = 0) restrict readonly buffer Uploaded { uint uploaded[]; };
layout(binding = 1) restrict readonly buffer PoolTiles { uint pool_tiles[]; };
layout(binding = 2) restrict writeonly buffer Pool { uint pool[]; };
layout(push_constant) uniform Push { uint words_in_tile; };

void main() {
    if (place_in_list() >= pool_tiles.length()) return;
    for (uint word = gl_LocalInvocationIndex; word < words_in_tile; word += gl_WorkGroupSize.x * gl_WorkGroupSize.y) {
        pool[pool_tiles[place_in_list()] * words_in_tile + word] = uploaded[place_in_list() * words_in_tile + word];
    }
}
