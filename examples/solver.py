#!/usr/bin/env python3
"""An external solver for npuz: IDA* with Manhattan distance.

    npuz solve '8 6 7 2 5 4 3 0 1' -s ida-star --external 'mine=python3 examples/solver.py'

It reads one line of JSON and prints one. Anything else goes to standard error.
"""

import json
import sys

# The moves of the blank, in the order in which npuz tries them, so that the counts compare.
STEPS = {"U": (-1, 0), "L": (0, -1), "R": (0, 1), "D": (1, 0)}
UNDO = {"U": "D", "L": "R", "R": "L", "D": "U"}


def is_solvable(rows, cols, start, goal):
    order = [goal.index(tile) for tile in start if tile]
    inversions = sum(a > b for i, a in enumerate(order) for b in order[i + 1 :])
    if rows == 1 or cols == 1:
        return inversions == 0
    # Each move up or down takes one tile past cols - 1 others.
    rows_apart = start.index(0) // cols - goal.index(0) // cols
    return (inversions + (cols - 1) * rows_apart) % 2 == 0


def solve(rows, cols, start, goal):
    if not is_solvable(rows, cols, start, goal):
        return {"moves": None}
    home = {tile: divmod(cell, cols) for cell, tile in enumerate(goal)}
    board, path, counts = list(start), [], {"expanded": 0, "generated": 1}

    def distance(tile, cell):
        return abs(cell // cols - home[tile][0]) + abs(cell % cols - home[tile][1])

    def descend(blank, h, bound):
        """Whether the goal lies within the bound; if so, `path` leads to it."""
        if h == 0:
            return True
        counts["expanded"] += 1
        for move, (down, right) in STEPS.items():
            row, col = blank // cols + down, blank % cols + right
            if not (0 <= row < rows and 0 <= col < cols) or path[-1:] == [UNDO[move]]:
                continue
            counts["generated"] += 1
            cell = row * cols + col
            tile = board[cell]
            child_h = h - distance(tile, cell) + distance(tile, blank)
            if len(path) + 1 + child_h <= bound:
                board[blank], board[cell] = tile, 0
                path.append(move)
                if descend(cell, child_h, bound):
                    return True
                path.pop()
                board[blank], board[cell] = 0, tile
        return False

    h = bound = sum(distance(tile, cell) for cell, tile in enumerate(start) if tile)
    while not descend(start.index(0), h, bound):
        bound += 2  # Every solution has the same parity.
    return {"moves": "".join(path), **counts}


if __name__ == "__main__":
    puzzle = json.loads(sys.stdin.readline())
    rows, cols = map(int, puzzle["shape"].split("x"))
    print(json.dumps(solve(rows, cols, puzzle["start"], puzzle["goal"])))
