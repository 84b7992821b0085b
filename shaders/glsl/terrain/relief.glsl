// How a terrain stands to the weather, on a grid of nodes. `terrain/relief/` bakes them.
#ifndef TERRAIN_RELIEF
#define TERRAIN_RELIEF
#include "snow/field.glsl"

// These count evenly spaced directions, the first east and the next toward the south.
SHARED uint HORIZONS = 16;
SHARED uint WINDS = 8;
// This is a slope of 45°.
SHARED int SLOPE_ONE = 4096;

struct ReliefNode {
    uvec4 horizons;      // A byte for each direction: the sine of the horizon's elevation, up to 255.
    uvec2 shelters;      // A signed byte for a wind toward each direction: 127 in a full lee, and -127 on a bare crest.
    uint slope;          // The rise along x and along z, in 16 signed bits each.
    uint band_and_share; // Its place among the bands of air, and above that its share of the fall.
};

layout(binding = 12) restrict readonly buffer Nodes { ReliefNode nodes[]; };

ivec2 slope_of(uint node) {
    int both = int(nodes[node].slope);
    return ivec2(bitfieldExtract(both, 0, 16), bitfieldExtract(both, 16, 16));
}

int horizon_toward(uint node, uint direction) {
    return int(bitfieldExtract(nodes[node].horizons[direction % HORIZONS / 4], int(direction % 4 * 8), 8));
}

// A bearing is a direction, and the share of the way to the next. The result counts up to ONE.
int horizon_of(uint node, uvec2 bearing) {
    return (horizon_toward(node, bearing.x) * int(ONE - bearing.y) + horizon_toward(node, bearing.x + 1) * int(bearing.y)) / 255;
}

int shelter_toward(uint node, uint direction) {
    return bitfieldExtract(int(nodes[node].shelters[direction % WINDS / 4]), int(direction % 4 * 8), 8);
}

int shelter_of(uint node, uvec2 bearing) {
    return (shelter_toward(node, bearing.x) * int(ONE - bearing.y) + shelter_toward(node, bearing.x + 1) * int(bearing.y)) / 127;
}

#endif
