#version 450
// Instance n fills the nth quarter of the width. Each later view draws one quarter further right.
#extension GL_EXT_multiview : require
#pragma raster(two_sided)
layout(push_constant) uniform Push {
    float shift;
    float depth;
};

const vec2 CORNERS[6] = vec2[](vec2(0, -1), vec2(1, -1), vec2(0, 1), vec2(0, 1), vec2(1, -1), vec2(1, 1));

void main() {
    vec2 corner = CORNERS[gl_VertexIndex];
    gl_Position = vec4((corner.x + float(gl_InstanceIndex + gl_ViewIndex)) * 0.5 - 1.0 + shift, corner.y, depth, 1.0);
}
