//! Complete enumeration and exact distances of sliding-tile puzzles for npuz.

use std::collections::BTreeSet;

use npuz_core::{Board, Cost, Distance, Move};

/// Why a space cannot be enumerated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SpaceError {
    /// The states asked for do not fit in memory.
    #[error("there are too many states to hold in memory")]
    TooLarge,
}

/// The exact distance to one goal of every board, or of every board near it.
pub struct Distances {
    goal: Board,
    layers: Vec<Vec<Board>>,
    sizes: Vec<u64>,
}

impl Distances {
    /// The most cells for which [`Distances::new`] is quick and small.
    pub const MAX_CELLS: usize = 12;

    /// The distances of all boards.
    pub fn new(goal: &Board) -> Result<Self, SpaceError> {
        Self::within(goal, Cost::MAX)
    }

    /// The distances of the boards at most `max_distance` from `goal`.
    pub fn within(goal: &Board, max_distance: Cost) -> Result<Self, SpaceError> {
        let mut layers = vec![vec![goal.clone()]];
        while layers.len() <= max_distance as usize {
            let (last, earlier) = layers.split_last().expect("the goal's layer is there");
            if last.len() > 1_000_000 {
                return Err(SpaceError::TooLarge);
            }
            let next: BTreeSet<Board> = (last.iter())
                .flat_map(|board| Move::ALL.into_iter().filter_map(|step| board.after(step)))
                .filter(|board| earlier.last().is_none_or(|old| old.binary_search(board).is_err()))
                .collect();
            if next.is_empty() {
                break;
            }
            layers.push(next.into_iter().collect());
        }
        let sizes = layers.iter().map(|layer| layer.len() as u64).collect();
        Ok(Self { goal: goal.clone(), layers, sizes })
    }

    /// The number of boards at each distance, from 0.
    pub fn layer_sizes(&self) -> &[u64] {
        &self.sizes
    }

    /// The distance of `board`; `None` if it is solvable but further than was explored.
    pub fn distance(&self, board: &Board) -> Option<Distance> {
        if !board.can_reach(&self.goal) {
            return Some(Distance::Unsolvable);
        }
        let layer = self.layers.iter().position(|layer| layer.binary_search(board).is_ok())?;
        Some(Distance::Moves(layer as Cost))
    }

    /// The boards at `distance`, in dictionary order; none if that is past the last layer.
    pub fn boards(&self, distance: Cost) -> impl ExactSizeIterator<Item = Board> + Send + '_ {
        self.layers.get(distance as usize).map_or(&[][..], Vec::as_slice).iter().cloned()
    }

    /// The boards at these places, counted from 0, in [`Distances::boards`].
    ///
    /// # Panics
    /// If a place is not below the size of the layer.
    pub fn select(&self, distance: Cost, places: &[u64]) -> Vec<Board> {
        places.iter().map(|&place| self.layers[distance as usize][place as usize].clone()).collect()
    }
}
