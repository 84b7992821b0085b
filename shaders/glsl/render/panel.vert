#version 450
// egui's triangles.
#pragma raster(blend, two_sided)

struct PanelVertex {
    float x;
    float y;
    float u;
    float v;
    uint colour; // This is premultiplied sRGB.
};

layout(binding = 0) restrict readonly buffer Vertices { PanelVertex vertices[]; };
layout(push_constant) uniform Push { vec2 size_points; };
layout(location = 0) out vec4 tint;
layout(location = 1) out vec2 uv;

void main() {
    PanelVertex vertex = vertices[gl_VertexIndex];
    tint = unpackUnorm4x8(vertex.colour);
    uv = vec2(vertex.u, vertex.v);
    gl_Position = vec4(vec2(vertex.x, vertex.y) / size_points * 2.0 - 1.0, 0.0, 1.0);
}
