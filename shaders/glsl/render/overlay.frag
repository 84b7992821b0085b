#version 450

SHARED uint CARD_WIDTH = 400;
SHARED uint CARD_HEIGHT = 250;

// This is a buffer, since it can be rewritten in place, which keeps the overlay out of its own count of allocations.
layout(binding = 0) restrict readonly buffer Pixels { uint pixels[]; };
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    uvec2 at = min(uvec2(uv * vec2(CARD_WIDTH, CARD_HEIGHT)), uvec2(CARD_WIDTH, CARD_HEIGHT) - 1);
    vec4 pixel = unpackUnorm4x8(pixels[at.y * CARD_WIDTH + at.x]);
    colour = vec4(pixel.rgb * pixel.rgb, 1.0) * pixel.a;
}
