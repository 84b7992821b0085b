// The snow that is in view, from all fields, laid out afresh for each frame.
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

struct Patch {
    uint levels; // The snow's top and, above it, the ground, in mm.
    uint shape;  // A byte each: the slopes along x and z, coverage, and how hollow it is.
    uint film;   // A byte each: slush, water, frost, and the overlay's value.
    uint prints;
    uint roof;   // The height of what shelters it, in mm.
};

uint patch_index(ivec2 cell) {
    uvec2 within = uvec2(cell - view.first_tile * 16);
    return within.y * uint(view.tiles_wide * 16) + within.x;
}

#endif
