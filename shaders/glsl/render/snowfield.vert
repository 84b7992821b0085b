#version 450
#extension GL_EXT_multiview : require
#pragma raster(two_sided)
// One triangle over the whole view, which gives each pixel its ray.

layout(binding = 0) uniform LoadingView {
    mat4 world_from_clip[2];
    vec4 eyes[2];
} view;
layout(location = 0) out vec3 eye;
layout(location = 1) out vec3 ray;

void main() {
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    vec4 far = view.world_from_clip[gl_ViewIndex] * vec4(corner, 0.05, 1.0);
    eye = view.eyes[gl_ViewIndex].xyz;
    ray = far.xyz / far.w - eye;
    gl_Position = vec4(corner, 0.0, 1.0);
}
