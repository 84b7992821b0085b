#version 450
layout(local_size_x = 8) in;
layout(binding = 0) readonly buffer From { uint from[]; };
layout(binding = 1) writeonly buffer To { uint to[]; };
layout(push_constant) uniform Push { uint extra; };

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 8 + gl_LocalInvocationIndex;
    if (index < to.length()) to[index] = from[index] + extra;
}
