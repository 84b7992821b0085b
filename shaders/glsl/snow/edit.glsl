// An edit's shape, as integer functions of the cell. `snow/edit/shape.rs` makes them.
#include "snow/field.glsl"

// These are round.
SHARED uint EDIT_PILE = 0;  // Adds `depth` of fresh snow at the centre.
SHARED uint EDIT_DENT = 1;  // Takes `depth` at the centre.
SHARED uint EDIT_PRESS = 2; // Packs the snow to `density`, and eases off from `core_radius` out.
SHARED uint EDIT_SCOOP = 3; // Leaves `depth` at the centre, and `rim_rise` more at the rim.
// These are triangles.
SHARED uint EDIT_CUT = 4;   // Packs the snow above `level` to `density`, and takes what is still above it.
SHARED uint EDIT_PAT = 5;   // Packs the snow above `level` to `density`.
// These are rectangles.
SHARED uint EDIT_HEAP = 6;  // Adds a parcel of loose snow to each cell, from `first_parcel` on.
SHARED uint EDIT_FIRM = 7;  // Makes loose snow set.
SHARED uint EDIT_STAMP = 8; // Does as a cut does, down to the depth of each cell's parcel.
SHARED uint EDIT_RIM = 9;   // Does as a heap does, but its snow has already set.

// A stamp has this depth for a cell that it does not lie over.
SHARED uint MISSED = 0xffffffffu;

// A round shape's radius is this, once scaled.
SHARED int RADIUS_BITS = 24;

// The value at an edit's first cell, and the change from cell to cell.
struct Linear {
    int first;
    int east;
    int south;
};

struct Edit {
    ivec2 first; // The cells that it may touch.
    ivec2 size;
    // A triangle is where all three are at least 0. A round shape is a stadium: the first is
    // the distance along it, the second across it, and the third half its straight length.
    Linear outline[3];
    Linear level; // µm above y = 0
    uint kind;
    uint density;      // In kg/m³. It is 0 if the edit packs nothing.
    uint depth;        // µm
    uint rim_rise;     // µm
    uint core_radius;  // This is a share of the radius, up to ONE.
    uint print_radius; // So is this. It is 0 if a press stamps no print.
    uint first_parcel;
    uint is_masked;    // A round edit then has a bit for each cell, from `first_parcel` on, and skips those that are 0.
};

int value_at(Linear line, ivec2 offset) {
    return line.first + line.east * offset.x + line.south * offset.y;
}

bool reaches(Edit edit, ivec2 offset) {
    return all(lessThan(uvec2(offset), uvec2(edit.size)));
}

bool in_triangle(Edit edit, ivec2 offset) {
    return (value_at(edit.outline[0], offset) | value_at(edit.outline[1], offset) | value_at(edit.outline[2], offset)) >= 0;
}

// Devices round `sqrt` differently, so its guess is corrected.
uint exact_root(uint square) {
    uint root = uint(sqrt(float(square)));
    root -= uint(root * root > square);
    return root + uint((root + 1) * (root + 1) <= square);
}

// Returns 0 on a round shape's spine and ONE from its rim on, for a point `eighths` of a cell from the cell's centre.
uint distance_out(Edit edit, ivec2 offset, ivec2 eighths) {
    ivec2 from_middle = ivec2(value_at(edit.outline[0], offset), value_at(edit.outline[1], offset));
    from_middle += (ivec2(edit.outline[0].east, edit.outline[1].east) >> 3) * eighths.x;
    from_middle += (ivec2(edit.outline[0].south, edit.outline[1].south) >> 3) * eighths.y;
    uvec2 away = min(uvec2(max(abs(from_middle) - ivec2(edit.outline[2].first, 0), 0)) >> (RADIUS_BITS - ONE_BITS), ONE);
    return min(exact_root(away.x * away.x + away.y * away.y), ONE);
}

uint distance_out(Edit edit, ivec2 offset) {
    return distance_out(edit, offset, ivec2(0));
}

// Returns 1 − smoothstep, factored so that it is exactly 0 at the rim.
uint ease_out(uint distance) {
    uint left = ONE - distance;
    return (part_of(left * left, ONE + 2 * distance) + ONE / 2) >> ONE_BITS;
}

// Returns a profile that is level as far out as `core`, with an eased rim.
uint plateau(uint distance, uint core) {
    return ease_out((max(distance, core) - core) * ONE / (ONE - core));
}
