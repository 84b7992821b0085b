// The vertex stage of a game's own draw in the scene's pass. `docs/own-game.md` shows its use.
#extension GL_EXT_multiview : require
#include "render/view.glsl"

// The locations below these are the game's.
layout(location = 12) out LitPoint scene_place;
layout(location = 15) out vec3 scene_normal;

// Puts the vertex at a position in the world, for the camera or for a shadow map.
void place_vertex(vec3 position, vec3 normal) {
    scene_normal = normal;
    scene_place = place_at(position, normal);
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(position, 1.0);
}
