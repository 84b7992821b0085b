// The displaced grid: one chunk for each instance. `snow/lattice.rs` has the same vertices.
#include "snow/drawn_map.glsl"
#include "snow/field.glsl"

layout(binding = 5) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 6) restrict readonly buffer Chunks { ivec2 chunks[]; };

struct GridVertex {
    vec3 position;
    vec2 map_uv;
    float fall_m;
};

GridVertex grid_vertex() {
    ivec2 vertex = chunks[gl_InstanceIndex] * CHUNK + ivec2(gl_VertexIndex % (CHUNK + 1), gl_VertexIndex / (CHUNK + 1));
    // The first row lies outside the field, so that the snow reaches the border's far edge.
    ivec2 cell = (vertex - 1) * map.stride, nearest = clamp(cell, ivec2(0), map.cells_across - 1);
    Ground ground = grounds[cell_index(nearest, map.cells_across)];
    float stored_m = texelFetch(surface, nearest, 0).x;
    float fall_m = has(ground, SHELTERED) ? 0.0 : clamp(map.limit_m - stored_m, 0.0, map.unstepped_m);

    vec2 centre = vec2(cell) + 0.5, across_m = map.corner_m + centre * map.cell_m;
    vec3 position = vec3(across_m.x, float(ground.height) * 1e-6 + stored_m + fall_m, across_m.y);
    return GridVertex(position, centre / vec2(map.cells_across), fall_m);
}
