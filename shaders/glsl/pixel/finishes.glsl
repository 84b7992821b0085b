// The finishes that scenery and moving things share.
#include "pixel/traits.glsl"
#include "pixel/view.glsl"

const vec3 DARK_GLASS = vec3(0.2, 0.26, 0.38);

int brick_tone(vec3 position, vec3 normal) {
    float course = floor(position.y * 5.7735), along = dot(position.xz, vec2(-normal.z, normal.x));
    uint random = scrambled(uvec2(ivec2(floor(along * 2.83 + course * 0.5), course))) & 255;
    return random < 26 ? -1 : int(random > 243);
}

int tone_of(uint finish, vec3 position, vec3 normal) {
    if (finish == BRICK) return brick_tone(position, normal);
    return -int(finish == SLABS && any(lessThan(fract(position.xz / 1.6), vec2(0.045))));
}
