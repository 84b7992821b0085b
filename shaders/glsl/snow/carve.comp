#version 450
// Applies a tick's edits. Each tile is loaded once, takes its own edits in order, and is stored once.
#include "snow/tile_group.glsl"
#include "snow/edit.glsl"

struct Bin {
    uint tile;
    uint first; // Its stretch of `order` and of `tallies`.
    uint count;
};

// The snow that one edit moved in one tile. Low and high 16 bits are summed apart, so nothing carries.
struct Tally {
    uvec2 mass;
    uvec2 depth;
};

layout(binding = 0) restrict buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 2) restrict readonly buffer Bins { Bin bins[]; };
layout(binding = 3) restrict readonly buffer Order { uint order[]; };
layout(binding = 4) restrict readonly buffer Edits { Edit edits[]; };
layout(binding = 5) restrict readonly buffer Parcels { Parcel parcels[]; };
layout(binding = 6) restrict writeonly buffer Tallies { Tally tallies[]; };
layout(push_constant) uniform Push { ivec2 cells_across; };

const Parcel NOTHING = Parcel(0, 0);

shared uint sums[4];

Parcel add(inout Cell cell, Parcel parcel, bool loose) {
    return give(cell, parcel, loose) ? parcel : NOTHING;
}

Parcel add_fresh(inout Cell cell, uint depth) {
    return add(cell, Parcel(depth * FRESH_DENSITY, depth), false);
}

Parcel take_above(inout Cell cell, uint depth) {
    return take(cell, cell.depth - min(cell.depth, depth));
}

// Squeezes toward `depth`, but no denser than `density`. Doing it twice changes nothing more.
void pack(inout Cell cell, uint depth, uint density) {
    uint packed_depth = max(depth, (cell.mass + density - 1) / density);
    if (packed_depth < cell.depth) cell = Cell(cell.mass, packed_depth, 0);
}

Parcel apply_round(Edit edit, uint distance, inout Cell cell, uint index) {
    switch (edit.kind) {
    case EDIT_PILE:
        return has(grounds[index], BLOCKED) ? NOTHING : add_fresh(cell, part_of(edit.amount, ease_out(distance)));
    case EDIT_DENT:
        return take(cell, part_of(edit.amount, ease_out(distance)));
    case EDIT_SCOOP:
        return take_above(cell, edit.amount + part_of(part_of(edit.limit, distance), distance));
    default:
        uint as_fresh = cell.mass / FRESH_DENSITY, give_way = as_fresh - cell.mass / edit.density;
        pack(cell, as_fresh - part_of(give_way, plateau(distance, edit.amount)), edit.density);
        return NOTHING;
    }
}

// Returns the snow that came or went.
Parcel apply(Edit edit, ivec2 offset, inout Cell cell, uint index) {
    switch (edit.kind) {
    case EDIT_CUT:
        if (!in_triangle(edit, offset)) return NOTHING;
        uint clearance = max(value_at(edit.level, offset) - grounds[index].height, 0);
        if (edit.density != 0) pack(cell, clearance, edit.density);
        return take_above(cell, clearance);
    case EDIT_HEAP:
        return add(cell, parcels[edit.amount + offset.y * edit.size.x + offset.x], true);
    case EDIT_FALL:
        if (has(grounds[index], SHELTERED)) return NOTHING;
        return add_fresh(cell, min(edit.amount, edit.limit - min(edit.limit, cell.depth)));
    case EDIT_FIRM:
        cell.loose = 0;
        return NOTHING;
    default:
        uint distance = distance_out(edit, offset);
        return distance < ONE ? apply_round(edit, distance, cell, index) : NOTHING;
    }
}

void tally(uint place, uvec4 moved) {
    barrier();
    for (int word = 0; word < 4; word++) {
        if (moved[word] != 0) atomicAdd(sums[word], moved[word]);
    }
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        tallies[place] = Tally(uvec2(sums[0], sums[1]), uvec2(sums[2], sums[3]));
        sums = uint[](0, 0, 0, 0);
    }
}

void main() {
    if (place_in_list() >= bins.length()) return;
    Bin bin = bins[place_in_list()];
    ivec2 corner = tile_corner(bin.tile, cells_across);
    uint start = bin.tile * TILE_CELLS;
    if (gl_LocalInvocationIndex == 0) sums = uint[](0, 0, 0, 0);

    Cell own[CELLS_PER_THREAD];
    for (uint nth = 0; nth < CELLS_PER_THREAD; nth++) own[nth] = cells[start + own_cell(nth)];

    for (uint place = bin.first; place < bin.first + bin.count; place++) {
        Edit edit = edits[order[place]];
        uvec4 moved = uvec4(0);
        for (uint nth = 0; nth < CELLS_PER_THREAD; nth++) {
            ivec2 offset = corner + within_tile(own_cell(nth)) - edit.first;
            if (!reaches(edit, offset)) continue;
            Parcel parcel = apply(edit, offset, own[nth], start + own_cell(nth));
            moved += uvec4(parcel.mass & 0xffff, parcel.mass >> 16, parcel.depth & 0xffff, parcel.depth >> 16);
        }
        tally(place, moved);
    }

    for (uint nth = 0; nth < CELLS_PER_THREAD; nth++) cells[start + own_cell(nth)] = own[nth];
}
