#version 450
// One patch of terrain for each instance. Toward the end of its level's reach, its odd vertices slide onto its even
// ones. So it has become the next level before it meets that, and nothing cracks or pops.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "terrain/slope.glsl"
#include "terrain/surface.glsl"

// Each is a patch's x and z among those of its level, and that level.
layout(binding = 6) restrict readonly buffer Patches { ivec4 patches[]; };
layout(binding = 9) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 13) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 15) restrict readonly buffer Skins { Skin skins[]; };

layout(location = 0) out LitPoint place;
// These are the sine of the horizon toward the key light, the depth that is not shown yet, the rut, and how much was thrown.
layout(location = 3) out vec4 state;
// Its z is 1 where the vertices are so much closer than the nodes that a fragment need not find its own slope.
layout(location = 4) out vec3 slope_if_fine;

// A level morphs between these shares of its reach. `render/snow/patches.rs` says why no earlier.
const vec2 MORPH = vec2(0.7, 0.98);
const float CHURNED_M = 0.02;
// Beyond the terrain's border, the land is half lost in haze with each such distance.
const float SURROUNDINGS_HALVING_M = 900.0;

float horizon_at(vec2 at) {
    vec2 along;
    ivec2 corner = quad_of(at, land.node_spacing_m, land.nodes_across, along);
    uint north = corner.y * land.nodes_across.x + corner.x, south = north + land.nodes_across.x;
    vec2 west = vec2(horizon_of(north, land.sun_bearing), horizon_of(south, land.sun_bearing));
    vec2 rows = mix(west, vec2(horizon_of(north + 1, land.sun_bearing), horizon_of(south + 1, land.sun_bearing)), along.x);
    return mix(rows.x, rows.y, along.y) / ONE;
}

void main() {
    ivec4 which = patches[gl_InstanceIndex];
    ivec2 vertex = which.xy * MESHLET + ivec2(gl_VertexIndex % (MESHLET + 1), gl_VertexIndex / (MESHLET + 1));
    float scale = float(1 << which.z);
    vec2 away = abs(land.first_vertex_m + vec2(vertex) * scale * land.finest_m - view.eye.xz);
    float reach = max(max(away.x, away.y), land.eye_height_m) / (land.finest_reach_m.x * scale);
    vec2 morphed = vec2(vertex) - vec2(vertex & 1) * clamp((reach - MORPH.x) / (MORPH.y - MORPH.x), 0.0, 1.0);
    vec2 at = clamp(land.first_vertex_m + morphed * scale * land.finest_m, land.first_corner_m, land.last_corner_m);

    // Most vertices lie far beyond the cells, and need read none.
    uint index = distance(at, view.eye.xz) < land.fade_m.y ? index_under(at) : 0;
    float near = nearness(at, index, view.eye), near_m = 0.0;
    vec3 marks = vec3(0.0);
    if (near > 0.0) {
        Cell cell = cells[index];
        Skin skin = skins[index];
        float unshown_m = float(cell.change) * 1e-6 * land.step_left;
        near_m = float(grounds[index].height) * 1e-6 + max(near_snow(at).x - unshown_m, 0.0);
        marks = vec3(unshown_m, float(skin.rut) * 1e-6, min(float(max(cell.loose, thrown_um(skin))) * 1e-6 / CHURNED_M, 1.0));
    }
    float ground_m = terrain_m(at - land.first_sample_m, land.sample_spacing_m, land.samples_across);
    vec3 position = vec3(at.x, ground_m + mix(far_snow(at).x, near_m, near), at.y);

    place = place_at(position, vec3(0.0, 1.0, 0.0));
    vec2 last_sample_m = land.first_sample_m + vec2(land.samples_across - 1) * land.sample_spacing_m;
    float beyond_m = min(distance(at, clamp(at, land.first_sample_m, last_sample_m)), distance(at, view.eye.xz));
    place.position.w = 1.0 - (1.0 - place.position.w) * exp2(-beyond_m / SURROUNDINGS_HALVING_M);
    state = vec4(horizon_at(at), marks * near);
    bool is_fine = scale * land.finest_m * 4.0 <= min(land.node_spacing_m.x, land.node_spacing_m.y);
    slope_if_fine = is_fine ? vec3(slope_at(at), 1.0) : vec3(0.0);
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(position, 1.0);
}
