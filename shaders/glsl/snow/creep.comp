#version 450
// Lying snow settles a little toward its neighbours with each step of weather.
#include "snow/exchange.glsl"

layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 phase;
    uint holds;   // The µm of drop that never move.
    uint yielding; // The share of the rest that does.
};

bool is_still(Cell a, Cell b, Cell c, Cell d) {
    return max(max(a.depth, b.depth), max(c.depth, d.depth)) - min(min(a.depth, b.depth), min(c.depth, d.depth)) <= holds;
}

uint flow(Spot high, Spot low, uint drop, bool diagonal) {
    // Bare ground stays bare, and a track is for new snow to fill.
    if (diagonal || low.cell.depth == 0) return 0;
    uint untrodden = low.cell.mass / max(high.cell.mass / max(high.cell.depth, 1), 1);
    uint excess = min(drop, high.cell.depth - min(high.cell.depth, max(low.cell.depth, untrodden)));
    return part_of(excess - min(excess, holds), yielding);
}

void main() {
    exchange(cells_across, phase, CREEPS, 0);
}
