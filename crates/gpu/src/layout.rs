//! The structures of `kernel/search.cl`, as the host writes and reads them.
#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable, cast_slice};
use npuz_core::{Board, Cell, Move, Tile};

use crate::Sizes;

/// The most chunks that are counted at once. A node has a byte for the number of its own.
pub const MOST_CHUNKS: usize = 256;
/// The most cells of a board.
pub const MOST_CELLS: usize = 25;
/// The length of every array that is indexed by a cell or a tile.
pub const ROOM: usize = 32;

/// The top of a subtree: a node within the bound that has not been expanded.
#[derive(Clone, Copy, Debug)]
pub struct Root {
    planes: [u32; 5],
    room: u16,
    came_from: Cell,
    history: u32,
}

impl Root {
    /// The node with these tiles, whose blank `came_from` a cell unless it is the start, and whose g
    /// is `room` below the bound.
    pub fn new(tiles: impl Iterator<Item = Tile>, came_from: Option<Cell>, room: u16) -> Self {
        const NO_CELL: Cell = Cell(ROOM as u8 - 1);
        Self { planes: planes(tiles), room, came_from: came_from.unwrap_or(NO_CELL), history: 0 }
    }

    /// The same in a state of the automaton that [prunes](crate::Tables::pruned_by) the search.
    pub fn with_history(self, history: u32) -> Self {
        Self { history, ..self }
    }

    /// The size of a `Node` whose history and memo take `more_bytes`.
    pub(crate) fn node_bytes(more_bytes: usize) -> usize {
        (24 + more_bytes).next_multiple_of(16)
    }

    /// Appends it to `nodes` as a `Node` of `node_bytes`. The device fills in the memo, which
    /// takes the place of the history where nothing is pruned.
    pub(crate) fn write(&self, chunk: u8, node_bytes: usize, nodes: &mut Vec<u8>) {
        let end = nodes.len() + node_bytes;
        nodes.extend_from_slice(cast_slice(&self.planes));
        nodes.extend(self.room.to_ne_bytes());
        nodes.extend([self.came_from.0, chunk]);
        nodes.extend(self.history.to_ne_bytes());
        nodes.resize(end, 0);
    }
}

fn planes(tiles: impl Iterator<Item = Tile>) -> [u32; 5] {
    tiles.enumerate().fold([0; 5], |planes, (cell, tile)| {
        std::array::from_fn(|k| planes[k] | u32::from(tile.0 >> k & 1) << cell)
    })
}

/// The words of `Rules` before its links.
pub fn rules(goal: &Board, sizes: Sizes) -> Vec<u32> {
    let (shape, mut neighbours) = (goal.shape(), [0; ROOM]);
    for cell in shape.cells() {
        let next = Move::ALL.into_iter().filter_map(|direction| shape.neighbour(cell, direction));
        neighbours[cell.index()] = next.map(|next| 1 << next.0).sum();
    }
    let sizes = [shape.cols(), sizes.stack, sizes.queue].map(|size| size as u32);
    [&planes(goal.tiles().iter().copied())[..], &neighbours, &sizes].concat()
}

/// The kernel's `Tally`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Tally {
    pub expanded: u32,
    pub generated: u32,
    pub has_overflowed: u32,
}

/// The kernel's `Status`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Status {
    pub turns: u32,
    pub offered: u32,
    pub taken: u32,
    pub has_stacked_nodes: u32,
    pub goal_chunk: u32,
    pub shortfall: u32,
    pub tallies: [Tally; MOST_CHUNKS],
}

// SAFETY: It is nothing but `u32`s.
unsafe impl Zeroable for Status {}
// SAFETY: As above, so it has no padding.
unsafe impl Pod for Status {}

impl Status {
    /// The shortfall until a child is pruned: more than any h, and far from overflowing an `int`.
    pub const NO_SHORTFALL: u32 = 1 << 30;

    pub fn new() -> Self {
        Self { goal_chunk: MOST_CHUNKS as u32, shortfall: Self::NO_SHORTFALL, ..Self::zeroed() }
    }
}
