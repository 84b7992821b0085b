// The displaced grid: one meshlet for each instance. `snow/grid/mesh.rs` has the same vertices.
#include "snow/drawn_map.glsl"

layout(binding = 5) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 6) restrict readonly buffer Meshlets { ivec2 meshlets[]; };
layout(binding = 9) restrict readonly buffer Cells { Cell cells[]; };

// Where all the snow is deeper than this, it hides the ground and whatever is on that.
SHARED uint HIDING_UM = 110000;
// Snow is this thick at a brink, so that it does not flicker with the ground.
const float BRINK_M = 0.008;

struct GridVertex {
    vec3 position;
    vec2 map_uv;
    ivec2 cell;
    uint index;
    float depth_m;
    float coverage_m; // This is added to the stored depth, to judge the coverage.
};

float depth_m_at(ivec2 cell, uint index) {
    return is_resident(index) ? drawn_depth_m(texelFetch(surface, cell, 0).x, cells[index], map.step_left) : 0.0;
}

GridVertex grid_vertex() {
    ivec2 vertex = meshlets[gl_InstanceIndex] * MESHLET + ivec2(gl_VertexIndex % (MESHLET + 1), gl_VertexIndex / (MESHLET + 1));
    // The first row lies outside the field, and is drawn on its border, so that the snow reaches that.
    ivec2 cell = (vertex - 1) * map.stride, nearest = clamp(cell, ivec2(0), map.cells_across - 1);
    uint index = cell_index(nearest, map.cells_across);
    Ground ground = grounds[index];
    float depth_m = depth_m_at(nearest, index), height_m = float(ground.height) * 1e-6 + depth_m;
    float coverage_m = float(cells[index].change) * -1e-6 * map.step_left;

    // At a step, the vertices on both sides move to just inside its face, which hides the sheet
    // between them. The upper one comes down to its own ground, or to the snow below if that is higher.
    int snap = int(ground.traits);
    vec2 shift = vec2(bitfieldExtract(snap, SNAP_EAST_BIT, 8), bitfieldExtract(snap, SNAP_SOUTH_BIT, 8)) / SNAP_STEPS;
    ivec2 down = ivec2(bitfieldExtract(snap, DOWN_EAST_BIT, 2), bitfieldExtract(snap, DOWN_SOUTH_BIT, 2));
    if (down != ivec2(0)) {
        ivec2 below = clamp(nearest + down * map.stride, ivec2(0), map.cells_across - 1);
        uint other = cell_index(below, map.cells_across);
        height_m = max(min(height_m, float(ground.height) * 1e-6 + BRINK_M), float(grounds[other].height) * 1e-6 + depth_m_at(below, other));
        // It is thinner here for being rounded, and not for being patchy.
        coverage_m += depth_m * 0.4;
    }

    vec2 whole = vec2(map.cells_across), centre = clamp(vec2(cell) + 0.5, vec2(0.0), whole);
    vec2 across_m = map.corner_m + clamp(vec2(cell) + 0.5 + shift * map.stride, vec2(0.0), whole) * map.cell_m;
    return GridVertex(vec3(across_m.x, height_m, across_m.y), centre / whole, nearest, index, depth_m, coverage_m);
}
