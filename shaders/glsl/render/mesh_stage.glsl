// The vertex stage of lit models.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "render/mesh.glsl"

layout(location = 0) out LitPoint place;
layout(location = 3) out vec3 world_normal;
layout(location = 4) out vec4 paint;
layout(location = 5) out vec3 uv_alpha;

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    vec2 glow_alpha = unpackHalf2x16(vertex.glow_alpha);
    float glow = glow_alpha.x;
    mat4 placed = world_from_model[gl_InstanceIndex];
    vec4 position = placed * vec4(vertex.position, 1.0);
    world_normal = normalize(mat3(placed) * vertex.normal);
    place = place_at(position.xyz, world_normal);
    // What glows shines through the haze, as far lamps and stars do.
    place.position.w /= 1.0 + glow * glow * 0.3;
    paint = vec4(vertex.colour, glow);
    uv_alpha = vec3(vertex.u, vertex.v, glow_alpha.y);
    gl_Position = view.clip_from_world[gl_ViewIndex] * position;
}
