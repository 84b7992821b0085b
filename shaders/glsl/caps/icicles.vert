#version 450
// Each instance is a three-sided spike, and then the drop that falls from it in a thaw.
#extension GL_EXT_multiview : require
#pragma raster(two_sided)
#include "render/view.glsl"
#include "caps/icicle.glsl"

layout(push_constant) uniform Push {
    float seconds;
    float dripping;
};

layout(location = 0) out LitPoint place;
layout(location = 3) out vec4 normal_and_tip;

void main() {
    Icicle icicle = icicles[gl_InstanceIndex];
    float length_m = length_m_of(icicle);
    float radius_m = min(length_m * 0.3, 0.008 + length_m * 0.05);
    vec3 root = icicle.root;
    if (gl_VertexIndex >= 9) {
        float falling = fract(seconds / DRIP_SECONDS + icicle.drip_phase) * DRIP_SECONDS;
        root.y -= length_m + 4.9 * falling * falling;
        radius_m = dripping * step(0.03, length_m) * step(falling, 0.6) * 0.008;
        length_m = -radius_m * 6.0;
    }
    int corner = gl_VertexIndex % 3;
    float turn = (float(gl_VertexIndex / 3 + corner % 2) + icicle.drip_phase) * 2.0943951;
    vec3 outward = vec3(cos(turn), 0.0, sin(turn));
    vec3 position = corner == 2 ? root - vec3(0.0, length_m, 0.0) : root + outward * radius_m;
    place = place_at(position, outward);
    normal_and_tip = vec4(outward, corner == 2);
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(position, 1.0);
}
