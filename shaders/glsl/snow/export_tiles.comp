#version 450
// Writes out the surface of each tile in a list, for another renderer.
#include "snow/page_table.glsl"
#include "snow/tile_group.glsl"
#include "snow/skin.glsl"

// A tile has a point on each of its cells, and shares the next row and column with its neighbours.
SHARED uint POINTS_ACROSS = 17;

struct ExportedPoint {
    float height_m;
    float depth_m;
    float rise_east_m; // The rise over one cell.
    float rise_south_m;
    float density;
    float water_mm;
    float frost;
    float slush;
    float track_m;
};

layout(binding = 0) restrict readonly buffer Cells { Cell cells[]; };
layout(binding = 1) restrict readonly buffer Grounds { Ground grounds[]; };
layout(binding = 2) restrict readonly buffer Skins { Skin skins[]; };
layout(binding = 3) restrict readonly buffer Tiles { uint tiles[]; };
layout(binding = 4) restrict writeonly buffer Points { ExportedPoint points[]; };
layout(push_constant) uniform Push { ivec2 cells_across; };

uint index_of(ivec2 cell) {
    return cell_index(clamp(cell, ivec2(0), cells_across - 1), cells_across);
}

int top_um(uint index) {
    return grounds[index].height + int(cells[index].depth);
}

// Takes a central difference, or a one-sided one at a border or a wall.
float rise_m(ivec2 cell, uint here, ivec2 axis) {
    uint ahead = index_of(cell + axis), behind = index_of(cell - axis);
    if (has(grounds[ahead], BLOCKED)) ahead = here;
    if (has(grounds[behind], BLOCKED)) behind = here;
    return float(top_um(ahead) - top_um(behind)) * (ahead == here || behind == here ? 1e-6 : 0.5e-6);
}

void main() {
    uint place = place_in_list();
    if (place >= tiles.length()) return;
    ivec2 corner = tile_corner(tiles[place], cells_across);
    for (uint point = gl_LocalInvocationIndex; point < POINTS_ACROSS * POINTS_ACROSS; point += 64) {
        ivec2 at = min(corner + ivec2(point % POINTS_ACROSS, point / POINTS_ACROSS), cells_across - 1);
        // Where the next tile is not resident, this one's edge stands in for it.
        if (!is_resident(index_of(at))) at = min(at, corner + TILE - 1);
        uint index = index_of(at);
        Cell cell = cells[index];
        Film film = film_of(skins[index]);
        points[place * POINTS_ACROSS * POINTS_ACROSS + point] = ExportedPoint(
            float(top_um(index)) * 1e-6, float(cell.depth) * 1e-6,
            rise_m(at, index, ivec2(1, 0)), rise_m(at, index, ivec2(0, 1)),
            float(cell.mass) / float(max(cell.depth, 1)),
            float(film.water) * 1e-3, float(film.frost) / FULL, float(film.slush) / FULL, float(skins[index].rut) * 1e-6);
    }
}
