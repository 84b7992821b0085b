#version 450
// Finds the shadow over every cell, by carrying it along lines away from the sun. What stands on the
// ground shades all below some height. An overhang shades a band, and the sun passes under that
// until the band has sunk to the ground. `snow/scene/sweep.rs` lays out the same lines.
#include "snow/page_table.glsl"

layout(local_size_x = 64) in;

SHARED int SHADE_BANDS = 4;
// Bands that come this close are one, so that no light leaks through a sloping sheet.
SHARED int BAND_JOIN_UM = 250000;

// An unbroken stretch of one line over resident pages, and the shadow that it carries.
// Heights are in µm. A band whose top is no higher than `grounded` is spare.
struct ShadeRun {
    ivec4 bottoms;
    ivec4 tops;
    int grounded;
    int line;
    int first_step;
    int end_step;
};

layout(binding = 0) restrict readonly buffer Covers { Span covers[]; };
// Each run starts with the shadow that things before it cast on its first cell.
layout(binding = 1) restrict readonly buffer Runs { ShadeRun runs[]; };
layout(binding = 2) restrict writeonly buffer Shade { Span shade[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 origin; // The first cell of line 0.
    ivec2 along;
    ivec2 aside;  // The step from one line to the next.
    int shear;    // A line moves this many 2⁻¹⁶ cells aside for each cell along.
    int drop;     // The shadow sinks this many µm for each cell along.
};

int least(ivec4 values) {
    return min(min(values.x, values.y), min(values.z, values.w));
}

int greatest(ivec4 values) {
    return max(max(values.x, values.y), max(values.z, values.w));
}

bvec4 spare_bands(ShadeRun carried) {
    return lessThanEqual(carried.tops, ivec4(carried.grounded));
}

// Widens a band that it nearly touches, or else takes a spare one, or else widens the nearest.
void add_band(inout ShadeRun carried, int bottom, int top) {
    bottom = max(bottom, 0);
    bvec4 spare = spare_bands(carried);
    ivec4 apart = mix(max(carried.bottoms - top, bottom - carried.tops), ivec4(BAND_JOIN_UM), spare);
    int first = least(mix(ivec4(SHADE_BANDS), ivec4(0, 1, 2, 3), equal(apart, ivec4(least(apart)))));
    bvec4 chosen = equal(ivec4(0, 1, 2, 3), ivec4(first));
    carried.bottoms = mix(carried.bottoms, mix(min(carried.bottoms, bottom), ivec4(bottom), spare), chosen);
    carried.tops = mix(carried.tops, max(carried.tops, top), chosen);
}

// A band that touches the grounded shadow becomes part of it.
void ground_bands(inout ShadeRun carried) {
    ivec4 touching = mix(ivec4(0), carried.tops, lessThanEqual(carried.bottoms, ivec4(carried.grounded)));
    carried.grounded = max(carried.grounded, greatest(touching));
}

// A cell keeps only the lowest gap, since that is where the ground's snow lies.
Span flattened(ShadeRun carried) {
    int top = max(carried.grounded, greatest(carried.tops));
    int ceiling = least(mix(carried.bottoms, ivec4(top), spare_bands(carried)));
    return span_of(top, ivec2(carried.grounded, ceiling));
}

void main() {
    if (gl_GlobalInvocationID.x >= runs.length()) return;
    ShadeRun carried = runs[gl_GlobalInvocationID.x];
    for (int step = carried.first_step; step < carried.end_step; step++) {
        ivec2 cell = origin + along * step + aside * (carried.line + ((step * shear + 32768) >> 16));
        uint index = cell_index(cell, cells_across);
        Span cover = covers[index];
        ivec2 gap = gap_of(cover);
        bool overhangs = cover.gap != 0;

        // A high sun puts an overhang's shadow on its own cell, but never on the snow on top of it.
        if (overhangs && gap.y - drop < cover.top - BAND_JOIN_UM) add_band(carried, gap.y - drop, cover.top - BAND_JOIN_UM);
        ground_bands(carried);
        shade[index] = flattened(carried);

        if (overhangs) add_band(carried, gap.y - drop, cover.top);
        carried.grounded = max(max(carried.grounded, overhangs ? gap.x : cover.top) - drop, 0);
        carried.bottoms = max(carried.bottoms - drop, 0);
        carried.tops = max(carried.tops - drop, 0);
    }
}
