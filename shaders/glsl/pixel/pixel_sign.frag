#version 450
#include "pixel/gbuffer.glsl"

layout(location = 0) in vec2 in_letter;
layout(location = 1) in vec3 position;
layout(location = 2) flat in uvec2 glyph_and_dot;
layout(location = 0) out uvec4 packed;

const vec3 SHADOW = vec3(0.1, 0.08, 0.14);

bool is_ink(vec2 pixel) {
    ivec2 dot_at = ivec2(floor(pixel / float(glyph_and_dot.y)));
    return all(lessThan(uvec2(dot_at), uvec2(3, 5))) && (glyph_and_dot.x >> (14 - dot_at.y * 3 - dot_at.x) & 1) != 0;
}

void main() {
    bool is_inked = is_ink(in_letter), is_shadow = is_ink(in_letter - vec2(0.0, 1.0)) || is_ink(in_letter - vec2(1.0, 0.0));
    if (!(is_inked || is_shadow) || is_in_opening(position)) discard;
    packed = pack_texel(GBufferTexel(position.y, -view.ahead, is_inked ? colour_of(glyph_and_dot.x >> 16) : SHADOW, GLOWING, 0, 0));
}
