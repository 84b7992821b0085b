// The terrain's surface, and the snow on it, for the smooth look.
#include "snow/page_table.glsl"
#include "snow/skin.glsl"

// These are `refresh.comp`'s output: for the cells themselves, and for a world's coarse field beyond them.
layout(binding = 4) uniform sampler2D surface;
layout(binding = 5) uniform sampler2D far_surface;
layout(binding = 7) uniform DrawnTerrain {
    ivec2 cells_across;
    vec2 corner_m;
    vec2 far_size_m;
    vec2 fade_m;          // The cells give way to the coarse field between these distances from the eye.
    ivec2 samples_across;
    vec2 first_sample_m;  // The relief's first node is there too.
    vec2 sample_spacing_m;
    ivec2 nodes_across;
    vec2 node_spacing_m;
    uvec2 sun_bearing;
    vec2 first_vertex_m;
    vec2 last_corner_m;   // Nothing is drawn beyond this, nor before `first_corner_m`.
    vec3 soil_colour;
    float cell_m;
    vec3 rock_colour;
    float step_left;      // The share of the last step of weather that is not shown yet.
    vec2 first_corner_m;
    float finest_m;       // The distance between the nearest vertices.
    float eye_height_m;
    vec4 finest_reach_m;  // Its x is how far the finest level reaches. Each level after it reaches twice as far.
} land;

// Returns the index of the cell at a spot, or one in the null tile if it has none that is ready to be shown.
uint index_under(vec2 at) {
    ivec2 cell = ivec2(floor((at - land.corner_m) / land.cell_m));
    // The far border counts, though a float may put it a hair outside.
    bool is_inside = all(lessThanEqual(uvec2(cell), uvec2(land.cells_across)));
    return is_inside ? cell_index(min(cell, land.cells_across - 1), land.cells_across) : 0;
}

// Returns how much of the snow at a spot is drawn from the cells, and not from the coarse field.
float nearness(vec2 at, uint index, vec3 eye) {
    return float(is_resident(index)) * (1.0 - smoothstep(land.fade_m.x, land.fade_m.y, distance(at, eye.xz)));
}

vec4 map_at(sampler2D map, vec2 uv) {
    vec2 inset = 0.5 / vec2(textureSize(map, 0));
    return textureLod(map, clamp(uv, inset, 1.0 - inset), 0.0);
}

vec4 near_snow(vec2 at) {
    return map_at(surface, (at - land.corner_m) / (vec2(land.cells_across) * land.cell_m));
}

vec4 far_snow(vec2 at) {
    return map_at(far_surface, at / land.far_size_m);
}

// Returns the north-west corner of the nearest quad of a grid, and the shares of the way across it.
ivec2 quad_of(vec2 at, vec2 spacing_m, ivec2 across, out vec2 along) {
    vec2 located = clamp((at - land.first_sample_m) / spacing_m, vec2(0.0), vec2(across - 1));
    ivec2 corner = min(ivec2(located), across - 2);
    along = located - vec2(corner);
    return corner;
}
