// The fragment stage of a game's own draw in the scene's pass. `docs/own-game.md` shows its use.
#include "render/surface_light.glsl"

layout(location = 12) in LitPoint scene_place;
layout(location = 15) in vec3 scene_normal;

vec3 world_position() {
    return scene_place.position.xyz;
}

vec3 world_normal() {
    return normalize(scene_normal);
}

// Returns the share of the key light that is not shadowed here.
float key_light_seen() {
    return float(unshaded(shadow_map, view.shadow_covered, scene_place.in_shadow_map, view.shadow_texel));
}

// Returns the linear light that falls here on a surface with this normal, from the key light, the lamps and the sky.
vec3 light_here(vec3 normal) {
    return vec3(light_on(scene_place, half3(normal), half(0.0), sky_seen(scene_place), half(0.0)));
}

// Returns the colour on the screen of the linear light that leaves here, after tone mapping and haze.
vec4 tone_mapped(vec3 light) {
    return on_screen(half3(light), scene_place);
}

// Returns the colour on the screen of a matt surface, as a model would have it.
vec4 shaded(vec3 albedo) {
    return tone_mapped(albedo * light_here(world_normal()));
}
