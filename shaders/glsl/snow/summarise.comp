#version 450
// Sums up each changed tile for the CPU, and packs the cells of those that it wants in full.
#include "snow/tile_list.glsl"

// `snow/state/summary.rs` works out the same numbers for a page that has just arrived.
struct TileSums {
    uint mass_low;    // These two are over all cells, in halves as a tally's.
    uint mass_high;
    uint depth;       // This and the next four leave out blocked cells. It holds a tile that is MAX_DEPTH deep.
    uint open_cells;
    uint min_depth;
    uint max_depth;
    int top;          // µm above y = 0
    uint loose_lines; // A bit for each column that has loose snow, and above those for each row.
    uint checksum;    // A change in it shows that loose snow is still moving.
};

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
// For each word of `tiles`, this has those of its tiles that are packed.
layout(binding = 2) restrict readonly buffer Detailed { TileWord detailed[]; };
layout(binding = 3) restrict writeonly buffer Sums { TileSums sums[]; };
layout(binding = 4) restrict writeonly buffer Details { Cell details[]; };

const TileSums NOTHING = TileSums(0, 0, 0, 0, 0xffffffffu, 0, 0, 0, 0);

shared TileSums total;

uint checksum_of(Cell cell, uint place) {
    uint mixed = (cell.mass * 0x9e3779b1u + cell.depth) * 0x85ebca6bu + cell.loose + place * 0xc2b2ae35u;
    return (mixed ^ mixed >> 15) * 0x27d4eb2fu;
}

void add_cell(inout TileSums sum, Cell cell, Ground ground, uint place) {
    sum.mass_low += cell.mass & 0xffff;
    sum.mass_high += cell.mass >> 16;
    sum.loose_lines |= cell.loose > 0 ? 1u << place % TILE | 1u << TILE + place / TILE : 0;
    sum.checksum += checksum_of(cell, place);
    if (has(ground, BLOCKED)) return;
    sum.depth += cell.depth;
    sum.open_cells++;
    sum.min_depth = min(sum.min_depth, cell.depth);
    sum.max_depth = max(sum.max_depth, cell.depth);
    sum.top = max(sum.top, ground.height + int(cell.depth));
}

void main() {
    ListedTile tile;
    if (!find_tile(tile)) return;
    if (gl_LocalInvocationIndex == 0) total = NOTHING;

    TileSums sum = NOTHING;
    TileWord packed = detailed[tile.word];
    uint start = tile.pool_tile * TILE_CELLS, first_detail = (packed.before + count_before(tile, packed.bits)) * TILE_CELLS;
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        uint within = thread_cell(turn);
        Cell cell = cells[start + within];
        add_cell(sum, cell, grounds[start + within], within);
        if ((packed.bits & tile.bit) != 0) details[first_detail + within] = cell;
    }

    barrier();
    atomicAdd(total.mass_low, sum.mass_low);
    atomicAdd(total.mass_high, sum.mass_high);
    atomicAdd(total.depth, sum.depth);
    atomicAdd(total.open_cells, sum.open_cells);
    atomicMin(total.min_depth, sum.min_depth);
    atomicMax(total.max_depth, sum.max_depth);
    atomicMax(total.top, sum.top);
    atomicAdd(total.checksum, sum.checksum);
    if (sum.loose_lines != 0) atomicOr(total.loose_lines, sum.loose_lines);
    barrier();
    if (gl_LocalInvocationIndex == 0) sums[place_in_list()] = total;
}
