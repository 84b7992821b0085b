#version 450
// Carries blowing snow downwind along lines, for one step of weather. A cell gives to the flux where the wind can
// carry more, and takes from it where the wind has slowed. Each cell lies on one line, so nothing races.
//
// A group takes a stretch of a few lines at a time. Its threads weigh up a cell each, one thread for each line
// hands the flux from cell to cell, and then all apply the result.
#include "snow/exposure.glsl"
#include "snow/page_table.glsl"
#include "snow/skin.glsl"
#include "snow/wake.glsl"

SHARED uint DRIFT_RUNS_PER_GROUP = 4;
const int STRETCH = 16;
layout(local_size_x = 64) in;

// Snow that stands 2¹⁸ µm above its shelter meets a wind that carries twice as much. As far below, none is carried.
SHARED int SPEED_UP_BITS = 18;
const int MIN_SPEED_UP = -16 * int(ONE);
// In front of an obstacle the air rises, and carries at least half of its load over the top.
const int MIN_WINDWARD_SPEED_UP = -int(ONE) / 2;
// A drift's density grows from this, in kg/m³, by a step for each so many µm of its depth.
const uint DRIFT_DENSITY = 300;
const uint UM_PER_DENSITY = 7500;
const uint MAX_DRIFT_DENSITY = 500;
// With less than 2²¹ mg/m² of loose snow, a cell feeds the wind in proportion.
SHARED int AMPLE_SNOW_BITS = 21;
// Ground with less shelter than this is open.
const int FAINT_SHELTER_UM = 20000;

// An unbroken stretch of one line over resident pages.
struct DriftRun {
    int line;
    int first_step;
    int end_step;
};

// The flux that entered the runs and the flux that left them, in halves as a tally's.
struct Crossing {
    uvec2 blown_in;
    uvec2 blown_out;
};

layout(binding = 0) restrict buffer Cells { Cell cells[]; };
layout(binding = 1) restrict buffer Skins { Skin skins[]; };
layout(binding = 2) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 3) restrict readonly buffer Exposures { Exposure exposures[]; };
layout(binding = 4) restrict buffer Wakes { uint wakes[]; };
layout(binding = 5) restrict readonly buffer Runs { DriftRun runs[]; };
layout(binding = 6) restrict buffer Crossings { Crossing crossings[]; };
// Flux counts in quanta of 2^quantum_bits mg/m² of one cell. `sunlight.comp` explains the lines.
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 origin;
    ivec2 along;
    ivec2 aside;
    int shear;
    int phase;         // The 2⁻¹⁶ cells aside at which a line starts.
    int drop;          // The still air behind a crest of snow sinks this many µm for each cell along.
    uint quantum_bits;
    uint capacity;     // What the wind can carry over open ground.
    uint supply;       // The share of that which open ground gives it.
    uint stiffness;    // The mg/m² that the capacity grows by, for each µm that the snow rises.
    uint relaxation;   // The sixteenths of a cell in which the flux comes to its capacity.
    uint settling;     // The share of the flux that falls in each cell of still air, in 2⁻³².
    uint open_depth;   // µm
    uint limit;        // µm
    uint filled;       // The section that the flux has filled in this wind, by the step's end, in 256ths of `upwind_room`'s units.
    uint filling;      // The part of that which this step brings.
    uint crossing;     // This step's place in `crossings`.
    uint on_terrain;   // Open ground differs from place to place, so each group judges it by its first cells.
};

// How a cell answers the flux that reaches it. Amounts are in quanta.
struct Demand {
    int carried;    // Flux above this falls.
    int lifted;     // Flux below this takes snow up.
    uint rate;      // The share of the difference that does, in 2⁻³².
    uint soft;      // The most that the cell can give.
    uint room;      // The most that it can take.
    uint lee_room;  // As much of that as lies in still air.
};

shared int tops[STRETCH][DRIFT_RUNS_PER_GROUP];
shared Demand demands[STRETCH][DRIFT_RUNS_PER_GROUP];
// The flux that reaches each cell of the stretch, and last the flux that leaves it.
shared uint fluxes[STRETCH + 1][DRIFT_RUNS_PER_GROUP];

// The count of the open cells among a group's first, and the sums of their depths and of their plenty.
shared uint open_sums[3];

// What a thread needs to know of its cell.
struct Spot {
    uint index;
    Cell cell;
    Ground ground;
    uint wake;
    uint crust;
    uint rut;
    uint water;
};

uint scaled(uint value, uint share) {
    uint high, low;
    umulExtended(value, share, high, low);
    return high;
}

DriftRun run_at(uint index) {
    if (index >= runs.length()) return DriftRun(0, 0, 0);
    return runs[index];
}

// A step past the run's end has the null tile, which is blocked.
uint index_at(DriftRun run, int step) {
    if (step >= run.end_step) return 0;
    return cell_index(origin + along * step + aside * (run.line + ((step * shear + phase) >> 16)), cells_across);
}

Spot spot_at(uint index) {
    return Spot(index, cells[index], grounds[index], wakes[index], skins[index].crust, skins[index].rut, exposures[index].water);
}

// What lies upwind of a run is not resident. Its drifts are taken to trap all the flux until they are full.
uint passing_share(uint wake) {
    return min(less(filled, upwind_room(wake) * 256), filling) * ONE / filling;
}

uint drift_density(Cell cell) {
    return min(DRIFT_DENSITY + cell.depth / UM_PER_DENSITY, MAX_DRIFT_DENSITY);
}

uint room_below(uint depth, Cell cell) {
    return min(min(less(depth, cell.depth), MAX_MASS / MAX_DRIFT_DENSITY) * drift_density(cell), MAX_MASS - cell.mass) >> quantum_bits;
}

// Returns the share of what the wind could carry that this much soft snow gives it.
uint plenty_of(uint soft) {
    return min(soft, 1 << AMPLE_SNOW_BITS) >> (AMPLE_SNOW_BITS - ONE_BITS);
}

// Returns the depth on open ground, and its supply. Every thread must call it, each with one of the runs' first cells.
uvec2 open_ground(uint index) {
    if (gl_LocalInvocationIndex == 0) open_sums = uint[](0, 0, 0);
    barrier();
    if (on_terrain != 0 && grounds[index].traits == 0 && skins[index].rut == 0 && abs(shelter_um(wakes[index])) < FAINT_SHELTER_UM) {
        atomicAdd(open_sums[0], 1);
        atomicAdd(open_sums[1], cells[index].depth);
        atomicAdd(open_sums[2], plenty_of(less(cells[index].mass, skins[index].crust)));
    }
    barrier();
    return open_sums[0] == 0 ? uvec2(open_depth, supply) : uvec2(open_sums[1], open_sums[2]) / open_sums[0];
}

// `lee_depth` is how far above the ground the air is still.
Demand demand_of(Cell cell, uint crust, uint wake, uint lee_depth, uint depth_in_open) {
    int exposed = int(cell.depth) - int(depth_in_open) - shelter_um(wake);
    int speed_up = clamp(exposed >> (SPEED_UP_BITS - ONE_BITS), is_windward(wake) ? MIN_WINDWARD_SPEED_UP : MIN_SPEED_UP, int(ONE));
    int carried = int(capacity) + sign(speed_up) * int(scaled(capacity << 6, uint(abs(speed_up)) << 12));

    uint soft = lee_depth > cell.depth ? 0 : less(cell.mass, crust);
    // The rate allows for the change that it makes to the wind, so that no step is long enough to overshoot.
    uint density = speed_up < 0 && soft == 0 ? drift_density(cell) : clamp(cell.mass / max(cell.depth, 1), 10, drift_density(cell));
    uint rate = 0xffffffffu / (relaxation + stiffness * 16 / density) * 16;
    return Demand(
        carried,
        int(part_of(max(carried, 0), plenty_of(soft))),
        rate,
        min(soft, MAX_REMOVED) >> quantum_bits,
        room_below(limit, cell),
        room_below(min(lee_depth, limit), cell));
}

uint flux_after(uint flux, Demand demand) {
    uint slowed = min(scaled(max(int(flux) - demand.carried, 0), demand.rate), demand.room);
    uint stilled = min(scaled(flux, settling), demand.lee_room);
    uint lifted = min(scaled(max(demand.lifted - int(flux), 0), demand.rate), demand.soft);
    return less(flux, max(slowed, stilled)) + lifted;
}

void apply(Spot spot, uint flux_in, uint flux_out) {
    Cell cell = spot.cell;
    uint depth_before = cell.depth;
    if (flux_in > flux_out) {
        uint mass = (flux_in - flux_out) << quantum_bits, density = drift_density(cell);
        uint depth = (mass + density - 1) / density;
        give(cell, Parcel(mass, depth), false);
        if (spot.rut != 0) fill_rut(skins[spot.index], depth);
    } else {
        remove_mass(cell, (flux_out - flux_in) << quantum_bits);
    }
    cell.change += int(cell.depth - depth_before);
    cells[spot.index] = cell;
}

void main() {
    uint lane = gl_LocalInvocationIndex % DRIFT_RUNS_PER_GROUP, first_run = gl_WorkGroupID.x * DRIFT_RUNS_PER_GROUP;
    int place = int(gl_LocalInvocationIndex / DRIFT_RUNS_PER_GROUP), longest = 0;
    for (uint other = first_run; other < first_run + DRIFT_RUNS_PER_GROUP; other++) {
        longest = max(longest, run_at(other).end_step - run_at(other).first_step);
    }
    DriftRun run = run_at(first_run + lane);
    uvec2 open = open_ground(index_at(run, run.first_step + place));
    uint open_flux = part_of(capacity, open.y), inflow = 0;
    if (run.first_step < run.end_step) inflow = part_of(open_flux, passing_share(wakes[index_at(run, run.first_step)]));

    uint flux = inflow;
    int entering_lee = 0;
    // The stretches come one after another, so each is loaded while the one before is worked on.
    Spot coming = spot_at(index_at(run, run.first_step + place));
    uint later_index = index_at(run, run.first_step + place + STRETCH);
    for (int done = 0; done < longest; done += STRETCH) {
        int step = run.first_step + done + place;
        Spot spot = coming;
        coming = spot_at(later_index);
        later_index = index_at(run, step + STRETCH * 2);
        Cell cell = spot.cell;
        Ground ground = spot.ground;
        bool is_reached = !has(ground, BLOCKED | WARM) && (spot.water & 255) != 0;
        tops[place][lane] = is_reached ? ground.height + int(cell.depth) : 0;
        barrier();

        int lee = entering_lee - place * drop;
        entering_lee = max(entering_lee - STRETCH * drop, 0);
        for (int earlier = 0; earlier < STRETCH; earlier++) {
            int top = tops[earlier][lane];
            lee = max(lee, earlier < place ? top - (place - earlier) * drop : 0);
            entering_lee = max(entering_lee, top - (STRETCH - earlier) * drop);
        }
        demands[place][lane] = is_reached ? demand_of(cell, spot.crust, spot.wake, max(lee - ground.height, 0), open.x) : Demand(0, 0, 0, 0, 0, 0);
        barrier();

        if (place == 0) {
            for (int next = 0; next < STRETCH; next++) {
                fluxes[next][lane] = flux;
                flux = flux_after(flux, demands[next][lane]);
            }
            fluxes[STRETCH][lane] = flux;
        }
        barrier();

        uint flux_in = fluxes[place][lane], flux_out = fluxes[place + 1][lane];
        if (flux_in != flux_out) apply(spot, flux_in, flux_out);
        // A roof is as exposed as open ground, so as much blows across it.
        uint shown = has(ground, SHELTERED) ? open_flux : flux_out;
        if (step < run.end_step) wakes[spot.index] = with_flux(spot.wake, shown / max(capacity / FLUX_STEPS, 1));
    }

    if (place != 0) return;
    atomicAdd(crossings[crossing].blown_in.x, inflow & 0xffff);
    atomicAdd(crossings[crossing].blown_in.y, inflow >> 16);
    atomicAdd(crossings[crossing].blown_out.x, flux & 0xffff);
    atomicAdd(crossings[crossing].blown_out.y, flux >> 16);
}
