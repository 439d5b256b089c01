//! The insides of a heuristic, for kernels that estimate many nodes at once without calling it.

use std::sync::Arc;

use crate::{Cell, Tile};

/// How a heuristic's value is made.
#[derive(Clone, Debug)]
pub enum Structure<'a> {
    /// The largest of some sums of pattern databases. Each sum has every tile in one of its groups,
    /// and all have as many groups.
    Databases(Vec<Vec<Lookup<'a>>>),
    /// Manhattan distance, and two moves for each tile that must leave its home row or column.
    Conflicts(Conflicts),
    /// A distance for the rows plus one for the columns. The memo is the two nodes, as `[u32; 2]`.
    Walks([Walk; 2]),
}

/// How one group of tiles is looked up in a pattern database.
#[derive(Clone, Debug)]
pub struct Lookup<'a> {
    /// The table. An index has a digit for each tile, the first tile's the highest.
    pub entries: &'a [u8],
    /// The tiles of the group.
    pub tiles: &'a [Tile],
    /// By cell: the place of a tile that lies there.
    pub places: Vec<Cell>,
    /// Whether a digit counts only the places that earlier tiles leave free. Otherwise it is the
    /// place itself.
    pub is_dense: bool,
}

/// The linear conflicts of any row or column of a board.
///
/// A line's *key* has a digit for each of its places, the first the lowest. The digit is 1 plus the
/// home place of a tile that belongs in that line, and otherwise 0.
#[derive(Clone, Copy, Debug)]
pub struct Conflicts {
    /// The base of the digits.
    pub base: u32,
    /// By key: a bit for each place whose tile takes two moves off the line's penalty if it leaves.
    pub in_the_way: &'static [u32],
}

/// One axis of walking distance: a graph in which each move changes the distance by one.
#[derive(Clone, Debug)]
pub struct Walk {
    /// By tile: its class, which is less than `lines`.
    pub classes: Vec<u8>,
    /// The number of rows, or of columns.
    pub lines: u32,
    /// By node, by whether the tile moves to a later line, and by the tile's class: twice the index
    /// of the next node's first link, plus 1 if that node is further from the goal.
    pub links: Arc<[u32]>,
}
