// The terrain's slope, between the nodes of its relief.
#include "terrain/heights.glsl"
#include "terrain/relief.glsl"

vec2 slope_at(vec2 at) {
    vec2 along;
    ivec2 corner = quad_of(at, land.node_spacing_m, land.nodes_across, along);
    uint north = corner.y * land.nodes_across.x + corner.x, south = north + land.nodes_across.x;
    vec4 rows = mix(vec4(slope_of(north), slope_of(south)), vec4(slope_of(north + 1), slope_of(south + 1)), along.x);
    return mix(rows.xy, rows.zw, along.y) / SLOPE_ONE;
}
