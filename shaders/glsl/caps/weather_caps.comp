#version 450
// One step of weather on every cap and wall, each point by its own sun.
#include "caps/point.glsl"
#include "snow/page_table.glsl"
#include "snow/weathering.glsl"

layout(local_size_x = 64) in;

layout(binding = 1) restrict readonly buffer Points { CapPoint points[]; };
layout(binding = 2) restrict buffer Snows { CapSnow snows[]; };
layout(binding = 3) restrict readonly buffer Shade { Span shade[]; };
// Icicles grow by these µm from each source, and shrink by these.
layout(binding = 4) uniform Icing {
    ivec2 to_sun; // The level direction to the sun, up to ONE.
    uint from_sun;
    uint from_heat;
    uint from_sleet;
    uint thaw_sunlit;
    uint thaw_shaded;
    uint heated_melt; // mg/m²
    int shade_slack;  // The µm by which a point may lie under the shadow of its own slope.
} icing;
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 page_corner;
    ivec2 cornice_growth; // µm, in the wind's direction
};

const uint LONGEST_ICICLE_UM = 450000;
// Thinner snow feeds no icicle.
const uint FEEDING_UM = 2000;
// A cornice reaches out no further than this, nor than twice the depth of the snow behind it.
const int LONGEST_CORNICE_UM = 400000;

bool is(CapPoint point, uint trait) {
    return (point.traits & trait) != 0;
}

int toward(ivec2 facing, ivec2 direction) {
    return (facing.x * direction.x + facing.y * direction.y) >> ONE_BITS;
}

// A point beyond the resident pages counts as sunlit.
bool is_out_of_shade(CapPoint point, uint depth) {
    ivec2 cell = page_corner + ivec2(bitfieldExtract(int(point.cell), 0, 16), bitfieldExtract(int(point.cell), 16, 16));
    if (any(greaterThanEqual(uvec2(cell), uvec2(cells_across)))) return true;
    return is_clear_of(shade[cell_index(cell, cells_across)], point.height + int(depth), icing.shade_slack);
}

void main() {
    uint index = (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * 64 + gl_LocalInvocationIndex;
    if (index >= points.length()) return;
    CapPoint point = points[index];
    CapSnow snow = snows[index];

    bool sunlit = is_out_of_shade(point, snow.cell.depth);
    uint share = point.share, frosting = part_of(is(point, ON_GLASS) ? FULL : FULL * 3 / 5, share);
    if (is(point, ON_WALL)) {
        sunlit = sunlit && toward(point.facing, icing.to_sun) > 0;
        share = part_of(share, max(toward(point.facing, forcing.plaster), 0));
        frosting = is(point, ON_GLASS) ? frosting : 0;
    }
    uint limit = min(point.limit, forcing.limit), melt = is(point, ON_HEATED) ? icing.heated_melt : 0;
    weather(snow.cell, snow.skin, SpotAspect(share, share, 0, frosting, limit, melt, sunlit, false));

    if (is(point, ON_EAVE)) {
        uint fed = snow.cell.depth < FEEDING_UM ? 0 : (sunlit ? icing.from_sun : 0) + (is(point, ON_HEATED) ? icing.from_heat : 0);
        snow.icicle = min(snow.icicle + fed + part_of(icing.from_sleet, share), LONGEST_ICICLE_UM);
        snow.icicle = less(snow.icicle, sunlit ? icing.thaw_sunlit : icing.thaw_shaded);
    }

    // It grows on an edge that faces downwind, and wears away on one that faces the wind.
    ivec2 growth = cornice_growth * ivec2(point.outward * 256.0) >> 8;
    snow.cornice = clamp(int(snow.cornice) + growth.x + growth.y, 0, min(int(snow.cell.depth) * 2, LONGEST_CORNICE_UM));
    snows[index] = snow;
}
