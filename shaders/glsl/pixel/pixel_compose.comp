#version 450
// Lays what moves over the static layer. Height serves as depth, so the higher of the two is seen.
#include "pixel/gbuffer.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D static_layer;
layout(binding = 2, rgba16ui) restrict readonly uniform uimage2D movers;
layout(binding = 3, rgba16ui) restrict writeonly uniform uimage2D gbuffer;
// Both layers wrap around. These say where the picture's first pixel lies in each.
layout(push_constant) uniform Push {
    ivec2 first_static;
    ivec2 first_mover;
};

ivec2 wrapped_once(ivec2 at, ivec2 size) {
    return at - size * ivec2(greaterThanEqual(at, size));
}

void main() {
    ivec2 at = min(ivec2(gl_GlobalInvocationID.xy), view.size - 1);
    uvec4 still = imageLoad(static_layer, wrapped_once(first_static + at, imageSize(static_layer)));
    uvec4 moving = imageLoad(movers, wrapped_once(first_mover + at, view.size));
    bool shows_through = (moving.w & SHOWS_THROUGH) != 0 && thing_of(still) != FIELD_THING;
    moving.w &= ~SHOWS_THROUGH;
    uvec4 seen = moving.x >= max(still.x, 1) || shows_through ? moving : still;
    if (at == ivec2(gl_GlobalInvocationID.xy)) imageStore(gbuffer, at, seen);
}
