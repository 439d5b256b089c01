// A board of up to 25 cells in five registers.
//
// Plane k holds bit k of every cell's tile, with cell c at bit c. The 2x2 board 3 1 / 0 2 is
//
//     cell      3 2 1 0
//     plane 0   0 0 1 1
//     plane 1   1 0 0 1
//
// An array of tiles would have to live in memory, since registers cannot be indexed. Planes also
// answer both questions in a few steps: which tile is in a cell, and in which cell a tile is.

#define PLANES 5
#define BLANK 0
// A power of two above the cells and the tiles.
#define ROOM 32

typedef struct {
    uint planes[PLANES];
} Board;

// The lowest cell of a set, which has a bit for each cell.
uint first_cell(uint cells) {
    return 31 - clz(cells & -cells);
}

uint tile_in(Board board, uint cell) {
    uint tile = 0;
    for (uint k = 0; k < PLANES; k++) tile |= (board.planes[k] >> cell & 1) << k;
    return tile;
}

// Bits past the last cell look like blanks, but the real one comes first.
uint cell_of(Board board, uint tile) {
    uint matches = ~0u;
    for (uint k = 0; k < PLANES; k++) matches &= tile >> k & 1 ? board.planes[k] : ~board.planes[k];
    return first_cell(matches);
}

// The board after `tile` has moved from its cell to the blank's.
Board after_slide(Board board, uint tile, uint from, uint to) {
    const uint both = 1u << from | 1u << to;
    for (uint k = 0; k < PLANES; k++) board.planes[k] ^= tile >> k & 1 ? both : 0;
    return board;
}

bool is_same(Board a, Board b) {
    uint differences = 0;
    for (uint k = 0; k < PLANES; k++) differences |= a.planes[k] ^ b.planes[k];
    return differences == 0;
}
