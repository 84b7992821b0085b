#version 450
// Softens edges inside round shapes, by about a 3×3 binomial kernel over the four phases.
#include "snow/exchange.glsl"
#include "snow/edit.glsl"

layout(binding = 3) restrict readonly buffer Blurs { Edit blurs[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 origin; // This is as in `carve.comp`.
    ivec2 phase;
};

uint strength_at(ivec2 cell) {
    uint strength = 0;
    for (int index = 0; index < blurs.length(); index++) {
        ivec2 offset = origin + cell - blurs[index].first;
        if (reaches(blurs[index], offset)) strength = max(strength, plateau(distance_out(blurs[index], offset), ONE * 3 / 4));
    }
    return strength;
}

bool is_still(Cell a, Cell b, Cell c, Cell d) {
    return a.depth == b.depth && a.depth == c.depth && a.depth == d.depth;
}

uint flow(Spot high, Spot low, uint drop, bool diagonal) {
    // A step in the ground is not an edge in the snow.
    uint edge = min(drop, high.cell.depth - min(high.cell.depth, low.cell.depth));
    return edge == 0 ? 0 : part_of(edge / (diagonal ? 16 : 10), min(strength_at(high.at), strength_at(low.at)));
}

void main() {
    exchange(cells_across, phase, BLURS, 0);
}
