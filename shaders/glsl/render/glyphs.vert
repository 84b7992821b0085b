#version 450
#extension GL_EXT_multiview : require
#pragma raster(blend)
#include "render/view.glsl"

// A cell of the atlas, laid in the world.
struct Glyph {
    vec3 corner;
    float column;
    vec3 right;
    float row;
    vec3 down;
    float opacity;
    vec4 colour;
};

layout(binding = 5) restrict readonly buffer GlyphList { Glyph glyphs[]; };
layout(push_constant) uniform Push { vec2 cell_uv; };

layout(location = 0) out vec4 ink;
layout(location = 1) out vec2 uv;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(0, 1), vec2(1, 0), vec2(1, 0), vec2(0, 1), vec2(1, 1));

void main() {
    Glyph glyph = glyphs[gl_VertexIndex / 6];
    vec2 corner = CORNERS[gl_VertexIndex % 6];
    ink = vec4(glyph.colour.rgb, 1.0) * glyph.opacity;
    uv = (vec2(glyph.column, glyph.row) + corner) * cell_uv;
    gl_Position = view.clip_from_world[gl_ViewIndex] * vec4(glyph.corner + glyph.right * corner.x + glyph.down * corner.y, 1.0);
}
