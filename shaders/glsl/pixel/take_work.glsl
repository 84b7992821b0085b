// Working through a list.
#include "pixel/work_list.glsl"

layout(binding = 6) restrict readonly buffer Work { uint work[]; };

// Returns this group's item. The spare groups of a folded list's last row must not use theirs.
uint item_of_group(out bool is_spare) {
    uint place = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    is_spare = place >= work[LENGTH_WORD];
    return work[work[FIRST_ITEM_WORD] + (is_spare ? 0 : place)];
}
