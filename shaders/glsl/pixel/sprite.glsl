// Squares of whole pixels that are laid over the lit picture, and have no outline and no shadow.
#pragma raster(blend, two_sided)
#include "pixel/lamp_bins.glsl"
#include "pixel/lamps.glsl"

layout(location = 0) flat out vec4 paint;
layout(location = 1) flat out vec4 middle_radius_and_height;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

bool is_in_picture(ivec2 pixel, int margin) {
    return all(lessThan(uvec2(pixel - view.corner + margin), uvec2(view.size + 2 * margin)));
}

// It takes light from every side.
vec3 airborne_colour(vec3 position, ivec2 pixel, int level) {
    uvec2 bin = bin_of(clamp(pixel, view.corner, view.corner + view.size - 1));
    float sum = 0.0, strongest = 0.0;
    uint hue = 0;
    for (uint place = bin.x; place < bin.x + bin.y; place++) {
        float gain = light_from(lamps[listed[place]], position);
        sum += gain;
        hue = gain > strongest ? lamps[listed[place]].hue : hue;
        strongest = max(strongest, gain);
    }
    int ring = ring_of(sum);
    return vec3(snow_step((ring > 0 ? ramp_of(hue, min(ring + 1, 3)) : 1) * RAMP_STEPS + level));
}

// A radius rounds it off. Its alpha is the share of its pixels that are drawn.
void emit(ivec2 first, ivec2 size, float radius, float height_m, vec4 colour) {
    paint = colour;
    middle_radius_and_height = vec4(vec2(first - view.corner) + vec2(size) * 0.5, radius, height_m);
    gl_Position = vec4((vec2(first - view.corner) + CORNERS[gl_VertexIndex % 6] * vec2(size)) / vec2(view.size) * 2.0 - 1.0, 0.0, 1.0);
}

// Draws a line that is one pixel thick, from a pixel to `way` further on.
void emit_line(ivec2 first, ivec2 way, float height_m, vec4 colour) {
    vec2 corner = CORNERS[gl_VertexIndex % 6], across = abs(way.x) >= abs(way.y) ? vec2(0.0, 1.0) : vec2(1.0, 0.0);
    paint = colour;
    middle_radius_and_height = vec4(0.0, 0.0, 0.0, height_m);
    gl_Position = vec4((vec2(first - view.corner) + corner.x * vec2(way) + corner.y * across) / vec2(view.size) * 2.0 - 1.0, 0.0, 1.0);
}
