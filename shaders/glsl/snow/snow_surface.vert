#version 450
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "snow/drawn_grid.glsl"

layout(location = 0) out Place place;
layout(location = 3) out vec2 map_uv;
layout(location = 4) out float fall_m;

void main() {
    GridVertex vertex = grid_vertex();
    place = place_at(vertex.position, vec3(0.0, 1.0, 0.0));
    map_uv = vertex.map_uv;
    fall_m = vertex.fall_m;
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(vertex.position, 1.0);
}
