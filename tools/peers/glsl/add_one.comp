#version 450
layout(local_size_x = 64) in;
layout(binding = 0) restrict readonly buffer From { uint from[]; };
layout(binding = 1) restrict writeonly buffer To { uint to[]; };

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (index < to.length()) to[index] = from[index] + 1;
}
