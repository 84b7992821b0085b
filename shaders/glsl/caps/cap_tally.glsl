// The caps' terms of the ledger. Each is a sum of mg/m² times mm², in four parts of 16 bits so that nothing carries.
#include "snow/tally.glsl"

// There is one for each group of points.
struct CapTally {
    uvec4 fallen;
    uvec4 melted;
    uvec4 blown_off;
    uvec4 lying;
};

layout(binding = 5) restrict readonly buffer Areas { uint areas[]; };
layout(binding = 6) restrict buffer Tallies { CapTally tallies[]; };

uint group_index() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// Every thread must call it, and only the first gets the answer.
uvec4 tally_over_areas(uint mass, uint index) {
    uvec2 product;
    umulExtended(mass, index < areas.length() ? areas[index] : 0, product.y, product.x);
    return tally(in_halves(product));
}

bool writes_tally() {
    return gl_LocalInvocationIndex == 0 && group_index() * 64 < areas.length();
}
