// One step of weather at one spot, on the ground or on a cap. `snow/weather/forcing.rs` has the rates.
// `snow/weather/open_ground.rs` has the same rule for open ground, and must change with it.
#include "snow/field.glsl"
#include "snow/skin.glsl"

SHARED int UNSET = -1000000;
// The share by which snow settles has this many bits.
SHARED int SETTLING_BITS = 20;

// What the step brings to open, level ground. Shares count up to ONE.
layout(binding = 0) uniform Forcing {
    ivec2 plaster;        // A wall's share of the fall is this, dotted with its normal.
    uint laid;            // µm that lie, however warm the ground.
    uint snow;            // µm
    uint sleet;           // mg/m²
    uint rain;            // µm
    uint windiness;       // This runs from calm to a gale.
    uint limit;           // µm
    uint melt_sunlit;     // mg/m²
    uint melt_shaded;
    uint settling;        // The share of the way to `densest`.
    uint densest;
    int warmth_set;
    int warmth_goal;      // The warmth that bare ground tends toward.
    uint warmth_lag;      // The share of the way there.
    int chillable;        // The warmest ground that the flakes cool to 0 °C.
    uint chill_left;      // The share of its warmth that warmer ground keeps.
    uint runoff;          // The share of bare ground's water that leaves.
    uint drying_sunlit;   // µm
    uint drying_shaded;
    uint rime;            // The share of the way to full frost.
    uint defrost_sunlit;  // The frost that goes, up to FULL.
    uint defrost_shaded;
    uint refreeze;
} forcing;

// The parts of the forcing that change with height.
struct Air {
    uint snow;
    uint sleet;
    uint rain;
    uint melt_sunlit;
    uint melt_shaded;
    uint densest;
    int warmth_set;
    int warmth_goal;
    int chillable;
    uint chill_left;
    uint runoff;
    uint refreeze;
};

// How a spot stands to the weather.
struct SpotAspect {
    uint snow_share;
    uint rain_share;
    uint pool;     // This is ONE in a gutter or a dip.
    uint frosting; // The most frost that it takes.
    uint limit;
    uint melt;     // mg/m², besides the weather's.
    bool sunlit;
    bool warm;
};

// Flakes cool the ground toward this.
SHARED int SLUSH_WARMTH = -192;
// Ground that is frozen, but held at 0 °C by the snow on it.
SHARED int FROZEN = -1;
// On ground that has only just cooled, two fifths lie at first, and all of it at full coverage.
SHARED uint FIRST_LYING = 6553;
SHARED uint FULL_COVERAGE_UM = 100000;
SHARED uint SLEET_DENSITY = 500;
// This much water crusts all the snow under it, and less does so in proportion.
SHARED uint CRUSTING_MG = 20000;

// Trodden snow is packed already, so a track grows shallower as the snow around it sinks.
void settle(inout Cell cell, inout uint rut, Air air) {
    uint untrodden = cell.depth + rut, density = fine_density(cell.mass, untrodden), sinking, unused;
    umulExtended(untrodden, min(forcing.settling * less(air.densest * 16, density) / density, 1 << SETTLING_BITS - 1) << 32 - SETTLING_BITS, sinking, unused);
    cell.depth -= less(sinking, rut);
    rut = less(rut, sinking);
}

// Falling flakes draw the warmth from the ground, and melt until it is gone.
uint share_that_lies(inout int warmth, uint depth, Air air) {
    if (warmth < 0) return ONE;
    if (warmth > air.chillable) {
        warmth = max(int(part_of(warmth - SLUSH_WARMTH, air.chill_left)) + SLUSH_WARMTH, 1);
        return 0;
    }
    uint in_time = ONE - warmth * ONE / air.chillable;
    warmth = 0;
    return part_of(in_time, FIRST_LYING + (ONE - FIRST_LYING) * min(depth, FULL_COVERAGE_UM) / FULL_COVERAGE_UM);
}

// A track takes the fall twice over, so it has gone once as much has fallen as it was deep.
// Returns the mass laid.
uint lay(inout Cell cell, inout uint rut, uint fall, uint limit) {
    uint fresh = min(fall, less(limit, cell.depth + rut)), filled = min(fall, rut);
    // The first of it only undoes the packing, which moved no mass.
    uint blown_in = min(less((cell.depth + filled) * FRESH_DENSITY, cell.mass), filled * FRESH_DENSITY);
    Parcel parcel = Parcel(fresh * FRESH_DENSITY + blown_in, fresh + filled);
    if (!give(cell, parcel, false)) return 0;
    rut -= filled;
    return parcel.mass;
}

uint soak(inout Cell cell, uint mass, uint limit) {
    uint depth = min(mass / SLEET_DENSITY, less(limit, cell.depth));
    mass = min(mass, less(min(cell.depth + depth, MAX_MASS / ICE_DENSITY) * ICE_DENSITY, cell.mass));
    return give(cell, Parcel(mass, min(depth, mass / SLEET_DENSITY)), false) ? mass : 0;
}

uint melt(inout Cell cell, inout uint rut, uint mass) {
    mass = min(mass, cell.mass);
    if (mass == cell.mass) {
        rut = 0;
    } else if (mass > 0) {
        rut = less(rut, less(depth_of(mass, cell.mass, cell.depth + rut), depth_of(mass, cell.mass, cell.depth)));
    }
    remove_mass(cell, mass);
    return mass;
}

// Most of it soaks away or runs to the gutters, which hold it six times as long.
uint water_after(uint water, uint gained_um, SpotAspect aspect, Air air, bool has_snow) {
    water += part_of(gained_um, ONE * 3 / 10 + aspect.pool * 3);
    if (has_snow) return min(water, FULL);
    water -= part_of(water, part_of(air.runoff, ONE - aspect.pool * 5 / 6));
    return min(less(water, aspect.sunlit ? forcing.drying_sunlit : forcing.drying_shaded), FULL);
}

// Returns the mass that fell, and the mass that melted.
uvec2 weather(inout Cell cell, inout Skin skin, SpotAspect aspect, Air air) {
    Film film = film_of(skin);
    uint depth_before = cell.depth;
    if (air.warmth_set != UNSET) film.warmth = air.warmth_set;
    uint thrown = thrown_um(skin);
    if (skin.rut > 0) skin.crust = cell.mass;
    if (cell.depth > 0) {
        film.warmth = clamp(film.warmth, FROZEN, 0);
        settle(cell, skin.rut, air);
    }

    uint flakes = part_of(air.snow, aspect.snow_share), sleet = part_of(air.sleet, aspect.snow_share);
    uint lying = flakes > 0 && !aspect.warm ? part_of(flakes, share_that_lies(film.warmth, cell.depth, air)) : 0;
    uint melted = (flakes - lying) * FRESH_DENSITY + (cell.depth > 0 ? 0 : sleet), fallen = melted;
    if (cell.depth > 0) fallen += soak(cell, sleet, aspect.limit);
    if (!aspect.warm) lying += part_of(forcing.laid, aspect.snow_share);
    fallen += lay(cell, skin.rut, lying, aspect.limit);

    uint thaw = aspect.melt + (aspect.sunlit ? air.melt_sunlit : air.melt_shaded);
    thaw = melt(cell, skin.rut, aspect.warm ? MAX_MASS : thaw);
    melted += thaw;
    cell.change = int(cell.depth - depth_before);
    skin.crust = min(skin.crust, cell.mass);
    skin.crust += part_of(cell.mass - skin.crust, min(thaw + sleet, CRUSTING_MG) * ONE / CRUSTING_MG);

    bool has_snow = cell.depth > 0;
    if (has_snow) {
        film.warmth = clamp(film.warmth, FROZEN, 0);
    } else {
        int goal = flakes > 0 ? min(air.warmth_goal, film.warmth) : air.warmth_goal;
        int lagged = film.warmth + (((goal - film.warmth) * int(forcing.warmth_lag) + int(ONE / 2)) >> ONE_BITS);
        // Ground that flakes are still melting on has not frozen.
        film.warmth = flakes > 0 && film.warmth >= 0 ? max(lagged, min(film.warmth, 1)) : lagged;
    }
    film.water = water_after(film.water, melted / 1000 + part_of(air.rain, aspect.rain_share), aspect, air, has_snow);
    film.slush = has_snow ? min(less(film.slush, air.refreeze + lying * 4) + min(thaw + sleet, 1 << 20) / 2, FULL) : 0;
    film.frost += aspect.warm ? 0 : part_of(less(aspect.frosting, film.frost), forcing.rime);
    film.frost = less(film.frost, (aspect.sunlit ? forcing.defrost_sunlit : forcing.defrost_shaded) + lying * 8);
    skin = with_film(skin, film);
    if (skin.rut == 0) skin.prints = has_snow ? less(thrown, lying * 2) : 0;
    return uvec2(fallen, melted);
}
