// An edit's shape, as integer functions of the cell. `snow/shape.rs` makes them.
#include "snow/field.glsl"

SHARED uint EDIT_PILE = 0;  // Round. Adds `amount` µm of fresh snow at the centre.
SHARED uint EDIT_DENT = 1;  // Round. Takes `amount` µm at the centre.
SHARED uint EDIT_PRESS = 2; // Round. Packs the snow to `density`, easing off from `amount` out.
                            // If `limit` is not 0, it also stamps a print that reaches that far out.
SHARED uint EDIT_SCOOP = 3; // Round. Leaves `amount` µm at the centre, and `limit` more at the rim.
SHARED uint EDIT_CUT = 4;   // Triangle. Packs to `density`, then, if `limit` is 0, takes what is still above `level`.
SHARED uint EDIT_HEAP = 5;  // Adds a parcel of loose snow to each cell, from parcel `amount` on.
SHARED uint EDIT_FIRM = 6;  // Loose snow sets.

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
    uint amount;
    uint limit;
    uint density;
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

// From 0 on a round shape's spine to ONE at its rim and beyond, at `eighths` of a cell from its centre.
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

// 1 − smoothstep, factored so that it is exactly 0 at the rim.
uint ease_out(uint distance) {
    uint left = ONE - distance;
    return (part_of(left * left, ONE + 2 * distance) + ONE / 2) >> ONE_BITS;
}

// Level as far out as `core`, with an eased rim.
uint plateau(uint distance, uint core) {
    return ease_out((max(distance, core) - core) * ONE / (ONE - core));
}
