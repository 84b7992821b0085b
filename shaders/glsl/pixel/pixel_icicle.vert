#version 450
// Each six vertices are a quad of whole pixels: an icicle, and under it the fall of its drip.
#pragma raster(two_sided)
#include "caps/icicle.glsl"
#include "pixel/view.glsl"

layout(push_constant) uniform Push {
    mat4 clip_from_world;
    float dripping;
};

layout(location = 0) out vec2 from_root;
layout(location = 1) flat out vec4 root_and_length;
layout(location = 2) flat out float drip_row;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

void main() {
    Icicle icicle = icicles[gl_VertexIndex / 6];
    // Icicles are larger than life, as all small things are here.
    float rows_per_m = COSINE * view.pixels_per_m, rows = floor(length_m_of(icicle) * 2.4 * rows_per_m);
    float falling = fract(view.seconds / DRIP_SECONDS + icicle.drip_phase) * DRIP_SECONDS;
    drip_row = dripping > 0.0 && falling < 0.6 ? rows + 1.0 + floor(4.9 * falling * falling * rows_per_m) : -1.0;
    vec3 root = position_of(ivec2(floor(pixel_of(icicle.root))), icicle.root.y + 0.05);
    from_root = CORNERS[gl_VertexIndex % 6] * (rows < 2.0 ? vec2(0.0) : vec2(3.0, max(rows, drip_row + 1.0)));
    root_and_length = vec4(root, rows);
    vec2 offset = from_root - vec2(1.5, 0.5);
    gl_Position = clip_from_world * vec4(root + view.right * (offset.x / view.pixels_per_m) - vec3(0.0, offset.y / rows_per_m, 0.0), 1.0);
}
