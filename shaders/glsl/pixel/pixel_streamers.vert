#version 450
// Blowing snow, as dashes along the ground and dithered puffs in a plume.
#include "pixel/sprite.glsl"
#include "snow/blowing.glsl"

void main() {
    Wisp wisp = wisp_of(gl_VertexIndex / 6);
    ivec2 pixel = ivec2(floor(pixel_of(wisp.position)));
    if (wisp.opacity < 0.15 || !is_in_picture(pixel, 16) || is_in_opening(wisp.position)) {
        emit(pixel, ivec2(0), 0.0, 0.0, vec4(0.0));
        return;
    }
    vec3 colour = min(airborne_colour(wisp.position, pixel, 4) * 1.08 + 0.03, 1.0);
    if (wisp.spread_m > 0.0) {
        int width = 1 + int(wisp.spread_m * wisp.size * view.pixels_per_m);
        emit(pixel - width / 2, ivec2(width), width > 2 ? float(width) * 0.5 : 0.0, wisp.position.y, vec4(colour, wisp.opacity * (width > 2 ? 0.35 : 1.0)));
        return;
    }
    // The largest wisps are a thin veil, under the dashes of the rest.
    if (wisp.size > 0.85) {
        int width = int(view.pixels_per_m * 0.6);
        emit(pixel - ivec2(width, width / 3) / 2, ivec2(width, width / 3), float(width) * 0.5, wisp.position.y + 0.2, vec4(colour, wisp.opacity * 0.3));
        return;
    }
    vec2 dash = pixel_of(vec3(blowing.heading.x, 0.0, blowing.heading.y)) * WISP_SPACING_M * (1.0 + wisp.size * 1.5);
    emit_line(pixel, ivec2(round(dash)), wisp.position.y + 0.12, vec4(colour, min(wisp.opacity * 1.3, 1.0)));
}
