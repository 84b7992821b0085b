#version 450
#include "pixel/coverage.glsl"
#include "pixel/gbuffer.glsl"

layout(location = 0) in vec4 position_and_coverage;
layout(location = 1) in vec4 normal_and_slush;
layout(location = 2) in vec4 grain_at_frost_and_depth;
layout(location = 0) out uvec4 packed;

void main() {
    vec3 position = position_and_coverage.xyz, normal = normalize(normal_and_slush.xyz);
    vec2 grain_at = grain_at_frost_and_depth.xy;
    float slush = normal_and_slush.w, frost = grain_at_frost_and_depth.z;
    bool is_snow = is_under_snow(grain_at, position_and_coverage.w, slush);
    if (!is_snow && (frost < 0.02 || !is_frosted(grain_at, ivec2(floor(pixel_of(position))), frost))) discard;
    if (is_in_opening(position)) discard;
    float lift = clamp(lift_at_depth(grain_at_frost_and_depth.w) * 1.6, -2.0, 1.2);
    packed = pack_texel(is_snow ? snow_texel(position.y, normal, slush * 0.37, lift, 0) : GBufferTexel(position.y, normal, vec3(0.35), FROST, 0, 0));
}
