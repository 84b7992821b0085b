// `refresh.comp`'s output, and where it lies in the world.

layout(binding = 4) uniform sampler2D surface;
layout(binding = 7) uniform DrawnMap {
    ivec2 cells_across;
    vec2 corner_m;
    float cell_m;
    int stride;        // Cells from one vertex to the next.
    float unstepped_m; // Fall since the map last stepped.
    float limit_m;
} map;
