#version 450
// A model that is made of snow. Its grain is fixed to it, so it does not swim as the model moves.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "render/mesh.glsl"

layout(location = 0) out LitPoint place;
layout(location = 3) out vec4 normal_and_thinness;
layout(location = 4) out vec2 grain_at;

// A lump is no longer translucent once it is this large.
const float OPAQUE_M = 0.2;

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    mat4 placed = world_from_model[gl_InstanceIndex];
    vec4 position = placed * vec4(vertex.position, 1.0);
    vec3 scale = vec3(length(placed[0].xyz), length(placed[1].xyz), length(placed[2].xyz));
    vec3 normal = normalize(mat3(placed) * (vertex.normal / (scale * scale))), local = vertex.position * scale;
    place = place_at(position.xyz, normal);
    normal_and_thinness = vec4(normal, mix(1.0, 0.35, min(scale.y / OPAQUE_M, 1.0)));
    grain_at = local.xz + local.y * vec2(0.83, 0.57);
    gl_Position = view.clip_from_world[gl_ViewIndex] * position;
}
