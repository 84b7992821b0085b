// The snow's state. All of it is integer, so every device holds the same snow.
#ifndef SNOW_FIELD
#define SNOW_FIELD
#include "snow/span.glsl"

// The pools hold tile after tile, and each tile row after row.
SHARED int TILE = 16;
SHARED uint TILE_CELLS = 256;
// The drawn grid is cut into meshlets of this many quads each way.
SHARED int MESHLET = 16;

// In these units, mass / depth is the density in kg/m³.
struct Cell {
    uint mass;  // mg/m²
    uint depth; // µm
    uint loose; // µm at the top that may still slump
    int change; // µm that the last step of weather added, which the picture eases in
};

// Snow on its way from one cell to another.
struct Parcel {
    uint mass;
    uint depth;
};

// What the snow lies on. All zero is open ground. Every height in the maps counts from the terrain, if there is any.
struct Ground {
    int height; // µm
    uint traits;
};

SHARED uint SHELTERED = 1;  // A solid stands or hangs over it.
SHARED uint BLOCKED = 2;    // A solid stands here.
SHARED uint WALL_EAST = 4;  // A solid stands between this cell and the next.
SHARED uint WALL_SOUTH = 8;
SHARED uint WARM = 16;
SHARED uint LEAFY = 32;     // It lies under a crown.
SHARED uint RAISED = 64;    // The ground is the top of a low solid.
SHARED uint EAVED = 128;    // What shelters it is high overhead.
SHARED uint AT_STEP = 256;  // The drawn vertex here snaps to an edge.
// The rest of the traits say how, as signed numbers: its shift, in 8 bits each way and SNAP_STEPS to a
// quad, and, on the upper side, the way to the lower, in 2 bits each way.
SHARED int SNAP_EAST_BIT = 16;
SHARED int SNAP_SOUTH_BIT = 24;
SHARED int SNAP_STEPS = 100;
SHARED int DOWN_EAST_BIT = 12;
SHARED int DOWN_SOUTH_BIT = 14;

// Shares count up to ONE.
SHARED uint ONE = 16384;
const int ONE_BITS = 14;

SHARED uint FRESH_DENSITY = 100;
SHARED uint ICE_DENSITY = 917;
// A cell takes no more than these, so nothing can overflow.
SHARED uint MAX_DEPTH = 16000000;
SHARED uint MAX_MASS = 2000000000;
// `depth_of` counts no more mass than this.
SHARED uint MAX_REMOVED = 134217728;

bool has(Ground ground, uint trait) {
    return (ground.traits & trait) != 0;
}

uint less(uint value, uint loss) {
    return value - min(value, loss);
}

// Returns a share of `whole`. The share may be up to four times ONE.
uint part_of(uint whole, uint share) {
    return (whole >> ONE_BITS) * share + (((whole & (ONE - 1)) * share) >> ONE_BITS);
}

bool is_sunlit(Ground ground, uint depth, Span shade) {
    return !has(ground, BLOCKED) && is_clear_of(shade, ground.height + int(depth), 0);
}

float drawn_depth_m(float stored_m, Cell cell, float step_left) {
    return max(stored_m - float(cell.change) * 1e-6 * step_left, 0.0);
}

// Lifts off the top `depth` of a cell, at the cell's own density. `snow/grid/amount.rs` has the same rule.
Parcel take(inout Cell cell, uint depth) {
    Parcel parcel = Parcel(cell.mass, cell.depth);
    if (depth < cell.depth) {
        int shift = max(findMSB(cell.depth) - 15, 0);
        uint density = cell.mass / cell.depth, remainder = cell.mass - density * cell.depth;
        uint of_remainder = ((remainder >> shift) * (depth >> shift) / (cell.depth >> shift)) << shift;
        parcel = Parcel(density * depth + of_remainder, depth);
    }
    cell = Cell(cell.mass - parcel.mass, cell.depth - parcel.depth, cell.loose - min(cell.loose, parcel.depth), cell.change);
    return parcel;
}

// Returns the density in sixteenths of a kg/m³.
uint fine_density(uint mass, uint depth) {
    return clamp(mass / depth * 16 + mass % depth * 16 / depth, 16, ICE_DENSITY * 16);
}

// Returns the depth of some of the mass in a column of snow.
uint depth_of(uint part, uint mass, uint depth) {
    return min(part, MAX_REMOVED) * 16 / fine_density(mass, depth);
}

// Takes up to a cell's whole mass from it, at the cell's own density.
void remove_mass(inout Cell cell, uint mass) {
    if (mass == cell.mass) {
        cell = Cell(0, 0, 0, cell.change);
    } else if (mass > 0) {
        uint sinking = depth_of(mass, cell.mass, cell.depth);
        cell.mass -= mass;
        cell.depth = max(less(cell.depth, sinking), (cell.mass + ICE_DENSITY - 1) / ICE_DENSITY);
        cell.loose = min(cell.loose, cell.depth);
    }
}

// Lays the whole parcel on the cell, or none of it.
bool give(inout Cell cell, Parcel parcel, bool loose) {
    if (parcel.mass > MAX_MASS - cell.mass || parcel.depth > MAX_DEPTH - cell.depth) return false;
    cell = Cell(cell.mass + parcel.mass, cell.depth + parcel.depth, cell.loose + (loose ? parcel.depth : 0), cell.change);
    return true;
}

#endif
