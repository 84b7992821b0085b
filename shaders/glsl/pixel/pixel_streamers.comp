#version 450
// Blowing snow, as dashes along the ground and dithered puffs in a plume.
#include "pixel/placing.glsl"
#include "snow/blowing.glsl"

Sprite place(uint number, uint row) {
    Wisp wisp = wisp_of(number, row);
    ivec2 pixel = ivec2(floor(pixel_of(wisp.position)));
    if (wisp.opacity < 0.15 || !is_in_picture(pixel, 16) || is_in_opening(wisp.position)) return HIDDEN;
    half3 colour = min(snow_step(airborne_ramp(wisp.position, pixel) + 4) * half(1.08) + half(0.03), half(1.0));
    if (wisp.spread_m > 0.0) {
        int width = 1 + int(wisp.spread_m * wisp.size * view.pixels_per_m);
        return puff(pixel, ivec2(width), wisp.position.y, colour, wisp.opacity * (width > 2 ? 0.35 : 1.0));
    }
    // The largest wisps are a thin veil, under the dashes of the rest.
    if (wisp.size > 0.85) {
        int width = int(view.pixels_per_m * 0.6);
        return puff(pixel, ivec2(width, width / 3), wisp.position.y + 0.2, colour, wisp.opacity * 0.3);
    }
    vec2 dash = pixel_of(vec3(blowing.heading.x, 0.0, blowing.heading.y)) * WISP_SPACING_M * (1.0 + wisp.size * 1.5);
    return line(pixel, ivec2(round(dash)), wisp.position.y + 0.12, colour, min(wisp.opacity * 1.3, 1.0));
}
