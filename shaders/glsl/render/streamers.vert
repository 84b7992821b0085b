#version 450
// Blowing snow, as soft streaks that face the eye.
#extension GL_EXT_multiview : require
#pragma raster(blend, two_sided)
#include "render/light.glsl"
#include "snow/blowing.glsl"

layout(location = 0) out vec4 wisp_colour;
layout(location = 1) out vec2 from_centre;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

void main() {
    Wisp wisp = wisp_of(gl_VertexIndex / 6, gl_InstanceIndex);
    float radius_m = mix(0.04, 0.1, wisp.size) + wisp.spread_m * 0.5;
    // One that brushes the lens would blot out the view.
    float opacity = wisp.opacity * smoothstep(0.4, 1.5, distance(wisp.position, view.eye)) * 0.045 / (radius_m + 0.05);

    // It scatters the light of the snow under it too, so it is a little brighter than that.
    half3 light = half3(view.sky_colour + view.key_colour) * half(1.5) + lamplight(wisp.position, half3(0.0), half(100.0));
    wisp_colour = on_screen(SNOW_WHITE * light, place_at(wisp.position, vec3(0.0))) * opacity;
    from_centre = CORNERS[gl_VertexIndex % 6];

    vec3 heading = vec3(blowing.heading.x, 0.0, blowing.heading.y), to_eye = normalize(view.eye - wisp.position);
    vec3 across = normalize(cross(heading, to_eye) + vec3(0.0, 1e-4, 0.0));
    vec3 along = cross(to_eye, across) * radius_m + heading * 0.3;
    vec3 corner = (across * from_centre.x * radius_m + along * from_centre.y) * step(0.004, opacity);
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(wisp.position + vec3(0.0, radius_m * 0.5, 0.0) + corner, 1.0);
}
