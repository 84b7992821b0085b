// The snow's top and the ground in each of the window's cells, in µm. Each patch reads a score of them, which would
// take several times as long through the page table.
#include "pixel/window.glsl"
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"

// A cell that a solid stands on has this ground, which is level with no other.
const int NO_GROUND = 1 << 30;

layout(binding = 1) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 2) restrict readonly buffer Grounds { Ground grounds[]; };

// A cell is compared with those this far off, to tell a crest from a hollow.
const int SURROUNDING_CELLS = 4;
// The way to the sun is searched for this many cells, and each probe is this much further than the last.
SHARED int SNOW_SHADOW_CELLS = 48;
const float PROBE_GROWTH = 0.25;
// The snow's shadows are drawn as if the sun were lower by this factor.
const float SUN_LOWERING = 0.62;

struct SunRay {
    vec2 way;
    float rise_m; // This is for each cell along it.
};

SunRay sun_ray() {
    float level = max(length(view.to_sun.xz), 0.01);
    return SunRay(view.to_sun.xz / level, view.to_sun.y / level * SUN_LOWERING * view.cell_m);
}

float next_probe(float cells) {
    return cells + ceil(cells * PROBE_GROWTH);
}
