#version 450
// Derives the drawn surface of changed tiles: depth in metres, the normal's x and z, and how
// much light the spot loses by being hollow or packed.
#include "precision.glsl"
#include "snow/page_table.glsl"
#include "snow/resident_tiles.glsl"

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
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

// Notes a cell's top and ledge, by its place in or just beside the tile, and returns its mass and depth.
uvec2 load_top(ivec2 corner, ivec2 within, uint index) {
    Ground ground = grounds[index];
    uvec2 snow = uvec2(cells[index].mass, cells[index].depth);
    bool is_inside = all(lessThan(uvec2(corner + within), uvec2(cells_across)));
    int place = (within.y + 1) * APRON + within.x + 1;
    tops[place] = is_inside && !has(ground, BLOCKED) ? ground.height + int(snow.y) : NO_TOP;
    ledges[place] = is_inside && has(ground, AT_STEP) ? ground.height : 0;
    return snow;
}

// The tile has as many cells beside it as the group has threads.
ivec2 beside_tile(uint thread) {
    int along = int(thread % TILE), across = (thread & TILE) != 0 ? TILE : -1;
    return thread < TILE * 2 ? ivec2(along, across) : ivec2(across, along);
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
    ListedTile tile;
    ivec2 corner;
    if (!find_tile(tile, corner)) return;
    uint start = tile.pool_tile * TILE_CELLS;
    ivec2 beside = beside_tile(gl_LocalInvocationIndex);
    load_top(corner, beside, cell_index(clamp(corner + beside, ivec2(0), cells_across - 1), cells_across));
    uvec2 snows[CELLS_PER_THREAD];
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        snows[turn] = load_top(corner, within_tile(thread_cell(turn)), start + thread_cell(turn));
    }
    barrier();

    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        ivec2 within = within_tile(thread_cell(turn));
        if (any(greaterThanEqual(corner + within, cells_across))) continue;
        float mass = float(snows[turn].x), depth = float(snows[turn].y);

        half4 present, rise = rises((within.y + 1) * APRON + within.x + 1, present);
        half2 slope = (rise.yw - rise.xz) / max(present.xz + present.yw, half(1.0));
        half3 normal = normalize(half3(-slope.x, 1.0, -slope.y));

        half hollow = clamp(dot(rise, half4(0.22)), half(0.0), half(0.5));
        half density = half(mass / max(depth, 1.0));
        half packing = half(0.95) * max(half(1.0) - half(FRESH_DENSITY) / max(density, half(1.0)), half(0.0));
        half shade = hollow + packing - hollow * packing;

        imageStore(surface, corner + within, vec4(depth * 1e-6, normal.xz, shade));
    }
}
