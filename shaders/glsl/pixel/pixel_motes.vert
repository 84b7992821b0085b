#version 450
// Spray and steam.
#include "pixel/sprite.glsl"

struct PixelMote {
    vec3 position;
    float radius_m;
    vec3 unused;
    float opacity;
};

layout(binding = 10) restrict readonly buffer Motes { PixelMote motes[]; };

void main() {
    PixelMote mote = motes[gl_VertexIndex / 6];
    ivec2 pixel = ivec2(floor(pixel_of(mote.position)));
    int width = max(int(mote.radius_m * view.pixels_per_m * 2.0 + 0.5), 1);
    vec3 colour = airborne_colour(mote.position, pixel, 4);
    emit(pixel - width / 2, ivec2(width), width > 2 ? float(width) * 0.5 : 0.0, mote.position.y + mote.radius_m, vec4(colour, mote.opacity));
}
