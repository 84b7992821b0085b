#version 450
// Finds how high the shadow stands over every cell, by carrying it along lines away from the sun.
// `snow/overhead/sweep.rs` lays out the same lines.
#include "snow/field.glsl"

layout(local_size_x = 64) in;

layout(binding = 0) restrict readonly buffer Covers { int covers[]; };
// For each line, the shadow that things beyond the border cast on its first cell.
layout(binding = 1) restrict readonly buffer Entries { int entries[]; };
layout(binding = 2) restrict writeonly buffer Shade { int shade[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 origin; // Of line 0.
    ivec2 along;
    ivec2 aside;  // From one line to the next.
    int shear;    // In 2⁻¹⁶ cells aside for each cell along.
    int drop;     // µm for each cell along.
    int steps;
};

void main() {
    int line = int(gl_GlobalInvocationID.x);
    if (line >= entries.length()) return;
    int height = entries[line];
    for (int nth = 0; nth < steps; nth++) {
        ivec2 cell = origin + along * nth + aside * (line + ((nth * shear + 32768) >> 16));
        if (any(greaterThanEqual(uvec2(cell), uvec2(cells_across)))) continue;
        uint index = cell_index(cell, cells_across);
        shade[index] = height;
        height = max(height, covers[index]) - drop;
    }
}
