// The lamps that may reach each bin of the picture, at any height.
#include "pixel/lamp.glsl"

// The first and the count of a bin's lamps, in `listed`.
layout(binding = 7) restrict readonly buffer Bins { uvec2 bins[]; };
layout(binding = 8) restrict readonly buffer Listed { uint listed[]; };

uvec2 bin_of(ivec2 pixel) {
    ivec2 bin = (pixel >> 5) - view.first_bin;
    return bins[bin.y * view.bins_wide + bin.x];
}
