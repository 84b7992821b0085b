#version 450
// Loose snow runs down slopes steeper than its angle of repose. Firm snow stands at any angle.
#include "snow/exchange.glsl"

// Each listed tile has one, as `exchange` takes it.
layout(binding = 2) restrict readonly buffer ClosedSides { uint closed_sides[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 phase;
    uvec2 repose; // The µm of drop that hold, to a side and to a diagonal.
};

bool is_still(Cell a, Cell b, Cell c, Cell d) {
    return (a.loose | b.loose | c.loose | d.loose) == 0;
}

uint flow(Spot high, Spot low, uint drop, bool diagonal) {
    uint holds = diagonal ? repose.y : repose.x;
    // Each takes a quarter, since three neighbours may be drawing on one cell.
    uint sliding = min(drop - min(drop, holds), high.cell.loose) / 4;
    // Without a least flow, a pile would creep for ever and never stop costing.
    return sliding > holds / 64 ? sliding : 0;
}

void main() {
    if (place_in_list() < closed_sides.length()) exchange(cells_across, phase, SLIDES, closed_sides[place_in_list()]);
}
