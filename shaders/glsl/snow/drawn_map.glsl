// `refresh.comp`'s output, and where it lies in the world.
#include "snow/page_table.glsl"
#include "snow/skin.glsl"

layout(binding = 4) uniform sampler2D surface;
layout(binding = 7) uniform DrawnMap {
    ivec2 cells_across;
    vec2 corner_m;
    float cell_m;
    int stride;      // The number of cells from one vertex to the next.
    float step_left; // The share of the last step of weather that is not shown yet.
    uint fine_prints;
} map;
layout(binding = 8) restrict readonly buffer Skins { Skin skins[]; };
