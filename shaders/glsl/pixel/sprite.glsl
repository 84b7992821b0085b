// A sprite is a rectangle or a line of whole pixels. It is laid over the lit picture, and has no outline and no shadow.

// The list of the sprites that are shown follows an indirect draw of them, which has this many words.
SHARED uint DRAW_WORDS = 4;

// A rectangle that is round loses its corners.
const uint IS_LINE = 1, IS_ROUND = 2;

struct Sprite {
    ivec2 first;  // This counts from the picture's corner.
    ivec2 extent; // A rectangle's size, or the way to a line's other end.
    vec4 colour;  // Its alpha is the share of its pixels that are drawn.
    float height_m;
    uint shape;
};

uint pack_pixels(ivec2 pixels) {
    uvec2 bits = uvec2(clamp(pixels, -0x8000, 0x7fff)) & 0xffff;
    return bits.x | bits.y << 16;
}

ivec2 unpack_pixels(uint bits) {
    return ivec2(bits << 16, bits) >> 16;
}

// The shape takes the place of the height's last two bits.
uvec4 pack_sprite(Sprite sprite) {
    return uvec4(pack_pixels(sprite.first), pack_pixels(sprite.extent), packUnorm4x8(sprite.colour), floatBitsToUint(sprite.height_m) & ~3u | sprite.shape);
}

Sprite unpack_sprite(uvec4 packed) {
    return Sprite(unpack_pixels(packed.x), unpack_pixels(packed.y), unpackUnorm4x8(packed.z), uintBitsToFloat(packed.w), packed.w & 3);
}
