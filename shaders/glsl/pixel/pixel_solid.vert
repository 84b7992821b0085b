#version 450
#include "pixel/gbuffer.glsl"
#include "pixel/mesh.glsl"
#include "pixel/traits.glsl"

struct PixelCopy {
    vec3 position;
    float scale;
    vec4 turn;  // Its orientation, as a quaternion.
    uvec2 glass; // As halves: frost, how far the wipers have cleared, the defroster's reach, and the wipers' stroke.
    uint dyes;
    uint thing;
    float coat_m;
    uint traits;
    uvec2 unused;
};

layout(binding = 6) restrict readonly buffer Copies { PixelCopy copies[]; };
layout(push_constant) uniform Push {
    mat4 clip_from_world;
    uint first_copy;
};

layout(location = 0) out vec3 position;
layout(location = 1) out vec4 model_spot_and_uv;
layout(location = 2) flat out uvec4 look; // Colour and finish, the thing and the copy's traits, and its glass.
layout(location = 3) out vec4 normal_and_coat;

vec3 turned(vec4 turn, vec3 way) {
    return way + 2.0 * cross(turn.xyz, cross(turn.xyz, way) + turn.w * way);
}

void main() {
    PixelVertex vertex = vertices[gl_VertexIndex];
    PixelCopy copy = copies[first_copy + gl_InstanceIndex];
    vec3 in_model = position_of(vertex), normal = normal_of(vertex.look);
    uint finish = vertex.traits & 7, colour = vertex.look >> 16;
    if (finish == DYED || finish == TRIMMED) colour = finish == DYED ? copy.dyes & 0xffff : copy.dyes >> 16;
    if (finish == COAT && (normal.y > 0.95 || (vertex.traits & 32) != 0)) in_model.y += copy.coat_m * 0.7;

    position = copy.position + turned(copy.turn, in_model * copy.scale);
    model_spot_and_uv = vec4(in_model.xz + float(copy.thing), vertex.traits >> 4 & 1, vertex.traits >> 5 & 1);
    look = uvec4(colour | (vertex.traits & 15) << 16, copy.thing | copy.traits << 16, copy.glass);
    normal_and_coat = vec4(turned(copy.turn, normal), copy.coat_m);
    gl_Position = clip_from_world * vec4(position, 1.0);
    if ((copy.traits & GHOST) != 0) gl_Position.z += 0.5;
}
