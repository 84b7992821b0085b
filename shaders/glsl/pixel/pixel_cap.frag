#version 450
#include "pixel/coverage.glsl"
#include "pixel/gbuffer.glsl"

layout(location = 0) in vec4 position_and_coverage;
layout(location = 1) in vec4 normal_and_slush;
layout(location = 2) in vec3 grain_at_and_frost;
layout(location = 0) out uvec4 packed;

void main() {
    vec3 position = position_and_coverage.xyz, normal = normalize(normal_and_slush.xyz);
    float slush = normal_and_slush.w, frost = grain_at_and_frost.z;
    bool is_snow = is_under_snow(grain_at_and_frost.xy, position_and_coverage.w, slush);
    if (!is_snow && (frost < 0.02 || !is_frosted(grain_at_and_frost.xy, ivec2(floor(pixel_of(position))), frost))) discard;
    if (is_in_opening(position)) discard;
    // Broad, calm drifts keep a roof from looking blank.
    vec2 swell = (noise_at(position.xz, 0.12).yz - 0.5) * (0.8 * step(0.9, normal.y));
    normal = normalize(normal + vec3(swell.x, 0.0, swell.y));
    packed = pack_texel(GBufferTexel(position.y, normal, is_snow ? vec3(slush * 0.37, 0.0, 0.0) : vec3(0.35), is_snow ? SNOW : FROST, 0, 0));
}
