//! Boards as instances of the lab.

use npuz_core::Puzzle;
use npuz_core::domain::{Distance, Instance};
use npuz_domains::tiles::Tiles;

/// The instances that `boards` are in the domain `tiles`.
pub fn posed(boards: Vec<Instance<Puzzle>>, tiles: Tiles) -> Vec<Instance> {
    boards.into_iter().map(|board| board.map(|puzzle| tiles.pose(puzzle))).collect()
}

/// The same, for the boards that a recipe makes.
pub(crate) fn posed_from_recipe(boards: Vec<npuz_core::Instance>, tiles: Tiles) -> Vec<Instance> {
    let pose = |board: npuz_core::Instance| {
        let distance = board.distance.map(|known| match known {
            npuz_core::Distance::Moves(moves) => Distance::of(moves),
            npuz_core::Distance::Unsolvable => Distance::Unsolvable,
        });
        Instance::new(board.id, tiles.pose(board.puzzle), distance)
    };
    boards.into_iter().map(pose).collect()
}
