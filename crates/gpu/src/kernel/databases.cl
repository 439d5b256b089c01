// Additive pattern databases: the largest of SUMS sums, each of the entries of GROUPS groups.
// A sum with fewer has empty ones. `search.cl` says what the last two functions must do.

typedef struct {
    // Where its table begins, in bytes from the start of `Tables`.
    ulong start;
    // How much further the entries for a blank that is shut in begin, or 0 if it has none.
    ulong shut_in_offset;
    uint size;
    uint is_dense;
    uchar tiles[ROOM];
    // By cell: the digit of a tile that lies there.
    uchar places[ROOM];
} Group;

// The entries of all tables follow this.
typedef struct {
    uint cells;
    uint cols;
    // The set of the cells with a neighbour on their left.
    uint inner;
    uint largest_pocket;
    // By sum and tile.
    uchar group_of[SUMS][ROOM];
    Group groups[SUMS][GROUPS];
} Tables;

typedef struct {
    uchar entries[SUMS][GROUPS];
} Memo;

// Whether the blank can reach only a pocket of the cells that are not `occupied`.
bool is_shut_in(__global const Tables *tables, uint occupied, uint blank) {
    const uint open = ((1u << tables->cells) - 1) & ~occupied;
    uint region = 1u << blank;
    for (uint step = 0; step < tables->largest_pocket; step++) {
        const uint across = (region & tables->inner) >> 1 | (region << 1 & tables->inner);
        region |= (across | region >> tables->cols | region << tables->cols) & open;
    }
    return popcount(region) <= tables->largest_pocket;
}

// The index has a digit for each tile. In a dense table the digit counts only the places that the
// earlier tiles leave free. With three tiles in the places 4, 1 and 6 of 9, the plain index is
// (4 * 9 + 1) * 9 + 6, and the dense one is (4 * 8 + 1) * 7 + 4, as two places below 6 are taken.
//
// It is made afresh each time. That doubles the arithmetic, of which a GPU has plenty, and halves
// the size of a node.
uchar look_up(__global const Tables *tables, uint sum, uint nth, Board board) {
    __global const Group *group = &tables->groups[sum][nth];
    if (group->size == 0) return 0;
    uint index = 0, radix = tables->cells, taken = 0, occupied = 0;
    for (uint digit = 0; digit < group->size; digit++) {
        const uint cell = cell_of(board, group->tiles[digit]), place = group->places[cell];
        index = index * radix + place - popcount(taken & ((1u << place) - 1));
        taken |= group->is_dense << place;
        radix -= group->is_dense;
        occupied |= 1u << cell;
    }
    if (group->shut_in_offset != 0 && is_shut_in(tables, occupied, cell_of(board, BLANK))) {
        index += group->shut_in_offset;
    }
    return ((__global const uchar *)tables)[group->start + index];
}

Memo memo_of(__global const Tables *tables, Board board) {
    Memo memo;
    for (uint sum = 0; sum < SUMS; sum++) {
        for (uint nth = 0; nth < GROUPS; nth++) {
            memo.entries[sum][nth] = look_up(tables, sum, nth, board);
        }
    }
    return memo;
}

// A move changes one entry of each sum. Each is a random byte of a large table, and those are what
// limits the speed, so the later sums are left alone once one is `enough`.
int estimate_child(__global const Tables *tables, Memo *memo, Board board, uint tile, uint from,
                   uint to, int enough) {
    int largest = 0;
#pragma unroll
    for (uint sum = 0; sum < SUMS; sum++) {
        if (largest >= enough) break;
        const uint moved = tables->group_of[sum][tile];
        const uchar entry = look_up(tables, sum, moved, board);
        int total = 0;
        // Every index is a constant once the loops are unrolled, so the memo stays in registers.
#pragma unroll
        for (uint nth = 0; nth < GROUPS; nth++) {
            memo->entries[sum][nth] = nth == moved ? entry : memo->entries[sum][nth];
            total += memo->entries[sum][nth];
        }
        largest = max(largest, total);
    }
    return largest;
}
