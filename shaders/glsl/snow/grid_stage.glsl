// The vertex stage that the field's snow and its film share.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "snow/drawn_grid.glsl"

layout(location = 0) out LitPoint place;
layout(location = 3) out vec4 map_uv_and_depths; // z is added to the depth for its coverage, and w is the rut.
// For the film, this is water in mm, frost and slush. For the snow, it is how sunken, thrown, slushy and packed that is.
layout(location = 4) out vec4 coat;

// A spot is wholly sunken if the snow this far around it stands this much higher.
const float AROUND_M = 0.11, SUNKEN_M = 0.055;
// Snow looks thrown once this much of it is, and looks packed from the first density to the second.
const float CHURNED_M = 0.02;
const vec2 PACKED = vec2(150.0, 300.0);

// Returns up to 1 in a hollow, and down to -1 on a lip or a ridge.
float sunken(GridVertex vertex) {
    vec2 reach = AROUND_M / map.cell_m / vec2(map.cells_across);
    vec2 first = 0.5 / vec2(map.cells_across);
    const vec2 WAYS[6] = vec2[](vec2(1.5, 0.0), vec2(-0.75, 1.3), vec2(-0.75, -1.3), vec2(-0.7, 0.0), vec2(0.35, -0.6), vec2(0.35, 0.6));
    float sum_m = 0.0;
    for (int way = 0; way < 6; way++) sum_m += textureLod(surface, clamp(vertex.map_uv + WAYS[way] * reach, first, 1.0 - first), 0.0).x;
    return clamp((sum_m / 6.0 - textureLod(surface, vertex.map_uv, 0.0).x) / SUNKEN_M, -1.0, 1.0);
}

#if MAY_BE_EMPTY
// What a cell has for this layer to draw.
const uint NO_SNOW = 0, SOMETHING = 1, HIDING_SNOW = 2;
// A map whose normals lean less than this does not draw the foot of a wall.
const float GENTLE_TILT = 0.4;

uint content_of(ivec2 cell) {
    uint index = cell_index(cell, map.cells_across);
    if (!is_resident(index)) return SOMETHING;
    vec3 drawn = texelFetch(surface, cell, 0).xyz;
    float depth_m = drawn_depth_m(drawn.x, cells[index], map.step_left);
#ifdef FILM
    if (depth_m * 1e6 >= HIDING_UM) return HIDING_SNOW;
    Film film = film_of(skins[index]);
    return drawn.x + depth_m == 0.0 && film.water + film.frost == 0 ? NO_SNOW : SOMETHING;
#else
    return drawn.x + depth_m == 0.0 && length(drawn.yz) < GENTLE_TILT ? NO_SNOW : SOMETHING;
#endif
}

// Returns whether every triangle that meets at a vertex would discard all its fragments.
bool is_amid_nothing(ivec2 cell) {
    uint content = content_of(cell);
    if (content == SOMETHING || map.stride > 1) return false;
    for (int around = 0; around < 9; around++) {
        if (content_of(clamp(cell + ivec2(around % 3, around / 3) - 1, ivec2(0), map.cells_across - 1)) != content) return false;
    }
    return true;
}
#endif

void main() {
    GridVertex vertex = grid_vertex();
    vertex.position.y += LIFT_M;
    Skin skin = skins[vertex.index];
    Film film = film_of(skin);
    place = place_at(vertex.position, vec3(0.0, 1.0, 0.0));
    float rut_m = float(skin.rut) * 1e-6;
    map_uv_and_depths = vec4(vertex.map_uv, vertex.coverage_m, rut_m);
#ifdef FILM
    coat = vec4(float(film.water) * 1e-3, vec2(film.frost, film.slush) / FULL, 0.0);
#else
    Cell cell = cells[vertex.index];
    float packing = smoothstep(PACKED.x, PACKED.y, float(cell.mass) / float(max(cell.depth, 1)));
    coat = vec4(sunken(vertex), min(float(max(cell.loose, thrown_um(skin))) * 1e-6 / CHURNED_M, 1.0), float(film.slush) / FULL, packing);
#endif
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(vertex.position, 1.0);
#if MAY_BE_EMPTY
    // Beyond the far plane its triangles are clipped, and cost no fill. They keep their place on the screen.
    if (is_amid_nothing(vertex.cell)) gl_Position.z = abs(gl_Position.w) * -64.0;
#endif
}
