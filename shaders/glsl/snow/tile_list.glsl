// A set of pool tiles, with a group for each. It comes as the words of `snow/grid/tile_set.rs` that are not 0,
// so the CPU does no work for each tile.
#ifndef SNOW_TILE_LIST
#define SNOW_TILE_LIST
#include "snow/tile_group.glsl"

SHARED uint WORD_TILES = 32;

struct TileWord {
    uint first;  // The pool tile of its lowest bit.
    uint bits;
    uint before; // The number of tiles in the earlier words.
};

layout(binding = 15) restrict readonly buffer Tiles { TileWord tiles[]; };

struct ListedTile {
    uint word; // Its word's place in `tiles`.
    uint bit;  // This has its bit alone.
    uint pool_tile;
};

// Returns how many of a word's tiles come before this one.
uint count_before(ListedTile tile, uint bits) {
    return bitCount(bits & (tile.bit - 1));
}

// Finds this group's tile. Returns false if the group lies past the list's end.
bool find_tile(out ListedTile tile) {
    uint place = place_in_list(), end = tiles.length(), word = min(place / WORD_TILES, end - 1);
    while (end - word > 1) {
        uint middle = (word + end) / 2;
        if (tiles[middle].before <= place) word = middle;
        else end = middle;
    }
    uint bits = tiles[word].bits, rank = place - tiles[word].before, shift = 0;
    for (uint width = WORD_TILES / 2; width > 0; width /= 2) {
        if (bitCount(bits & ((1u << shift + width) - 1)) <= rank) shift += width;
    }
    tile = ListedTile(word, 1u << shift, tiles[word].first + shift);
    return rank < bitCount(bits);
}

#endif
