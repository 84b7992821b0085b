// The snow that is in view, from all fields.
#ifndef PIXEL_WINDOW
#define PIXEL_WINDOW
#include "pixel/view.glsl"

// The levels of a cell that a solid stands on.
const uint NO_LEVELS = 0xffff0000u;
// An overlay of 0 is none.
SHARED uint OVERLAY_COVER = 1;
SHARED uint OVERLAY_SHARE = 2;
SHARED uint OVERLAY_SUN = 3;
SHARED uint OVERLAY_DEPTH = 4;

// A byte of `shape` spans these heights either way: above the surroundings, and under the edge of a shadow.
const float MAX_PROMINENCE_M = 0.2, MAX_SHADOW_M = 0.1;

struct Patch {
    uint levels; // The snow's top and, above it, the ground, in mm.
    uint slope;  // The rise along x and z, as halves.
    uint shape;  // A byte each: how far it stands above its surroundings, its shadow, coverage, and how far it is trodden down.
    uint film;   // A byte each: slush, water, frost, and the overlay's value.
    uint prints;
    uint over;   // The height of what shelters it and, above that, the highest top among its neighbours, in mm.
};

float roof_m(Patch below) {
    return float(below.over & 0xffff) * 1e-3;
}

float crest_m(uint over) {
    return float(over >> 16) * 1e-3;
}

uint patch_index(ivec2 cell) {
    uvec2 within = uvec2(cell - view.first_tile * 16);
    return within.y * uint(view.tiles_wide * 16) + within.x;
}

#endif
