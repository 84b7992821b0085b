#version 450
// Sums the snow that lies on a page's caps.
#include "caps/point.glsl"
#include "caps/cap_tally.glsl"

layout(local_size_x = 64) in;

layout(binding = 2) restrict readonly buffer Snows { CapSnow snows[]; };
layout(push_constant) uniform Push {
    uint is_weathered; // If it is 0, no weather has written the other terms.
};

void main() {
    uint index = group_index() * 64 + gl_LocalInvocationIndex;
    begin_tallies();
    uvec4 lying = tally_over_areas(index < snows.length() ? snows[index].cell.mass : 0, index);
    if (!writes_tally()) return;
    CapTally total = CapTally(uvec4(0), uvec4(0), uvec4(0), uvec4(0));
    if (is_weathered != 0) total = tallies[group_index()];
    total.lying = lying;
    tallies[group_index()] = total;
}
