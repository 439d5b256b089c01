//! The rules of the puzzle, written a second time on plain numbers.

use npuz_core::{Board, Move, Puzzle};

fn numbers(board: &Board) -> Vec<u8> {
    board.tiles().iter().map(|tile| tile.0).collect()
}

fn blank(tiles: &[u8]) -> usize {
    tiles.iter().take_while(|&&tile| tile != 0).count()
}

/// Plays `moves` from the start, and says how they fail to reach the goal if they do.
pub fn replay(puzzle: &Puzzle, moves: &[Move]) -> Result<(), String> {
    let width = puzzle.shape().cols();
    let mut tiles = numbers(puzzle.start());
    let mut from = blank(&tiles);
    for (number, step) in (1..).zip(moves) {
        let to = match step {
            Move::Up if from >= width => from - width,
            Move::Down if from + width < tiles.len() => from + width,
            Move::Left if !from.is_multiple_of(width) => from - 1,
            Move::Right if !(from + 1).is_multiple_of(width) => from + 1,
            _ => return Err(format!("move {number} ({step}) leaves the board")),
        };
        tiles.swap(from, to);
        from = to;
    }
    if tiles == numbers(puzzle.goal()) {
        return Ok(());
    }
    let end: Vec<String> = tiles.iter().map(u8::to_string).collect();
    Err(format!("it ends at {}, not at the goal", end.join(" ")))
}

/// Whether the goal can be reached, by counting inversions.
pub fn is_solvable(puzzle: &Puzzle) -> bool {
    let (height, width) = (puzzle.shape().rows(), puzzle.shape().cols());
    let [start, goal] = [puzzle.start(), puzzle.goal()].map(numbers);
    let order = |tiles: &[u8]| tiles.iter().copied().filter(|&tile| tile != 0).collect::<Vec<_>>();
    if height == 1 || width == 1 {
        return order(&start) == order(&goal);
    }
    // A move up or down takes one tile past `width - 1` others, and a sideways one past none.
    let invariant = |tiles: &[u8]| {
        let order = order(tiles);
        let smaller_after =
            |at: usize| order[at..].iter().filter(|&&tile| tile < order[at]).count();
        let inversions: usize = (0..order.len()).map(smaller_after).sum();
        (inversions + blank(tiles) / width * (width - 1)) % 2
    };
    invariant(&start) == invariant(&goal)
}
