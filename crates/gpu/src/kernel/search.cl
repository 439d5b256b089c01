// Counts the nodes within a bound below some roots, in any order, and apart for each chunk of roots.
//
// Each thread searches depth first with a stack of its own. One *turn* takes the top node, makes its
// children, and pushes those within the bound. Every turn is much like any other, so threads that run
// in lockstep stay together. A thread whose stack is empty takes a node from a common queue.
//
// The stacks stay in the device's memory from one launch to the next, so a launch can end after any
// turn. It ends when its turns are used up, which keeps it short, or soon after the queue runs out,
// since threads then begin to idle. `share` fills the queue again from the bottoms of the stacks,
// where the largest subtrees are. With three threads and two roots, A and B:
//
//                    queue    stacks, bottom first
//     at first       A B      -          -      -
//     after count    -        c d e f    g      -      The third thread has found nothing to do.
//     after share    c d      e f        g      -      Now it will take c.
//
// No thread ever waits for another, and a node is always in exactly one place. So the counts are
// the same however the device schedules its threads.
//
// The host puts `board.cl` and a heuristic before this file, and defines the names in capitals.
// A heuristic has `Tables`, a `Memo` that each node keeps, and two functions:
//
// - `memo_of` makes the memo of a board.
// - `estimate_child` turns a parent's memo into its child's, and returns h. Once it knows that h is
//   at least `enough`, it may return any such number and leave the memo unfinished.

typedef struct __attribute__((aligned(16))) {
    Board board;
    // The bound less g. The node's h is no more than that.
    ushort room;
    // The blank's cell before the last move, to which it does not go back.
    uchar came_from;
    uchar chunk;
#ifdef PRUNES
    // Its state in the automaton of duplicate sequences of moves.
    uint history;
#endif
    Memo memo;
} Node;

// This does not compile unless the host and the device agree on the size of a node.
typedef char NodeIsAsTheHostHasIt[sizeof(Node) == NODE_BYTES ? 1 : -1];

typedef struct {
    Board goal;
    // By cell: the set of those next to it.
    uint neighbours[ROOM];
    uint cols;
    uint stack_size;
    uint queue_size;
} Rules;

// Makes `child` the node after the blank has moved from one cell to another, but for its memo. Says
// whether the search makes that move.
bool move_blank(__global const Rules *rules, Node *child, uint tile, uint from, uint to) {
    child->board = after_slide(child->board, tile, to, from);
    child->room--;
    child->came_from = from;
#ifdef PRUNES
    // The automaton follows the rules. By history, and by up, left, right and down, it has the next
    // history, or all bits if the move completes a duplicate.
    const uint move = to + rules->cols == from ? 0 : to == from + rules->cols ? 3 : to < from ? 1 : 2;
    child->history = ((__global const uint *)(rules + 1))[4 * child->history + move];
    return child->history != ~0u;
#else
    return true;
#endif
}

// What one launch found of one chunk. The host adds these up in 64 bits.
typedef struct {
    uint expanded;
    uint generated;
    // Whether a child was lost for want of room on a stack. The host then counts the chunk anew.
    uint has_overflowed;
} Tally;

// The host writes this before each launch, and reads it afterwards.
typedef struct {
    uint turns;
    // The nodes that were offered to the queue, and those that were asked of it. Either may be
    // more than it had room for.
    uint offered;
    uint taken;
    uint has_stacked_nodes;
    // The first chunk that is known to hold the goal. Neither it nor a later one needs counting.
    uint goal_chunk;
    // The least by which a pruned child's f passed the bound.
    uint shortfall;
    Tally tallies[MOST_CHUNKS];
} Status;

#define PARAMETERS                                                                              \
    __global const Rules *restrict rules, __global const Tables *restrict tables,               \
        __global Node *restrict stacks, __global uint *restrict heights,                        \
        __global Node *restrict queue, volatile __global Status *restrict status

// The stacks are interleaved, so that their low levels, which are all that most use, lie together.
#define STACK(level) stacks[(level) * get_global_size(0) + get_global_id(0)]
#define HEIGHT heights[get_global_id(0)]

void hand_in(volatile __global Tally *total, Tally *own) {
    if (own->expanded == 0) return;
    atomic_add(&total->expanded, own->expanded);
    atomic_add(&total->generated, own->generated);
    if (own->has_overflowed) atomic_or(&total->has_overflowed, 1);
    *own = (Tally){0, 0, 0};
}

// Empties the stacks, and gives their memos to the roots that the host has put in the queue.
__kernel void begin(PARAMETERS) {
    HEIGHT = 0;
    for (uint place = get_global_id(0); place < status->offered; place += get_global_size(0)) {
        queue[place].memo = memo_of(tables, queue[place].board);
    }
}

__kernel void count(PARAMETERS) {
    const uint turns = status->turns, queued = min(status->offered, rules->queue_size);
    uint height = HEIGHT, goal_chunk = status->goal_chunk, chunk = 0;
    int shortfall = status->shortfall;
    Tally tally = {0, 0, 0};

    for (uint turn = 1; turn <= turns; turn++) {
        Node node;
        if (height > 0) {
            node = STACK(--height);
        } else {
            const uint place = atomic_inc(&status->taken);
            if (place >= queued) break;
            node = queue[place];
        }
        if (node.chunk != chunk) {
            hand_in(&status->tallies[chunk], &tally);
            chunk = node.chunk;
        }
        if (is_same(node.board, rules->goal)) {
            goal_chunk = min(chunk, atomic_min(&status->goal_chunk, chunk));
        }

        if (chunk < goal_chunk) {
            const uint blank = cell_of(node.board, BLANK);
            const int room = node.room - 1;
            uint cells = rules->neighbours[blank] & ~(1u << node.came_from);
            tally.expanded++;
            for (; cells != 0; cells &= cells - 1) {
                const uint cell = first_cell(cells), tile = tile_in(node.board, cell);
                Node child = node;
                if (!move_blank(rules, &child, tile, blank, cell)) continue;
                tally.generated++;
                // A greater h would neither spare the child nor lower the next bound.
                const int enough = room + shortfall;
                const int h =
                    estimate_child(tables, &child.memo, child.board, tile, cell, blank, enough);
                if (h > room) {
                    shortfall = min(shortfall, h - room);
                } else if (height < rules->stack_size) {
                    STACK(height++) = child;
                } else {
                    tally.has_overflowed = 1;
                }
            }
        }

        if (turn % TURNS_BETWEEN_LOOKS == 0) {
            goal_chunk = status->goal_chunk;
            if (status->taken >= queued) break;
        }
    }

    HEIGHT = height;
    hand_in(&status->tallies[chunk], &tally);
    // Most threads have nothing to add, and a look is cheaper than an atomic change.
    if (height > 0 && !status->has_stacked_nodes) atomic_or(&status->has_stacked_nodes, 1);
    if ((uint)shortfall < status->shortfall) atomic_min(&status->shortfall, (uint)shortfall);
}

// Moves the bottom of each stack to the queue, which is empty. What finds no room stays where it is.
__kernel void share(PARAMETERS) {
    const uint height = HEIGHT, offered = min(height / 2, (uint)MOST_SHARED);
    if (offered == 0) return;
    const uint first = atomic_add(&status->offered, offered);
    const uint given = min(offered, sub_sat(rules->queue_size, first));
    for (uint level = 0; level < given; level++) queue[first + level] = STACK(level);
    for (uint level = given; level < height; level++) STACK(level - given) = STACK(level);
    HEIGHT = height - given;
}
