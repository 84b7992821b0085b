// What is seen at one pixel, before it is lit.
#ifndef PIXEL_GBUFFER
#define PIXEL_GBUFFER
#include "pixel/view.glsl"

const uint MATTE = 0, GLOWING = 1, SNOW = 2, ICE = 3, GLASS = 4, DAMP = 5, PUDDLE = 6, FROST = 7;
// This bit lies beside the kind, in a texel that the snow itself shades from the sun.
const uint IN_SNOW_SHADOW = 8;
// In the layer of moving things, the same bit marks a texel that shows through scenery.
const uint SHOWS_THROUGH = 8;
// Things that move have numbers from here on. The snow on the ground has the one before.
SHARED uint FIRST_MOVER = 512;
const uint FIELD_THING = FIRST_MOVER - 1;

// Faces are told apart by their normal's y.
const float FLOOR_NORMAL_Y = 0.8, ROOF_NORMAL_Y = 0.6, STEEP_NORMAL_Y = 0.45, WALL_NORMAL_Y = 0.3;

struct GBufferTexel {
    float height_m;
    vec3 normal;
    vec3 colour; // This is sRGB, except in snow: see `snow_texel`.
    uint kind;
    int tone;    // Steps along its ramp, from -2 to 1.
    uint thing;  // Outlines part things with different numbers.
};

// Snow's colour holds its slush, its value in the overlay, and how many half steps lighter its height makes it.
const float MAX_LIFT = 2.5;

GBufferTexel snow_texel(float height_m, vec3 normal, float slush, float lift, uint thing) {
    return GBufferTexel(height_m, normal, vec3(slush, 0.0, clamp(lift / MAX_LIFT, -1.0, 1.0) * (15.0 / 31.0) + 15.0 / 31.0), SNOW, 0, thing);
}

float lift_of(GBufferTexel snow) {
    return (snow.colour.b * (31.0 / 15.0) - 1.0) * MAX_LIFT;
}

// Returns the lift of snow that is this deep. Drifts are lighter than open ground, and scoured snow is darker.
float lift_at_depth(float depth_m) {
    return (depth_m - view.open_depth_m) / (view.open_depth_m + 0.12) * 3.0;
}

float height_of(uvec4 packed) {
    return packed.x == 0 ? 0.0 : float(packed.x) / 256.0 - DEEPEST_M;
}

uint kind_of(uvec4 packed) {
    return packed.w & 7;
}

uint thing_of(uvec4 packed) {
    return packed.w >> 6;
}

// Nothing that faces down is seen from above, so x and z say it all.
vec3 normal_of(uint packed) {
    vec2 level = unpackSnorm4x8(packed).xy;
    return vec3(level.x, sqrt(max(0.985 - dot(level, level), 0.0)), level.y);
}

vec3 colour_of(uint packed) {
    return vec3(uvec3(packed) >> uvec3(11, 5, 0) & uvec3(31, 63, 31)) * (1.0 / vec3(31.0, 63.0, 31.0));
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
    return GBufferTexel(height_of(packed), normal_of(packed.y), colour_of(packed.z), kind_of(packed), bitfieldExtract(int(packed.w), 4, 2), thing_of(packed));
}

#endif
