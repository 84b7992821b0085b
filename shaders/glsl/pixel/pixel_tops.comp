#version 450
// Renews the tops of some tiles, and lists the other tiles whose patches that changes.
#include "pixel/add_work.glsl"
#include "pixel/tops.glsl"

layout(binding = 6) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 8) restrict buffer Tops { ivec2 tops[]; };
layout(push_constant) uniform Push {
    ivec2 cells_across;
    ivec2 first_cell; // This is the page table's first cell, counted from the world's origin.
    uint adds_work;   // This is 0 or 1.
};

// This covers the rounding of heights.
const float SLACK_M = 0.001;
const float ANY_HEIGHT_M = 1e9;
const int SIDES = 4;

// Lists a cell's tile if the cell's top is below a height. Each of `tiles` is closed, so no top is read as it is written.
void add_if_below(ivec2 cell, float height_m) {
    uvec2 tile = uvec2((cell >> 4) - view.first_tile);
    uint item = tile.y * view.tiles_wide + tile.x;
    if (any(greaterThanEqual(tile, uvec2(view.tiles_wide))) || is_closed(item)) return;
    if (float(tops[patch_index(cell)].x) * 1e-6 < height_m) add_item(item);
}

// Lists the tiles of the cells that take their shape from one, and then of those that it could shade from a height.
// One loop does both, since software Vulkan runs each loop once for every cell.
void add_dependants(ivec2 cell, float top_m, SunRay ray) {
    int side = 0;
    float cells = 1.0;
    do {
        bool is_side = side < SIDES;
        ivec2 aside = ivec2(side < 2, side >= 2) * ((side & 1) * 2 - 1) * SURROUNDING_CELLS;
        vec2 offset = round(ray.way * cells);
        float shaded_m = top_m - dot(offset, ray.way) * ray.rise_m + MAX_SHADOW_M + SLACK_M;
        add_if_below(cell - (is_side ? aside : ivec2(offset)), is_side ? ANY_HEIGHT_M : shaded_m);
        cells = is_side ? cells : next_probe(cells);
        side++;
    } while (side < SIDES || all(bvec2(cells <= SNOW_SHADOW_CELLS, ray.rise_m > 0.0)));
}

void main() {
    SunRay ray = sun_ray();
    if (place_in_list() >= tiles.length()) return;
    uint tile = tiles[place_in_list()], first_index = first_cell_index(tile);
    ivec2 corner = first_cell + tile_corner(tile, cells_across);
    // These are a bit for each turn whose cell has changed, and the highest that any of those has stood.
    uint changed = 0;
    float top_m = -ANY_HEIGHT_M;
    for (uint turn = 0; turn < CELLS_PER_THREAD; turn++) {
        uint index = first_index + thread_cell(turn), place = patch_index(corner + within_tile(thread_cell(turn)));
        Ground ground = grounds[index];
        ivec2 top = ivec2(ground.height + int(cells[index].depth), has(ground, BLOCKED) ? NO_GROUND : ground.height);
        ivec2 old = tops[place];
        tops[place] = top;
        changed |= uint(top != old) << turn;
        // A cell on other ground counts as level with the one that looks at it, so new ground may change any shadow.
        float cell_top_m = top.y == old.y ? float(max(top.x, old.x)) * 1e-6 : ANY_HEIGHT_M;
        top_m = top != old ? max(top_m, cell_top_m) : top_m;
    }
    for (changed *= adds_work; changed != 0; changed &= changed - 1) {
        add_dependants(corner + within_tile(thread_cell(findLSB(changed))), top_m, ray);
    }
}
