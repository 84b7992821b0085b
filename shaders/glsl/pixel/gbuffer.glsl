// What is seen at one pixel, before it is lit.
#ifndef PIXEL_GBUFFER
#define PIXEL_GBUFFER
#include "pixel/view.glsl"

const uint MATTE = 0, GLOWING = 1, SNOW = 2, ICE = 3, GLASS = 4, DAMP = 5, PUDDLE = 6, FROST = 7;
// Things that move have numbers from here on.
SHARED uint FIRST_MOVER = 512;

struct GBufferTexel {
    float height_m;
    vec3 normal;
    vec3 colour; // This is sRGB. Snow's red is its slush.
    uint kind;
    int tone;    // Steps along its ramp, from -2 to 1.
    uint thing;  // Outlines part things with different numbers.
};

float height_of(uvec4 packed) {
    return packed.x == 0 ? 0.0 : float(packed.x) / 256.0 - DEEPEST_M;
}

uint kind_of(uvec4 packed) {
    return packed.w & 15;
}

// Nothing that faces down is seen from above, so x and z say it all.
vec3 normal_of(uint packed) {
    vec2 level = unpackSnorm4x8(packed).xy;
    return vec3(level.x, sqrt(max(0.985 - dot(level, level), 0.0)), level.y);
}

vec3 colour_of(uint packed) {
    return vec3(uvec3(packed) >> uvec3(11, 5, 0) & uvec3(31, 63, 31)) / vec3(31.0, 63.0, 31.0);
}

uvec4 pack_texel(GBufferTexel seen) {
    uvec3 colour = uvec3(seen.colour * vec3(31.0, 63.0, 31.0) + 0.5);
    return uvec4(
        clamp((seen.height_m + DEEPEST_M) * 256.0 + 0.5, 1.0, 65535.0),
        packSnorm4x8(vec4(seen.normal.xz, 0.0, 0.0)),
        colour.r << 11 | colour.g << 5 | colour.b,
        seen.kind | uint(clamp(seen.tone, -2, 1)) << 4 & 48 | seen.thing << 6);
}

// Where nothing was drawn, it is black ground.
GBufferTexel unpack_texel(uvec4 packed) {
    return GBufferTexel(height_of(packed), normal_of(packed.y), colour_of(packed.z), kind_of(packed), bitfieldExtract(int(packed.w), 4, 2), packed.w >> 6);
}

#endif
