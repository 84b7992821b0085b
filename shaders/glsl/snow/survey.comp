#version 450
// Marks the cells that the sun reaches, for tools to read.
#include "snow/page_table.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 2) restrict readonly buffer Shade { Span shade[]; };
layout(binding = 3, r32f) restrict writeonly uniform image2D sunlit;
layout(push_constant) uniform Push { ivec2 cells_across; };

void main() {
    ivec2 cell = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(cell, cells_across))) return;
    uint index = cell_index(cell, cells_across);
    imageStore(sunlit, cell, vec4(is_sunlit(grounds[index], cells[index].depth, shade[index])));
}
