#version 450
// Finds each lamp's horizon, from a field's snow and the things that stand in it. A group is one lamp.
#include "pixel/horizon.glsl"
#include "snow/page_table.glsl"

layout(local_size_x = 64) in;
layout(binding = 1) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 2) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 3) restrict readonly buffer Covers { Span covers[]; };
layout(binding = 4) restrict writeonly buffer Horizons { float horizons[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
};

// What is this near to a lamp is its own wall or housing.
const float HOUSING_M = 0.35;
// A thing with less air than this under it, such as a car, shades as if it stood on the ground.
const int LOW_GAP_UM = 700000;

// A lamp that has a shadow map needs only the snow.
float top_m(vec2 spot, bool with_solids) {
    ivec2 cell = ivec2(floor(spot / view.cell_m)) - first_cell;
    if (any(greaterThanEqual(uvec2(cell), uvec2(cells_across)))) return 0.0;
    uint index = cell_index(cell, cells_across);
    Ground ground = grounds[index];
    int top = ground.height + int(cells[index].depth);
    if (with_solids && has(ground, SHELTERED) && gap_of(covers[index]).y < ground.height + LOW_GAP_UM) top = max(top, covers[index].top);
    return float(top) * 1e-6;
}

void main() {
    PixelLamp lamp = lamp_at(gl_WorkGroupID.x);
    if (lamp.horizon < 0) return;
    int ray = int(gl_LocalInvocationIndex);
    float bearing = lamp.fan.x + lamp.fan.y * (float(ray) / float(HORIZON_RAYS - 1) * 2.0 - 1.0), steepest = -100.0;
    vec2 way = vec2(cos(bearing), sin(bearing));
    for (int ring = 0; ring < HORIZON_RINGS; ring++) {
        for (float part = 0.5; part <= 1.0; part += 0.5) {
            float distance_m = (float(ring) + part) * lamp.reach_m / HORIZON_RINGS;
            float rise_m = top_m(lamp.position.xz + way * distance_m, lamp.slot < 0) - lamp.position.y;
            if (distance_m > HOUSING_M) steepest = max(steepest, rise_m / distance_m);
        }
        horizons[horizon_index(lamp, ray, ring)] = steepest;
    }
}
