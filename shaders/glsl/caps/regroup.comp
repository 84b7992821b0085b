#version 450
// Carries the caps' snow over to a new list of points, from which one stretch has been cut out
// or to which one has been added.
#include "caps/point.glsl"

layout(local_size_x = 64) in;

layout(binding = 0) restrict readonly buffer Before { CapSnow before[]; };
layout(binding = 1) restrict writeonly buffer After { CapSnow after[]; };
layout(push_constant) uniform Push {
    uint kept;
    uint cut_start;
    uint cut_len;
};

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (index < kept) after[index] = before[index < cut_start ? index : index + cut_len];
}
