// A heuristic that adds up a cost for each tile on its own, as Manhattan distance does.
// `search.cl` says what the two functions must do.

typedef struct {
    // By tile and cell.
    uchar costs[ROOM][ROOM];
} Tables;

typedef struct {
    int sum;
} Memo;

Memo memo_of(__global const Tables *tables, Board board) {
    Memo memo = {0};
    for (uint cell = 0; cell < ROOM; cell++) memo.sum += tables->costs[tile_in(board, cell)][cell];
    return memo;
}

int estimate_child(__global const Tables *tables, Memo *memo, Board board, uint tile, uint from,
                   uint to, int enough) {
    memo->sum += tables->costs[tile][to] - tables->costs[tile][from];
    return memo->sum;
}
