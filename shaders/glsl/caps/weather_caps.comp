#version 450
// One step of weather on every cap and wall, each point by its own sun and wind.
#include "caps/point.glsl"
#include "caps/cap_tally.glsl"
#include "snow/page_table.glsl"
#include "snow/weathering.glsl"
#include "terrain/air_bands.glsl"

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
layout(binding = 7) restrict readonly buffer Covers { Span covers[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 page_corner;
    ivec2 cornice_growth; // µm, in the wind's direction
    ivec2 upwind;         // The cells in a metre against the wind, times 16. It is 0 in calm air.
    uint erosion;         // The mg/m² that the wind takes from a windward edge.
    uint earlier_steps;   // This many steps of the same tick have already written the tallies.
};

const uint LONGEST_ICICLE_UM = 450000;
// Thinner snow feeds no icicle.
const uint FEEDING_UM = 2000;
// A cornice reaches out no further than this, nor than twice the depth of the snow behind it.
const int LONGEST_CORNICE_UM = 400000;
// The cover is read at these distances upwind, in dm. The first is downwind, since snow piles before a wall too.
const int PROBES_DM[7] = int[](-4, 3, 6, 11, 18, 30, 50);
// A lee is this many times as long as its obstacle is tall. A lower obstacle has none.
const int LEE_HEIGHTS = 9, LOWEST_OBSTACLE_MM = 120;
// The wind speeds up over a drop of this height, and scours this far behind its edge.
const int FULL_DROP_MM = 500, SCOURED_DM = 30;
// In a gale, a lee gets this much more of the fall, and an edge this much less.
const uint LEE_GAIN = ONE * 3 / 5, EDGE_LOSS = ONE * 2 / 5;

// How a point stands to the wind. Each is a share, up to ONE.
struct Windage {
    uint lee;
    uint edge;
};

bool is(CapPoint point, uint trait) {
    return (point.traits & trait) != 0;
}

int toward(ivec2 facing, ivec2 direction) {
    return (facing.x * direction.x + facing.y * direction.y) >> ONE_BITS;
}

ivec2 cell_of(CapPoint point) {
    return page_corner + ivec2(bitfieldExtract(int(point.cell), 0, 16), bitfieldExtract(int(point.cell), 16, 16));
}

// Returns the index of a cell, or one in the null tile if it is beyond the resident pages.
uint index_at(ivec2 cell) {
    return any(greaterThanEqual(uvec2(cell), uvec2(cells_across))) ? 0 : cell_index(cell, cells_across);
}

// A point beyond the resident pages counts as sunlit.
bool is_out_of_shade(CapPoint point, uint depth) {
    uint index = index_at(cell_of(point));
    return !is_resident(index) || is_clear_of(shade[index], point.height + int(depth), icing.shade_slack);
}

Windage windage_of(CapPoint point) {
    int lee = 0, edge = 0;
    for (int probe = 0; probe < PROBES_DM.length() && upwind != ivec2(0); probe++) {
        int distance_dm = PROBES_DM[probe];
        uint index = index_at(cell_of(point) + (upwind * distance_dm + sign(upwind * distance_dm) * 80) / 160);
        int rise_mm = is_resident(index) ? (covers[index].top - point.height) / 1000 : 0;
        if (rise_mm > LOWEST_OBSTACLE_MM) {
            lee = max(lee, int(ONE) - abs(distance_dm) * 100 * int(ONE) / (rise_mm * LEE_HEIGHTS));
        } else if (distance_dm > 0) {
            edge = max(edge, clamp(-rise_mm, 0, FULL_DROP_MM) * int(ONE) / FULL_DROP_MM * max(SCOURED_DM - distance_dm, 0) / SCOURED_DM);
        }
    }
    return Windage(lee, part_of(edge, ONE - lee));
}

// Returns the mass that fell, the mass that melted, and the mass that was blown off.
uvec3 weather_point(CapPoint point, inout CapSnow snow) {
    bool sunlit = is_out_of_shade(point, snow.cell.depth);
    uint share = point.share, frosting = part_of(is(point, ON_GLASS) ? FULL : FULL * 3 / 5, share), eroding = 0;
    if (is(point, ON_WALL)) {
        sunlit = sunlit && toward(point.facing, icing.to_sun) > 0;
        share = part_of(share, max(toward(point.facing, forcing.plaster), 0));
        frosting = is(point, ON_GLASS) ? frosting : 0;
    } else {
        Windage wind = windage_of(point);
        share = part_of(share, ONE + part_of(part_of(LEE_GAIN, wind.lee), forcing.windiness) - part_of(part_of(EDGE_LOSS, wind.edge), forcing.windiness));
        // The edge that the wind leaves by catches as much as it loses, and builds a cornice from that.
        ivec2 outward = ivec2(point.outward * 256.0);
        bool is_downwind = outward.x * upwind.x + outward.y * upwind.y < -128 * max(abs(upwind.x), abs(upwind.y));
        eroding = is_downwind ? 0 : part_of(erosion, (ONE - wind.lee) / 4 + wind.edge * 3 / 4);
    }
    uint limit = min(point.limit, forcing.limit), melt = is(point, ON_HEATED) ? icing.heated_melt : 0, depth_before = snow.cell.depth;
    SpotAspect aspect = SpotAspect(share, share, 0, frosting, limit, melt, sunlit, false);
    uvec2 turned = weather(snow.cell, snow.skin, aspect, air_at(point.traits >> BAND_BIT));
    uint blown_off = min(eroding, less(snow.cell.mass, snow.skin.crust));
    remove_mass(snow.cell, blown_off);
    snow.cell.change = int(snow.cell.depth - depth_before);

    if (is(point, ON_EAVE)) {
        uint fed = snow.cell.depth < FEEDING_UM ? 0 : (sunlit ? icing.from_sun : 0) + (is(point, ON_HEATED) ? icing.from_heat : 0);
        snow.icicle = min(snow.icicle + fed + part_of(icing.from_sleet, share), LONGEST_ICICLE_UM);
        snow.icicle = less(snow.icicle, sunlit ? icing.thaw_sunlit : icing.thaw_shaded);
    }

    // It grows on an edge that faces downwind, and wears away on one that faces the wind.
    ivec2 growth = cornice_growth * ivec2(point.outward * 256.0) >> 8;
    snow.cornice = clamp(int(snow.cornice) + growth.x + growth.y, 0, min(int(snow.cell.depth) * 2, LONGEST_CORNICE_UM));
    return uvec3(turned, blown_off);
}

void main() {
    uint index = group_index() * 64 + gl_LocalInvocationIndex;
    begin_tallies();
    uvec3 masses = uvec3(0);
    if (index < points.length()) {
        CapSnow snow = snows[index];
        masses = weather_point(points[index], snow);
        snows[index] = snow;
    }

    uvec4 fallen = tally_over_areas(masses.x, index);
    uvec4 melted = tally_over_areas(masses.y, index);
    uvec4 blown_off = tally_over_areas(masses.z, index);
    if (!writes_tally()) return;
    CapTally earlier = CapTally(uvec4(0), uvec4(0), uvec4(0), uvec4(0));
    if (earlier_steps > 0) earlier = tallies[group_index()];
    tallies[group_index()] = CapTally(earlier.fallen + fallen, earlier.melted + melted, earlier.blown_off + blown_off, uvec4(0));
}
