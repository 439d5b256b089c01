//! Structured duplicate detection (Zhou and Hansen, 2004), which keeps look-ups in the cache.
//!
//! An *abstraction* forgets all but the blank and three tiles. The states of a layer that look alike
//! then are an *nblock*, and are stored together. One move does the same to all of them:
//!
//! ```text
//! . 1 .                . 1 .     Whatever the dots are, a move to the right takes the nblock on
//! _ 2 .    -- R -->    2 _ .     the left into the one on the right. At most four nblocks lead
//! 3 . .                3 . .     there, one for each neighbour of the blank.
//! ```
//!
//! Equal states lie in one nblock. So the next layer is made an nblock at a time, and its duplicates
//! are found in a table of that nblock alone, thousands of times smaller than one of the layer.

use std::ops::Range;

use npuz_core::{Budget, Cell, Meter, Puzzle, Shape, State, Step, Stop, Tagged, Tile};
use npuz_store::{Buffer, Team};

/// The blank and three tiles. Fewer make nblocks that outgrow the cache, and more make many tiny ones.
const TRACKED: usize = 4;

/// The cells of the tracked tiles, the blank first. It is the key of an nblock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AbstractState(u32);

impl AbstractState {
    fn new(cells: [Cell; TRACKED]) -> Self {
        Self(u32::from_be_bytes(cells.map(|cell| cell.0)))
    }

    #[inline]
    fn cells(self) -> [Cell; TRACKED] {
        self.0.to_be_bytes().map(Cell)
    }

    #[inline]
    pub fn blank(self) -> Cell {
        self.cells()[0]
    }

    /// The key of every child that `step` makes from this nblock.
    pub fn after(self, step: Step) -> Self {
        let mut cells = self.cells().map(|cell| if cell == step.to { self.blank() } else { cell });
        cells[0] = step.to;
        Self::new(cells)
    }
}

/// The tiles that decide a state's nblock.
#[derive(Clone, Copy)]
pub struct Abstraction {
    shape: Shape,
    tiles: [Tile; TRACKED],
}

impl Abstraction {
    /// Tiles near the blank at both ends move the most, and so make the most even nblocks.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (shape, ends) = (puzzle.shape(), [puzzle.start(), puzzle.goal()]);
        let cells = ends.map(|board| board.cells_by_tile());
        let remoteness = |tile: &Tile| {
            cells
                .iter()
                .map(|cells| shape.distance(cells[0], cells[tile.index()]).pow(2))
                .sum::<u32>()
        };
        let mut tiles: Vec<Tile> = shape.cells().map(|cell| Tile(cell.0)).collect();
        tiles.sort_by_key(remoteness);
        Self { shape, tiles: std::array::from_fn(|nth| tiles[nth.min(tiles.len() - 1)]) }
    }

    pub fn key<S: State>(&self, state: S) -> AbstractState {
        let mut cells = [Cell(0); Shape::MAX_CELLS];
        self.shape.cells().for_each(|cell| cells[state.tile(cell).index()] = cell);
        AbstractState::new(self.tiles.map(|tile| cells[tile.index()]))
    }
}

/// The states of one depth, in nblocks by rising key.
pub struct Nblocks<S> {
    states: Buffer<Tagged<S>>,
    /// Each nblock's key, and where it ends in `states`.
    ends: Buffer<(AbstractState, usize)>,
}

impl<S: State> Nblocks<S> {
    pub fn new(budget: &Budget) -> Self {
        Self { states: Buffer::new(budget), ends: Buffer::new(budget) }
    }

    pub fn sorted(
        layer: &[Tagged<S>],
        abstraction: &Abstraction,
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let mut order = Buffer::new(meter.budget());
        for (place, state) in layer.iter().enumerate() {
            order.push((abstraction.key(state.state()), place))?;
        }
        order.sort_unstable();
        let mut nblocks = Self::new(meter.budget());
        for nblock in order.chunk_by(|a, b| a.0 == b.0) {
            nblock.iter().try_for_each(|&(_, place)| nblocks.states.push(layer[place]))?;
            nblocks.close(nblock[0].0)?;
        }
        Ok(nblocks)
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Adds states to the nblock that is being made.
    pub fn extend(&mut self, states: &[Tagged<S>]) -> Result<(), Stop> {
        self.states.extend_from_slice(states)
    }

    /// Ends the nblock that is being made. Its key is above all before it.
    pub fn close(&mut self, key: AbstractState) -> Result<(), Stop> {
        let start = self.ends.last().map_or(0, |&(_, end)| end);
        if start == self.len() { Ok(()) } else { self.ends.push((key, self.len())) }
    }

    /// Adds the nblocks of `parts`, whose keys rise from above its own.
    pub fn append(&mut self, parts: &[&Self], team: &Team) -> Result<(), Stop> {
        let mut start = self.len();
        for part in parts {
            part.ends.iter().try_for_each(|&(key, end)| self.ends.push((key, start + end)))?;
            start += part.len();
        }
        self.states.extend_from_parts(parts.iter().map(|it| it.states()), team)
    }

    pub fn clear(&mut self) {
        self.states.truncate(0);
        self.ends.truncate(0);
    }

    /// All the states, nblock after nblock.
    pub fn states(&self) -> &[Tagged<S>] {
        &self.states
    }

    pub fn keys(&self) -> impl Iterator<Item = AbstractState> {
        self.ends.iter().map(|&(key, _)| key)
    }

    /// Where the nblock with this number lies in [`Nblocks::states`].
    pub fn places(&self, nblock: usize) -> Range<usize> {
        nblock.checked_sub(1).map_or(0, |before| self.ends[before].1)..self.ends[nblock].1
    }

    /// The nblock with this key, which may be empty.
    pub fn get(&self, key: AbstractState) -> &[Tagged<S>] {
        let nblock = self.ends.binary_search_by_key(&key, |&(key, _)| key);
        nblock.map_or(&[], |nblock| &self.states[self.places(nblock)])
    }
}
