// The vertex stage of lit models.
#extension GL_EXT_multiview : require
#include "render/view.glsl"
#include "render/mesh.glsl"

layout(location = 0) out Place place;
layout(location = 3) out vec3 world_normal;
layout(location = 4) out vec4 paint;
layout(location = 5) out vec2 uv;

void main() {
    MeshVertex vertex = vertices[gl_VertexIndex];
    mat4 placed = world_from_model[gl_InstanceIndex];
    vec4 position = placed * vec4(vertex.position, 1.0);
    world_normal = normalize(mat3(placed) * vertex.normal);
    place = place_at(position.xyz, world_normal);
    // What glows shines through the haze, as far lamps and stars do.
    place.position.w /= 1.0 + vertex.glow * vertex.glow * 0.3;
    paint = vec4(vertex.colour, vertex.glow);
    uv = vec2(vertex.u, vertex.v);
    gl_Position = view.clip_from_world[gl_ViewIndex] * position;
}
