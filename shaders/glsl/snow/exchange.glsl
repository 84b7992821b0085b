// Moves snow between neighbours, in place and without a race: each thread owns a 2×2 block, and
// whatever one of its cells loses another gains. Four passes, shifted by `phase`, reach every pair.
#extension GL_EXT_control_flow_attributes : require
#include "snow/page_table.glsl"
#include "snow/resident_tiles.glsl"

layout(binding = 0) restrict buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };

// Corners are numbered x + 2z. Sides come first, then the two diagonals.
const ivec2 PAIRS[6] = ivec2[](ivec2(0, 1), ivec2(2, 3), ivec2(0, 2), ivec2(1, 3), ivec2(0, 3), ivec2(1, 2));

struct Spot {
    ivec2 at;
    Cell cell;
    Ground ground;
};

// What becomes of the snow that moves.
const uint SLIDES = 0; // It stays loose.
const uint BLURS = 1;
const uint CREEPS = 2; // It is eased in with the step of weather.

// Returns the µm to move from the higher spot to the lower, which lies `drop` µm below it.
uint flow(Spot high, Spot low, uint drop, bool diagonal);

// Returns whether a block with these cells may be passed over, whatever its ground. Most are.
bool is_still(Cell a, Cell b, Cell c, Cell d);

// `closed` has a bit for each neighbour that the group's tile must not touch: east, south and south-east.
void exchange(ivec2 cells_across, ivec2 phase, uint manner, uint closed) {
    ListedTile tile;
    ivec2 first_cell;
    if (!find_tile(tile, first_cell)) return;
    ivec2 within = ivec2(gl_LocalInvocationID.xy) * 2 + phase;
    bvec2 crosses = equal(within, ivec2(TILE - 1));
    if ((closed & (uint(crosses.x) | uint(crosses.y) << 1 | uint(all(crosses)) << 2)) != 0) return;
    ivec2 block = first_cell + within;

    uint indices[4];
    Cell after[4];
    for (int corner = 0; corner < 4; corner++) {
        indices[corner] = cell_index(min(block + ivec2(corner & 1, corner >> 1), cells_across - 1), cells_across);
        after[corner] = cells[indices[corner]];
    }
    if (is_still(after[0], after[1], after[2], after[3])) return;

    Spot spots[4];
    bool open[4];
    for (int corner = 0; corner < 4; corner++) {
        spots[corner] = Spot(block + ivec2(corner & 1, corner >> 1), after[corner], grounds[indices[corner]]);
        open[corner] = all(lessThan(spots[corner].at, cells_across)) && !has(spots[corner].ground, BLOCKED);
    }

    bool moved = false, sides_open = true;
    [[unroll]] for (int pair = 0; pair < 6; pair++) {
        int a = PAIRS[pair].x, b = PAIRS[pair].y;
        bool diagonal = pair >= 4;
        bool joined = diagonal ? sides_open : open[a] && open[b] && !has(spots[a].ground, pair < 2 ? WALL_EAST : WALL_SOUTH);
        sides_open = sides_open && joined;
        if (!joined) continue;

        int drop = spots[a].ground.height + int(spots[a].cell.depth) - spots[b].ground.height - int(spots[b].cell.depth);
        // Choosing between values, and not indices, keeps the block in registers.
        bool falls = drop > 0;
        Cell giver = falls ? after[a] : after[b], taker = falls ? after[b] : after[a];
        uint depth = flow(falls ? spots[a] : spots[b], falls ? spots[b] : spots[a], abs(drop), diagonal);
        if (depth == 0) continue;
        Parcel parcel = take(giver, depth);
        if (parcel.depth > 0 && give(taker, parcel, manner == SLIDES)) {
            after[a] = falls ? giver : taker;
            after[b] = falls ? taker : giver;
            moved = true;
        }
    }

    for (int corner = 0; corner < 4; corner++) {
        if (manner == CREEPS) after[corner].change += int(after[corner].depth - spots[corner].cell.depth);
        if (moved && open[corner]) cells[indices[corner]] = after[corner];
    }
}
