// What both stages of the drawn snow share.
#include "precision.glsl"
#include "render/view.glsl"

layout(binding = 4) uniform sampler2D surface;
layout(push_constant) uniform Push {
    ivec2 cells_across;
    vec2 origin_m;
    float cell_m;
    int stride;        // Cells from one vertex to the next.
    float unstepped_m; // Fall since the map last stepped.
    float limit_m;
};
