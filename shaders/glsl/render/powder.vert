#version 450
// Grains of flying snow, as soft discs that face the eye.
#extension GL_EXT_multiview : require
#pragma raster(blend, two_sided)
#include "render/light.glsl"

struct Mote {
    vec3 position;
    float radius_m;
    vec3 glow;
    float opacity;
};

layout(binding = 5) restrict readonly buffer Motes { Mote motes[]; };

layout(location = 0) out vec4 mote_colour;
layout(location = 1) out vec2 from_centre;

const vec2 CORNERS[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1));

void main() {
    Mote mote = motes[gl_VertexIndex / 6];
    vec3 to_eye = view.eye - mote.position, right = normalize(vec3(to_eye.z, 0.0, 1e-6 - to_eye.x));
    half3 light = half3(view.sky_colour + view.key_colour) * half(1.3) + lamplight(mote.position, half3(0.0), half(100.0)) * half(0.6);
    // Anything in the face is unpleasant in a headset.
    float opacity = mote.opacity * smoothstep(0.2, 0.4, length(to_eye));
    mote_colour = on_screen(mote.glow == vec3(0.0) ? SNOW_WHITE * light : half3(mote.glow), place_at(mote.position, vec3(0.0))) * opacity;
    from_centre = CORNERS[gl_VertexIndex % 6];
    vec3 corner = (right * from_centre.x + cross(normalize(to_eye), right) * from_centre.y) * mote.radius_m;
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(mote.position + corner, 1.0);
}
