// What the passes that weather a list of tiles share.
#include "snow/resident_tiles.glsl"
#include "snow/exposure.glsl"
#include "snow/tally.glsl"
#include "snow/weathering.glsl"

// The mass that fell on a tile and melted there, in halves as a tally's.
struct Turnover {
    uvec2 fallen;
    uvec2 melted;
};

layout(binding = 1) restrict buffer Cells { Cell cells[]; };
layout(binding = 2) restrict buffer Skins { Skin skins[]; };
layout(binding = 3) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 4) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 5) restrict readonly buffer Shade { Span shade[]; };
layout(binding = 6) restrict buffer Turnovers { Turnover turnovers[]; };

const uint GROUND_FROSTING = ONE * 3 / 5;

uint between(uint calm, uint gale) {
    return (calm * (ONE - forcing.windiness) + gale * forcing.windiness) >> ONE_BITS;
}

SpotAspect aspect_of(uint index, Ground ground, uint depth, Air air) {
    // By night and under full cloud, the shade need not be read.
    bool sun_matters = air.melt_sunlit != air.melt_shaded || forcing.drying_sunlit != forcing.drying_shaded
        || forcing.defrost_sunlit != forcing.defrost_shaded;
    Exposure exposure = exposures[index];
    uvec3 water = (uvec3(exposure.water) >> uvec3(0, 8, 16) & 255u) * ONE / 255;
    return SpotAspect(
        between(exposure.snow & FULL, exposure.snow >> 16),
        between(water.x, water.y),
        water.z,
        part_of(part_of(FULL, GROUND_FROSTING), water.x),
        forcing.limit,
        0,
        sun_matters && is_sunlit(ground, depth, shade[index]),
        has(ground, WARM));
}

// Every thread may call it with the result of `tally`.
void add_turnover(uint place, uvec4 turned, uint earlier_steps) {
    if (gl_LocalInvocationIndex != 0) return;
    if (earlier_steps > 0) turned += uvec4(turnovers[place].fallen, turnovers[place].melted);
    turnovers[place] = Turnover(turned.xy, turned.zw);
}
