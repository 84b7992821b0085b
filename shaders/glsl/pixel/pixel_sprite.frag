#version 450
#include "pixel/gbuffer.glsl"
#include "pixel/sprite.glsl"

layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;

layout(location = 0) flat in uvec4 packed;
layout(location = 0) out vec4 colour;

// Returns a pixel's place in a 2×2 Bayer matrix.
int bayer(ivec2 pixel) {
    return ((pixel.x ^ pixel.y) & 1) * 2 + (pixel.y & 1);
}

void main() {
    Sprite sprite = unpack_sprite(packed);
    ivec2 at = ivec2(gl_FragCoord.xy), pixel = view.corner + at;
    float share = sprite.colour.a, in_radii = length(vec2((at - sprite.first) * 2 + 1 - sprite.extent)) / float(sprite.extent.x);
    if (sprite.shape == IS_ROUND) share *= min(2.0 - 2.0 * in_radii, 1.0);
    float threshold = float(bayer(pixel) * 4 + bayer(pixel >> 1)) + 0.5;
    if (share * 16.0 <= threshold || height_of(imageLoad(gbuffer, at)) > sprite.height_m) discard;
    colour = vec4(sprite.colour.rgb, 1.0);
}
