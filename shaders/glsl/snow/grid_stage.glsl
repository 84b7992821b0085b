// The vertex stage that the field's snow and its film share.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "snow/drawn_grid.glsl"

layout(location = 0) out LitPoint place;
layout(location = 3) out vec4 map_uv_and_depths; // z is added to the depth for its coverage, and w is the rut.
layout(location = 4) out vec3 coat;

void main() {
    GridVertex vertex = grid_vertex();
    vertex.position.y += LIFT_M;
    Skin skin = skins[vertex.index];
    Film film = film_of(skin);
    place = place_at(vertex.position, vec3(0.0, 1.0, 0.0));
    float rut_m = float(skin.rut) * 1e-6;
    map_uv_and_depths = vec4(vertex.map_uv, vertex.coverage_m, rut_m);
    coat = vec3(float(film.water) * 1e-3, vec2(film.frost, film.slush) / FULL);
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(vertex.position, 1.0);
}
