#version 450
// Derives the drawn surface of changed tiles: depth in metres, the normal's x and z, and how
// much light the spot loses by being hollow or packed.
#include "precision.glsl"
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 2) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 3, rgba16f) restrict writeonly uniform image2D surface;
layout(push_constant) uniform Push {
    ivec2 cells_across;
    float cells_per_um;
};

const int APRON = TILE + 2;
// This marks a cell beyond the border or inside a solid. The slope is taken from the other side alone.
const int NO_TOP = 0x7fffffff;
// Its square must fit in half precision.
const half STEEPEST = half(100.0);

shared int tops[APRON * APRON];
// The ground's height at a step, and 0 elsewhere.
shared int ledges[APRON * APRON];

void load_tops(ivec2 corner) {
    for (int place = int(gl_LocalInvocationIndex); place < APRON * APRON; place += 64) {
        ivec2 cell = corner + ivec2(place % APRON, place / APRON) - 1;
        int top = NO_TOP, ledge = 0;
        if (all(lessThan(uvec2(cell), uvec2(cells_across)))) {
            uint index = cell_index(cell, cells_across);
            Ground ground = grounds[index];
            if (!has(ground, BLOCKED)) top = ground.height + int(cells[index].depth);
            if (has(ground, AT_STEP)) ledge = ground.height;
        }
        tops[place] = top;
        ledges[place] = ledge;
    }
    barrier();
}

// Returns rise over run to the west, east, north and south, from exact integer differences.
half4 rises(int place, out half4 present) {
    ivec4 around = ivec4(tops[place - 1], tops[place + 1], tops[place - APRON], tops[place + APRON]);
    ivec4 ledges_around = ivec4(ledges[place - 1], ledges[place + 1], ledges[place - APRON], ledges[place + APRON]);
    // Snow runs up to a ledge that stands above it, and rounds down to the brink of its own.
    ivec4 counts = ivec4(notEqual(around, ivec4(NO_TOP))) * ivec4(lessThanEqual(ledges_around, ivec4(tops[place]))) * int(tops[place] != NO_TOP);
    around = max(around, ledges[place]);
    present = half4(counts);
    return clamp(half4(vec4((around - tops[place]) * counts) * cells_per_um), -STEEPEST, STEEPEST);
}

void main() {
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()];
    ivec2 corner = tile_corner(tile, cells_across);
    load_tops(corner);

    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        ivec2 within = within_tile(thread_cell(turn));
        if (any(greaterThanEqual(corner + within, cells_across))) continue;
        Cell cell = cells[first_cell_index(tile) + thread_cell(turn)];

        half4 present, rise = rises((within.y + 1) * APRON + within.x + 1, present);
        half2 slope = (rise.yw - rise.xz) / max(present.xz + present.yw, half(1.0));
        half3 normal = normalize(half3(-slope.x, 1.0, -slope.y));

        half hollow = clamp(dot(rise, half4(0.22)), half(0.0), half(0.5));
        half density = half(cell.mass / max(cell.depth, 1));
        half packing = half(0.95) * max(half(1.0) - half(FRESH_DENSITY) / max(density, half(1.0)), half(0.0));
        half shade = hollow + packing - hollow * packing;

        imageStore(surface, corner + within, vec4(float(cell.depth) * 1e-6, normal.xz, shade));
    }
}
