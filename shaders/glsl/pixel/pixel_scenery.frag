#version 450
#include "pixel/finishes.glsl"
#include "pixel/gbuffer.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in uvec2 colour_and_traits;
layout(location = 0) out uvec4 packed;

void main() {
    uint traits = colour_and_traits.y, finish = traits & 7;
    if (finish == COAT || is_in_opening(position)) discard;
    vec3 colour = colour_of(finish == DYED || finish == TRIMMED ? 0 : colour_and_traits.x);
    GBufferTexel seen = GBufferTexel(position.y, normalize(normal), colour, (traits & GLOWS) != 0 ? GLOWING : MATTE, 0, traits >> 6);
    seen.tone = tone_of(finish, position, seen.normal);
    if ((finish == PANE || finish == WINDSCREEN) && (seen.kind != GLOWING || view.lights_on == 0.0)) {
        seen.colour = DARK_GLASS;
        seen.kind = GLASS;
    }
    packed = pack_texel(seen);
}
