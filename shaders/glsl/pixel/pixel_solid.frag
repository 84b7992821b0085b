#version 450
#include "pixel/coverage.glsl"
#include "pixel/finishes.glsl"
#include "pixel/gbuffer.glsl"

const vec3 WIPER = vec3(0.05);
// Paintwork takes this share of the frost on the glass.
const float METAL_FROST = 0.55;

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 model_spot_and_uv;
layout(location = 2) flat in uvec4 packed_look;
layout(location = 3) in vec4 normal_and_coat;
layout(location = 0) out uvec4 packed;

// Two wipers, which park lying to the left and sweep toward the driver's pillar on the right.
void windscreen(inout GBufferTexel seen, vec4 glass) {
    const float REACH = 0.95, LEAST = 0.1, WIDEST = 1.95;
    vec2 at = model_spot_and_uv.zw * vec2(2.2, 1.0);
    bool swept = false, on_blade = false;
    for (float pivot = 0.85; pivot < 2.0; pivot += 0.85) {
        vec2 arm = vec2(pivot - at.x, at.y + 0.08);
        float angle = atan(arm.y, arm.x), reach = length(arm);
        swept = swept || (reach < REACH && reach > 0.15 && angle < WIDEST && angle < mix(LEAST, WIDEST, glass.y * 2.0));
        on_blade = on_blade || (reach < REACH && abs(angle - mix(LEAST, WIDEST, glass.w)) * reach < 0.075);
    }
    float left = swept ? clamp(1.6 - glass.y * 1.6, 0.0, 1.0) : 1.0, speckle = noise_at(model_spot_and_uv.xy, 2.5);
    // What the wipers push aside packs into a line at the end of their stroke.
    bool piled = at.x > 2.02 && glass.y > 0.3 && normal_and_coat.w > 0.001;
    if (on_blade && glass.w > 0.0) {
        seen.colour = WIPER;
    } else if (piled || min(normal_and_coat.w * 30.0, 1.0) * left * float(!swept || glass.y < 0.9) > speckle * 0.9 + 0.05) {
        seen = snow_texel(seen.height_m, seen.normal, 0.0, 0.0, seen.thing);
    } else if (glass.x * left > speckle * 0.7 + 0.05 && at.y + speckle * 0.2 > glass.z * 1.25) {
        seen.kind = FROST;
    }
}

void main() {
    // These are its colour, finish, thing and traits.
    uvec4 look = uvec4(packed_look.x & 0xffff, packed_look.x >> 16, packed_look.y & 0xffff, packed_look.y >> 16);
    vec4 glass = vec4(unpackHalf2x16(packed_look.z), unpackHalf2x16(packed_look.w));
    ivec2 pixel = ivec2(floor(pixel_of(position)));
    if ((look.w & GHOST) != 0 && (pixel.x + pixel.y & 1) != 0) discard;

    uint finish = look.y & 7;
    GBufferTexel seen = GBufferTexel(position.y, normalize(normal_and_coat.xyz), colour_of(look.x), (look.y & GLOWS) != 0 ? GLOWING : MATTE, 0, look.z);
    seen.tone = tone_of(finish, position, seen.normal);
    if (finish == COAT) {
        if (!is_under_snow(model_spot_and_uv.xy, normal_and_coat.w * 20.0, 0.0)) discard;
        seen = snow_texel(seen.height_m, seen.normal, 0.0, 0.0, seen.thing);
    } else if (finish == DYED) {
        if (glass.x > 0.0 && is_frosted(model_spot_and_uv.xy + position.y, pixel, glass.x * METAL_FROST)) seen.kind = FROST;
    } else if (finish == PANE || finish == WINDSCREEN) {
        if (seen.kind != GLOWING || (look.w & LIT) == 0) {
            seen.colour = seen.kind == GLOWING ? seen.colour * 0.7 : DARK_GLASS;
            seen.kind = GLASS;
            if (finish == WINDSCREEN) windscreen(seen, glass);
            else if (glass.x > 0.0 && is_frosted(model_spot_and_uv.xy + position.y, pixel, glass.x)) seen.kind = FROST;
        }
    }
    packed = pack_texel(seen);
    packed.w |= (look.w & GHOST) != 0 ? SHOWS_THROUGH : 0;
}
