// Additive pattern databases: the largest of VIEWS sums, each of the entries of GROUPS groups.
// The views are the board and its reflection. `search.cl` says what the last two functions must do.

typedef struct {
    // Where its table begins, in bytes from the start of `Tables`.
    ulong start;
    uint size;
    uint is_dense;
    uchar tiles[ROOM];
    // By cell: the digit of a tile that lies there.
    uchar places[ROOM];
} Group;

// The entries of all tables follow this.
typedef struct {
    ulong cells;
    // By view and tile.
    uchar group_of[VIEWS][ROOM];
    Group groups[VIEWS][GROUPS];
} Tables;

typedef struct {
    uchar entries[VIEWS][GROUPS];
} Memo;

// The index has a digit for each tile. In a dense table the digit counts only the places that the
// earlier tiles leave free. With three tiles in the places 4, 1 and 6 of 9, the plain index is
// (4 * 9 + 1) * 9 + 6, and the dense one is (4 * 8 + 1) * 7 + 4, as two places below 6 are taken.
//
// It is made afresh each time. That doubles the arithmetic, of which a GPU has plenty, and halves
// the size of a node.
uchar look_up(__global const Tables *tables, uint view, uint nth, Board board) {
    __global const Group *group = &tables->groups[view][nth];
    uint index = 0, radix = tables->cells, taken = 0;
    for (uint digit = 0; digit < group->size; digit++) {
        const uint place = group->places[cell_of(board, group->tiles[digit])];
        index = index * radix + place - popcount(taken & ((1u << place) - 1));
        taken |= group->is_dense << place;
        radix -= group->is_dense;
    }
    return ((__global const uchar *)tables)[group->start + index];
}

Memo memo_of(__global const Tables *tables, Board board) {
    Memo memo;
    for (uint view = 0; view < VIEWS; view++) {
        for (uint nth = 0; nth < GROUPS; nth++) {
            memo.entries[view][nth] = look_up(tables, view, nth, board);
        }
    }
    return memo;
}

// A move changes one entry of each view. Each is a random byte of a large table, and those are what
// limits the speed, so the reflection is left alone where the board's own sum is `enough`.
int estimate_child(__global const Tables *tables, Memo *memo, Board board, uint tile, uint from,
                   uint to, int enough) {
    int largest = 0;
#pragma unroll
    for (uint view = 0; view < VIEWS; view++) {
        if (largest >= enough) break;
        const uint moved = tables->group_of[view][tile];
        const uchar entry = look_up(tables, view, moved, board);
        int sum = 0;
        // Every index is a constant once the loops are unrolled, so the memo stays in registers.
#pragma unroll
        for (uint nth = 0; nth < GROUPS; nth++) {
            memo->entries[view][nth] = nth == moved ? entry : memo->entries[view][nth];
            sum += memo->entries[view][nth];
        }
        largest = max(largest, sum);
    }
    return largest;
}
