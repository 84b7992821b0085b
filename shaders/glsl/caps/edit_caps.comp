#version 450
// Lays snow on points of caps, and takes snow from them. The edits are sorted by point, and the
// thread of a point's first edit applies all of that point's, so that none races.
#include "caps/point.glsl"

layout(local_size_x = 64) in;

struct CapEdit {
    uint point;
    uint keep;      // These µm stay. If snow is given, so does the depth that was there.
    uint share;     // This share of the rest is taken.
    uint min_slush; // Drier snow is left alone.
    Parcel given;
};

layout(binding = 0) restrict readonly buffer Edits { CapEdit edits[]; };
layout(binding = 1) restrict buffer Snows { CapSnow snows[]; };
layout(binding = 2) restrict writeonly buffer Taken { Parcel taken[]; };

Parcel apply(CapEdit edit, inout CapSnow snow) {
    uint keep = edit.given.depth > 0 ? max(edit.keep, snow.cell.depth) : edit.keep;
    if (!give(snow.cell, edit.given, false)) return edit.given;
    if (film_of(snow.skin).slush < edit.min_slush) return Parcel(0, 0);
    uint depth = part_of(less(snow.cell.depth, keep), edit.share);
    if (depth == 0) return Parcel(0, 0);
    Parcel parcel = take(snow.cell, depth);
    snow.cell.change = 0;
    snow.skin.crust = min(snow.skin.crust, snow.cell.mass);
    snow.cornice = min(snow.cornice, snow.cell.depth * 2);
    return parcel;
}

void main() {
    uint first = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (first >= edits.length()) return;
    uint point = edits[first].point;
    if (first > 0 && edits[first - 1].point == point) return;
    CapSnow snow = snows[point];
    for (uint index = first; index < edits.length() && edits[index].point == point; index++) {
        taken[index] = apply(edits[index], snow);
    }
    snows[point] = snow;
}
