#version 450
// Carries the caps' snow over to a new list of points, in which one stretch has been replaced.
#include "caps/point.glsl"

layout(local_size_x = 64) in;

layout(binding = 0) restrict readonly buffer Before { CapSnow before[]; };
layout(binding = 1) restrict writeonly buffer After { CapSnow after[]; };
layout(binding = 2) restrict readonly buffer Inserted { CapSnow inserted[]; };
layout(push_constant) uniform Push {
    uint point_count;
    uint start;
    uint removed_count;
    uint inserted_count;
};

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (index >= point_count) return;
    if (index < start) {
        after[index] = before[index];
    } else if (index < start + inserted_count) {
        after[index] = inserted[index - start];
    } else {
        after[index] = before[index - inserted_count + removed_count];
    }
}
