#version 450
#include "pixel/gbuffer.glsl"

layout(location = 0) in vec2 from_root;
layout(location = 1) flat in vec4 root_and_length;
layout(location = 2) flat in float drip_row;
layout(location = 0) out uvec4 packed;

void main() {
    vec2 at = floor(from_root);
    float left = root_and_length.w - at.y;
    // It widens from one pixel at the point to three, for a long one, at the root.
    float width = left > 9.0 ? 3.0 : left > root_and_length.w * 0.55 && root_and_length.w > 3.0 ? 2.0 : 1.0;
    bool in_spike = left > 0.0 && (at.x == 1.0 || (at.x == 2.0 && width > 1.0) || width > 2.0);
    vec3 position = root_and_length.xyz - vec3(0.0, at.y / (COSINE * view.pixels_per_m), 0.0);
    if (!(in_spike || at == vec2(1.0, drip_row)) || is_in_opening(position)) discard;
    packed = pack_texel(GBufferTexel(position.y, -view.ahead, vec3(0.0), ICE, left <= 1.0 ? 1 : -int(at.x == 2.0), 0));
}
