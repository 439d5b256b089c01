//! The puzzles of a check, with their true distances.

use std::sync::LazyLock;

use npuz_core::{Board, Cell, Cost, Distance, NamedGoal, Puzzle, Shape};
use npuz_space::Distances;

/// A depth that takes in every board.
const WHOLE: Cost = Cost::MAX;

/// A puzzle and its answer.
pub struct Case {
    pub puzzle: Puzzle,
    pub distance: Distance,
}

/// The boards around one goal.
pub struct Space {
    pub goal: Board,
    distances: Distances,
}

/// Smallest first, so that a fault is shown on a board that can be followed by hand.
pub static SPACES: LazyLock<Vec<Space>> = LazyLock::new(|| {
    use NamedGoal::{BlankFirst, BlankLast, Spiral};
    let spaces = [
        (BlankLast.board(shape(1, 1)), WHOLE),
        (BlankLast.board(shape(1, 4)), WHOLE),
        (scrambled(shape(4, 1)), WHOLE),
        (BlankLast.board(shape(2, 2)), WHOLE),
        (BlankLast.board(shape(2, 3)), WHOLE),
        (scrambled(shape(3, 2)), WHOLE),
        (BlankFirst.board(shape(2, 4)), WHOLE),
        (BlankLast.board(shape(3, 3)), WHOLE),
        (Spiral.board(shape(3, 3)), WHOLE),
        (scrambled(shape(3, 4)), 14),
        (BlankFirst.board(shape(4, 4)), 12),
        (BlankFirst.board(shape(5, 5)), 10),
        (Spiral.board(shape(5, 6)), 7),
    ];
    spaces.into_iter().map(|(goal, depth)| Space::new(goal, depth)).collect()
});

impl Space {
    fn new(goal: Board, depth: Cost) -> Self {
        let distances = Distances::within(&goal, depth).expect("these spaces are small");
        Self { goal, distances }
    }

    /// The spaces of the named goals of one shape.
    pub fn all_of(shape: Shape) -> Vec<Self> {
        let depth = match shape.area() {
            ..=9 => WHOLE,
            10..=16 => 16,
            _ => 9,
        };
        NamedGoal::ALL.iter().map(|goal| Self::new(goal.board(shape), depth)).collect()
    }

    /// Up to `count` boards at each distance, spread evenly over its layer, nearest first. Last
    /// comes an unsolvable board, where the shape has one.
    pub fn cases(&self, count: u64) -> Vec<Case> {
        let mut cases = Vec::new();
        for (&size, distance) in self.distances.layer_sizes().iter().zip(0..) {
            let count = count.min(size);
            let places: Vec<u64> = (0..count).map(|i| (2 * i + 1) * size / (2 * count)).collect();
            let boards = self.distances.select(distance, &places);
            cases.extend(
                boards.into_iter().map(|start| self.case(start, Distance::Moves(distance))),
            );
        }
        let mut tiles = self.goal.shape().cells().filter(|&cell| cell != self.goal.blank());
        if let (Some(a), Some(b)) = (tiles.next(), tiles.next()) {
            cases.push(self.case(self.goal.swapped(a, b), Distance::Unsolvable));
        }
        cases
    }

    fn case(&self, start: Board, distance: Distance) -> Case {
        Case { puzzle: puzzle(start, &self.goal), distance }
    }
}

/// A solvable puzzle whose tiles are about as far from home as can be.
pub fn far_from(goal: &Board) -> Puzzle {
    let turned = goal.tiles().iter().rev().map(|tile| tile.index());
    let start = Board::new(goal.shape(), turned).expect("the same tiles make a board");
    let cells = start.cells_by_tile();
    if start.can_reach(goal) || goal.shape().is_line() {
        puzzle(start, goal)
    } else {
        puzzle(start.swapped(cells[1], cells[2]), goal)
    }
}

/// A goal that no convention names, with the blank in the second cell.
fn scrambled(shape: Shape) -> Board {
    let descending = Board::new(shape, (0..shape.area()).rev()).expect("each tile comes once");
    descending.swapped(descending.blank(), Cell(1))
}

fn shape(rows: usize, cols: usize) -> Shape {
    Shape::new(rows, cols).expect("these shapes are small")
}

fn puzzle(start: Board, goal: &Board) -> Puzzle {
    Puzzle::new(start, goal.clone()).expect("the start was made from the goal")
}
