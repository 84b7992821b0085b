#version 450
// One step of weather over a list of tiles that lie on terrain, each cell by its height, its slope and the land around it.
// Each tile has two turnovers. The second has the mass that the wind laid down, and the mass that it took.
#include "snow/cell_weather.glsl"
#include "terrain/air_bands.glsl"
#include "terrain/cell_relief.glsl"

layout(push_constant) uniform Push {
    ivec2 cells_across;
    uint first_turnover; // The list's first tile has this one, and the next.
    uint earlier_steps;  // This many steps of the same tick have already written the turnovers.
    uint blown;          // The mg/m² that the step's wind takes from a bare crest, and lays in a full lee.
    uint blown_so_far;   // The same for all the steps since the wind turned.
    uint drift_limit;    // µm
};

// In a gale, a full lee gets this much more of the fall, and a crest this much less.
const uint LEE_GAIN = ONE * 3 / 10;
const uint MAX_SHARE = ONE * 4 - 1;
const uint DRIFT_DENSITY = 300;
// With less than this many mg/m² of soft snow on it, a lee has little upwind either.
const uint AMPLE_SNOW = 1 << 21;

// How a cell stands among the hills.
struct Situation {
    uint band;
    uint share;
    int shelter;
    uint sun_gain;
};

Situation situation_of(ivec2 cell) {
    ReliefQuad quad = quad_under(cell);
    ivec4 both, shelters;
    for (int corner = 0; corner < 4; corner++) {
        both[corner] = int(nodes[quad.corners[corner]].band_and_share);
        shelters[corner] = shelter_of(quad.corners[corner], relief.wind_bearing);
    }
    uint band = blend(both & 0xffff, quad.along), share = blend(both >> 16 & 0xffff, quad.along);
    return Situation(band, share, blend(shelters, quad.along), sun_gain(quad));
}

uint share_of_fall(Situation here) {
    uint change = part_of(part_of(abs(here.shelter), LEE_GAIN), forcing.windiness);
    return part_of(here.share, here.shelter > 0 ? ONE + change : ONE - change);
}

// Returns the mass that the wind laid on the cell, and the mass that it took.
uvec2 blow(inout Cell cell, inout Skin skin, Situation here) {
    uint soft = less(cell.mass, skin.crust), moved = part_of(blown, abs(here.shelter)), depth_before = cell.depth;
    uvec2 masses = uvec2(0);
    if (here.shelter < 0) {
        masses.y = min(moved, soft);
        remove_mass(cell, masses.y);
    } else {
        // Once the wind has blown as much as lies here, the crests that feed the lee are running bare.
        uint left = min(soft / (max(blown_so_far, AMPLE_SNOW) >> ONE_BITS), ONE);
        uint fed = part_of(part_of(moved, min(here.share, ONE)), part_of(left, left));
        uint depth = min(fed / DRIFT_DENSITY, less(drift_limit, cell.depth));
        if (give(cell, Parcel(depth * DRIFT_DENSITY, depth), false)) masses.x = depth * DRIFT_DENSITY;
        fill_rut(skin, cell.depth - depth_before);
    }
    cell.change += int(cell.depth - depth_before);
    return masses;
}

void main() {
    ListedTile tile;
    ivec2 corner;
    if (!find_tile(tile, corner)) return;
    uint start = tile.pool_tile * TILE_CELLS, place = first_turnover + place_in_list() * 2;
    begin_tallies();

    uvec4 turned = uvec4(0), moved = uvec4(0);
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        ivec2 at = corner + within_tile(thread_cell(turn));
        if (any(greaterThanEqual(at, cells_across))) continue;
        uint index = start + thread_cell(turn);
        Cell cell = cells[index];
        Skin skin = skins[index];
        Ground ground = grounds[index];
        Situation here = situation_of(at);

        Air air = air_at(here.band);
        air.melt_sunlit = air.melt_shaded + part_of(less(air.melt_sunlit, air.melt_shaded), here.sun_gain);
        SpotAspect aspect = aspect_of(index, ground, cell.depth, air);
        aspect.snow_share = min(part_of(aspect.snow_share, share_of_fall(here)), MAX_SHARE);
        turned += in_halves(weather(cell, skin, aspect, air));
        if (!has(ground, SHELTERED | WARM)) moved += in_halves(blow(cell, skin, here));
        cells[index] = cell;
        skins[index] = skin;
    }

    add_turnover(place, tally(turned), earlier_steps);
    add_turnover(place + 1, tally(moved), earlier_steps);
}
