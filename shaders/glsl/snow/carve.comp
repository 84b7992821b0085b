#version 450
// Applies a tick's edits. Each tile is loaded once, takes its own edits in order, and is stored once.
#include "snow/resident_tiles.glsl"
#include "snow/edit.glsl"
#include "snow/skin.glsl"
#include "snow/tally.glsl"

// The part of an edit that lies in one word's tiles.
struct EditPiece {
    uint edit;
    uint bits;
    uint first_tally; // It has one for each bit.
};

// The snow that one edit moved in one tile, each in halves.
struct Tally {
    uvec2 mass;
    uvec2 depth;
};

layout(binding = 0) restrict buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
// Each word of `tiles` has its pieces, in the edits' order, from its own place in `starts` up to the next.
layout(binding = 2) restrict readonly buffer Starts { uint starts[]; };
layout(binding = 3) restrict readonly buffer Pieces { EditPiece pieces[]; };
layout(binding = 4) restrict readonly buffer Edits { Edit edits[]; };
layout(binding = 5) restrict readonly buffer Parcels { Parcel parcels[]; };
layout(binding = 6) restrict writeonly buffer Tallies { Tally tallies[]; };
layout(binding = 7) restrict buffer Skins { Skin skins[]; };
layout(push_constant) uniform Push {
    ivec2 origin;    // Edits count cells from the field's corner, and this is the page table's first.
    uint any_tracks; // With none, the skins need not be read.
};

const Parcel NOTHING = Parcel(0, 0);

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
    if (packed_depth < cell.depth) cell = Cell(cell.mass, packed_depth, 0, 0);
}

Parcel apply_round(Edit edit, uint distance, inout Cell cell, uint index) {
    switch (edit.kind) {
    case EDIT_PILE:
        return has(grounds[index], BLOCKED) ? NOTHING : add_fresh(cell, part_of(edit.depth, ease_out(distance)));
    case EDIT_DENT:
        return take(cell, part_of(edit.depth, ease_out(distance)));
    case EDIT_SCOOP:
        return take_above(cell, edit.depth + part_of(part_of(edit.rim_rise, distance), distance));
    default:
        uint as_fresh = cell.mass / FRESH_DENSITY, give_way = as_fresh - cell.mass / edit.density;
        pack(cell, as_fresh - part_of(give_way, plateau(distance, edit.core_radius)), edit.density);
        return NOTHING;
    }
}

bool is_masked_out(Edit edit, ivec2 offset) {
    if (edit.is_masked == 0) return false;
    uint bit = offset.y * edit.size.x + offset.x;
    Parcel bits = parcels[edit.first_parcel + bit / 64];
    return ((bit % 64 < 32 ? bits.mass : bits.depth) >> bit % 32 & 1) == 0;
}

Parcel parcel_for(Edit edit, ivec2 offset) {
    return parcels[edit.first_parcel + offset.y * edit.size.x + offset.x];
}

// Returns the snow that came or went.
Parcel apply(Edit edit, ivec2 offset, inout Cell cell, uint index) {
    switch (edit.kind) {
    case EDIT_CUT:
    case EDIT_PAT:
        if (!in_triangle(edit, offset)) return NOTHING;
        uint clearance = max(value_at(edit.level, offset) - grounds[index].height, 0);
        if (edit.density != 0) pack(cell, clearance, edit.density);
        return edit.kind == EDIT_CUT ? take_above(cell, clearance) : NOTHING;
    case EDIT_HEAP:
    case EDIT_RIM:
        return add(cell, parcel_for(edit, offset), edit.kind == EDIT_HEAP);
    case EDIT_STAMP:
        pack(cell, parcel_for(edit, offset).depth, edit.density);
        return take_above(cell, parcel_for(edit, offset).depth);
    case EDIT_FIRM:
        if (cell.loose != 0 && skins[index].rut == 0) skins[index].prints = max(skins[index].prints, cell.loose);
        cell.loose = 0;
        return NOTHING;
    default:
        uint distance = distance_out(edit, offset);
        return distance < ONE && !is_masked_out(edit, offset) ? apply_round(edit, distance, cell, index) : NOTHING;
    }
}

// A print's texels sink from 0 at its rim to 3, a level for each twelfth of the edit's radius.
uint stamped(Edit edit, ivec2 offset, uint prints) {
    for (int texel = 0; texel < PRINT_TEXELS * PRINT_TEXELS; texel++) {
        uint distance = distance_out(edit, offset, ivec2(texel % PRINT_TEXELS, texel / PRINT_TEXELS) * 2 - 3);
        uint sunk = min((edit.print_radius - min(edit.print_radius, distance)) * 12 / ONE, 3);
        prints = bitfieldInsert(prints, max(sunk, bitfieldExtract(prints, texel * 2, 2)), texel * 2, 2);
    }
    return prints;
}

// Boots, tyres, stamps and underbodies leave a track for new snow to fill. Any other edit wipes it.
void mark(Edit edit, ivec2 offset, uint depth_before, inout Cell cell, uint index) {
    uint moved = abs(int(cell.depth - depth_before));
    if (moved != 0) cell.change = 0;
    if (edit.print_radius == 0 && (moved == 0 || edit.density == 0 && edit.kind != EDIT_CUT && any_tracks == 0)) return;
    Skin skin = skins[index];
    if (skin.rut == 0 && cell.depth < depth_before) skin.prints = edit.density != 0 ? 0 : less(skin.prints, moved);
    if (edit.density != 0) skin.rut += moved;
    else fill_rut(skin, cell.depth == 0 ? skin.rut : moved);
    if (edit.print_radius != 0 && skin.rut != 0) skin.prints = stamped(edit, offset, skin.prints);
    skins[index] = skin;
}

void main() {
    ListedTile tile;
    ivec2 corner;
    if (!find_tile(tile, corner)) return;
    corner += origin;
    uint start = tile.pool_tile * TILE_CELLS;
    begin_tallies();

    Cell loaded[CELLS_PER_THREAD];
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) loaded[turn] = cells[start + thread_cell(turn)];

    for (uint place = starts[tile.word]; place < starts[tile.word + 1]; place++) {
        EditPiece piece = pieces[place];
        if ((piece.bits & tile.bit) == 0) continue;
        Edit edit = edits[piece.edit];
        uvec4 moved = uvec4(0);
        for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
            ivec2 offset = corner + within_tile(thread_cell(turn)) - edit.first;
            if (!reaches(edit, offset)) continue;
            uint index = start + thread_cell(turn), depth_before = loaded[turn].depth;
            Parcel parcel = apply(edit, offset, loaded[turn], index);
            mark(edit, offset, depth_before, loaded[turn], index);
            moved += in_halves(uvec2(parcel.mass, parcel.depth));
        }
        moved = tally(moved);
        if (gl_LocalInvocationIndex == 0) tallies[piece.first_tally + count_before(tile, piece.bits)] = Tally(moved.xy, moved.zw);
    }

    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) cells[start + thread_cell(turn)] = loaded[turn];
}
