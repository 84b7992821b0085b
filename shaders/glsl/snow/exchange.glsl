// Moves snow between neighbours, in place and without a race: each thread owns a 2×2 block, and
// whatever one of its cells loses another gains. Four passes, shifted by `phase`, reach every pair.
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"

layout(binding = 0) restrict buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 2) restrict readonly buffer Tiles { uint tiles[]; };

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

void exchange(ivec2 cells_across, ivec2 phase, uint manner) {
    if (place_in_list() >= tiles.length()) return;
    ivec2 block = tile_corner(tiles[place_in_list()], cells_across) + ivec2(gl_LocalInvocationID.xy) * 2 + phase;

    Spot spots[4];
    Cell after[4];
    bool open[4];
    for (int corner = 0; corner < 4; corner++) {
        ivec2 at = block + ivec2(corner & 1, corner >> 1);
        uint index = cell_index(min(at, cells_across - 1), cells_across);
        spots[corner] = Spot(at, Cell(0, 0, 0, 0), grounds[index]);
        open[corner] = all(lessThan(at, cells_across)) && !has(spots[corner].ground, BLOCKED);
        if (open[corner]) spots[corner].cell = cells[index];
        after[corner] = spots[corner].cell;
    }

    bool moved = false, sides_open = true;
    for (int pair = 0; pair < 6; pair++) {
        int a = PAIRS[pair].x, b = PAIRS[pair].y;
        bool diagonal = pair >= 4;
        bool joined = diagonal ? sides_open : open[a] && open[b] && !has(spots[a].ground, pair < 2 ? WALL_EAST : WALL_SOUTH);
        sides_open = sides_open && joined;
        if (!joined) continue;

        int drop = spots[a].ground.height + int(spots[a].cell.depth) - spots[b].ground.height - int(spots[b].cell.depth);
        int high = drop > 0 ? a : b, low = a + b - high;
        Cell giver = after[high];
        Parcel parcel = take(giver, flow(spots[high], spots[low], abs(drop), diagonal));
        if (parcel.depth > 0 && give(after[low], parcel, manner == SLIDES)) {
            after[high] = giver;
            moved = true;
        }
    }

    for (int corner = 0; corner < 4; corner++) {
        if (manner == CREEPS) after[corner].change += int(after[corner].depth - spots[corner].cell.depth);
        if (moved && open[corner]) cells[cell_index(spots[corner].at, cells_across)] = after[corner];
    }
}
