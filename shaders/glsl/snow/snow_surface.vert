#version 450
// One chunk of the displaced grid for each instance. `snow/lattice.rs` has the same vertices.
#extension GL_EXT_multiview : require
#include "snow/snow_surface.glsl"
#include "snow/field.glsl"

layout(binding = 5) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 6) restrict readonly buffer Chunks { ivec2 chunks[]; };

layout(location = 0) out Place place;
layout(location = 3) out vec2 map_uv;
layout(location = 4) out float fall_m;

void main() {
    ivec2 vertex = chunks[gl_InstanceIndex] * CHUNK + ivec2(gl_VertexIndex % (CHUNK + 1), gl_VertexIndex / (CHUNK + 1));
    // The first row lies outside the field, so that the snow reaches the border's far edge.
    ivec2 cell = (vertex - 1) * stride, nearest = clamp(cell, ivec2(0), cells_across - 1);
    Ground ground = grounds[cell_index(nearest, cells_across)];
    float stored_m = texelFetch(surface, nearest, 0).x;
    fall_m = has(ground, SHELTERED) ? 0.0 : clamp(limit_m - stored_m, 0.0, unstepped_m);

    vec2 centre = vec2(cell) + 0.5, across_m = origin_m + centre * cell_m;
    vec3 position = vec3(across_m.x, float(ground.height) * 1e-6 + stored_m + fall_m, across_m.y);
    map_uv = centre / vec2(cells_across);
    place = place_at(position, vec3(0.0, 1.0, 0.0));
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(position, 1.0);
}
