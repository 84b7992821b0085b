#version 450
// Each six vertices are one sprite.
#pragma raster(two_sided)
#include "pixel/sprite.glsl"
#include "pixel/view.glsl"

layout(binding = 2) restrict readonly buffer Sprites { uvec4 sprites[]; };
layout(binding = 3) restrict readonly buffer Shown { uint shown[]; };

layout(location = 0) flat out uvec4 packed;

// These hold the x and the y of the six corners, in a bit each.
const uvec2 CORNERS = uvec2(0x32, 0x2c);
// A float tells this many depths apart with room to spare.
const float MAX_SPRITES = float(1 << 21);

void main() {
    uint number = shown[DRAW_WORDS + gl_VertexIndex / 6];
    packed = sprites[number];
    Sprite sprite = unpack_sprite(packed);
    ivec2 corner = ivec2(CORNERS >> gl_VertexIndex % 6 & 1), offset = corner * sprite.extent;
    ivec2 across = abs(sprite.extent.x) >= abs(sprite.extent.y) ? ivec2(0, 1) : ivec2(1, 0);
    if (sprite.shape == IS_LINE) offset = corner.x * sprite.extent + corner.y * across;
    gl_Position = vec4(vec2(sprite.first + offset) / vec2(view.size) * 2.0 - 1.0, float(number) / MAX_SPRITES, 1.0);
}
