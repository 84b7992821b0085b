// The relief at a cell of the snow. It is all in integers, so that every device weathers the snow alike.
#include "terrain/relief.glsl"

// Positions count nodes, as a whole number and a fraction in 2⁻³².
layout(binding = 13) uniform ReliefMap {
    ivec2 nodes_across;
    ivec2 first;          // The first resident cell's position.
    uvec2 first_fraction;
    ivec2 step;           // The step from one cell to the next.
    uvec2 step_fraction;
    uvec2 sun_bearing;
    uvec2 wind_bearing;
    ivec2 sun_run;        // How far the way to the sun goes along x and z for each step up, in 256ths.
    ivec4 sun_sine;       // Its x is the sine of the sun's elevation, up to ONE.
} relief;

// A slope that faces a low sun gets at most this much more of it than level ground does.
const int MAX_SUN_GAIN = int(ONE) * 5 / 2;

// The four nodes around a cell, from the north-west, and the shares of the way across them.
struct ReliefQuad {
    uvec4 corners;
    ivec2 along;
};

ReliefQuad quad_under(ivec2 cell) {
    uvec2 whole, fraction, carry;
    umulExtended(uvec2(cell), relief.step_fraction, whole, fraction);
    fraction = uaddCarry(fraction, relief.first_fraction, carry);
    ivec2 before = relief.first + cell * relief.step + ivec2(whole + carry);
    ivec4 ends = clamp(ivec4(before, before + 1), ivec4(0), relief.nodes_across.xyxy - 1);
    return ReliefQuad(uvec4(ends.yyww * relief.nodes_across.x + ends.xzxz), ivec2(fraction >> (32 - ONE_BITS)));
}

// Each value must fit in 17 signed bits.
int blend(ivec4 corners, ivec2 along) {
    ivec2 rows = corners.xz + (((corners.yw - corners.xz) * along.x) >> ONE_BITS);
    return rows.x + (((rows.y - rows.x) * along.y) >> ONE_BITS);
}

// Returns the sunlight on each m² of the map, as a share of that on level ground. It is 0 on a slope that faces away.
uint sun_gain(ReliefQuad quad) {
    ivec4 gains;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 rise = slope_of(quad.corners[corner]) * relief.sun_run;
        gains[corner] = clamp(int(ONE) - ((rise.x + rise.y) >> 6), -int(ONE), MAX_SUN_GAIN);
    }
    return max(blend(gains, quad.along), 0);
}
