//! The rules of the puzzle, written a second time on plain numbers.

use npuz_core::domain::{Problem, Referee};
use npuz_core::{Board, Puzzle};

use super::costs::Costs;

pub struct TileReferee<'a> {
    puzzle: &'a Puzzle,
    costs: Costs,
    tiles: Vec<u8>,
    blank: usize,
}

fn numbers(board: &Board) -> Vec<u8> {
    board.tiles().iter().map(|tile| tile.0).collect()
}

fn blank(tiles: &[u8]) -> usize {
    tiles.iter().take_while(|&&tile| tile != 0).count()
}

impl<'a> TileReferee<'a> {
    pub fn new(puzzle: &'a Puzzle, costs: Costs) -> Self {
        let tiles = numbers(puzzle.start());
        Self { puzzle, costs, blank: blank(&tiles), tiles }
    }
}

impl Referee for TileReferee<'_> {
    fn play(&mut self, step: &str) -> Result<f64, String> {
        let (from, width, cells) = (self.blank, self.puzzle.shape().cols(), self.tiles.len());
        self.blank = match step {
            "U" if from >= width => from - width,
            "D" if from + width < cells => from + width,
            "L" if !from.is_multiple_of(width) => from - 1,
            "R" if !(from + 1).is_multiple_of(width) => from + 1,
            "U" | "D" | "L" | "R" => return Err("leaves the board".to_owned()),
            _ => return Err("is not one of U, D, L and R".to_owned()),
        };
        let tile = f64::from(self.tiles[self.blank]);
        self.tiles.swap(from, self.blank);
        Ok(match self.costs {
            Costs::Unit => 1.0,
            Costs::Heavy => tile,
            Costs::Inverse => 1.0 / tile,
            Costs::Sqrt => tile.sqrt(),
            Costs::Reverse => cells as f64 - tile,
            Costs::Fractional => 1.0 + 1.0 / (1.0 + tile),
        })
    }

    fn state(&self) -> String {
        let board = Board::new(self.puzzle.shape(), self.tiles.iter().map(|&tile| tile.into()));
        board.expect("moves only swap tiles").to_string()
    }

    fn is_at_goal(&self, _: &dyn Problem) -> bool {
        self.puzzle.goal().tiles().iter().map(|tile| &tile.0).eq(&self.tiles)
    }

    fn moves(&self) -> Vec<String> {
        ["U", "L", "R", "D"].map(String::from).into()
    }

    /// Each move takes the blank to a square of the other colour.
    fn has_only_even_cycles(&self) -> bool {
        true
    }

    /// By counting inversions.
    fn can_reach_goal(&self) -> Option<bool> {
        let (height, width) = (self.puzzle.shape().rows(), self.puzzle.shape().cols());
        let goal = numbers(self.puzzle.goal());
        let order =
            |tiles: &[u8]| tiles.iter().copied().filter(|&tile| tile != 0).collect::<Vec<_>>();
        if height == 1 || width == 1 {
            return Some(order(&self.tiles) == order(&goal));
        }
        // A move up or down takes one tile past `width - 1` others, and a sideways one past none.
        let invariant = |tiles: &[u8]| {
            let order = order(tiles);
            let smaller_after =
                |at: usize| order[at..].iter().filter(|&&tile| tile < order[at]).count();
            let inversions: usize = (0..order.len()).map(smaller_after).sum();
            (inversions + blank(tiles) / width * (width - 1)) % 2
        };
        Some(invariant(&self.tiles) == invariant(&goal))
    }
}
