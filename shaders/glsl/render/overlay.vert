#version 450
#extension GL_EXT_multiview : require
#pragma raster(blend, two_sided)
// A card over the finished picture.

layout(push_constant) uniform Push {
    mat4 left_from_card;
    mat4 right_from_card;
};
layout(location = 0) out vec2 uv;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main() {
    uv = CORNERS[gl_VertexIndex];
    gl_Position = (gl_ViewIndex == 0 ? left_from_card : right_from_card) * vec4(uv, 0.0, 1.0);
}
