// What the passes that place and light sprites share. A thread takes one sprite, and a row of them one square of ground.
#include "pixel/lamp_bins.glsl"
#include "pixel/lamps.glsl"
#include "pixel/sprite.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 2) restrict writeonly buffer Sprites { uvec4 sprites[]; };
layout(binding = 17) restrict buffer Shown { uint shown[]; };
layout(push_constant) uniform Push {
    uvec2 threads;
    uint first_sprite;
};

const Sprite HIDDEN = Sprite(ivec2(0), ivec2(0), vec4(0.0), 0.0, 0);

Sprite place(uint number, uint row);

bool is_in_picture(ivec2 pixel, int margin) {
    return all(lessThan(uvec2(pixel - view.corner + margin), uvec2(view.size + 2 * margin)));
}

// Returns the first entry of the ramp for something in the air, which takes light from every side.
int airborne_ramp(vec3 position, ivec2 pixel) {
    uvec2 bin = bin_of(clamp(pixel, view.corner, view.corner + view.size - 1));
    float sum = 0.0, strongest = 0.0;
    uint hue = 0;
    for (uint entry = bin.x; entry < bin.x + bin.y; entry++) {
        PixelLamp lamp = lamp_at(listed[entry]);
        float gain = light_from(lamp, position);
        sum += gain;
        hue = gain > strongest ? lamp.hue : hue;
        strongest = max(strongest, gain);
    }
    int ring = ring_of(sum);
    return (ring > 0 ? ramp_of(hue, min(ring + 1, 3)) : 1) * RAMP_STEPS;
}

Sprite rectangle(ivec2 first, ivec2 size, float height_m, half3 colour) {
    return Sprite(first - view.corner, size, vec4(colour, 1.0), height_m, 0);
}

// One that is over two pixels wide is rounded off.
Sprite puff(ivec2 middle, ivec2 size, float height_m, half3 colour, float opacity) {
    return Sprite(middle - size / 2 - view.corner, size, vec4(colour, opacity), height_m, size.x > 2 ? IS_ROUND : 0);
}

// It is one pixel thick.
Sprite line(ivec2 first, ivec2 way, float height_m, half3 colour, float opacity) {
    return Sprite(first - view.corner, way, vec4(colour, opacity), height_m, IS_LINE);
}

void main() {
    uvec2 thread = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(thread, threads))) return;
    Sprite sprite = place(thread.x, thread.y);
    if (sprite.extent == ivec2(0)) return;
    uint number = first_sprite + thread.y * threads.x + thread.x;
    sprites[number] = pack_sprite(sprite);
    // The list's order varies from run to run. A sprite's number is its depth, so the picture does not.
    shown[DRAW_WORDS + atomicAdd(shown[0], 6) / 6] = number;
}
