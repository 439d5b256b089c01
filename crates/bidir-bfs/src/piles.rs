//! A layer sorted into piles by where the blank and a few tiles are.
//!
//! A move takes a whole pile to one other pile. So equal states can only come from a few known
//! piles, and a table that fits the cache finds them (Zhou and Hansen's structured duplicate
//! detection, 2004).

use std::ops::Range;

use npuz_core::{Cell, Meter, Puzzle, Shape, State, Step, Stop, Tagged, Tile};
use npuz_store::Buffer;

/// The blank and three tiles. Fewer make piles that outgrow the cache, and more make many tiny ones.
const TRACKED: usize = 4;

/// The cells of the tracked tiles, the blank first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key(u32);

impl Key {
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

    /// The key of every child that `step` makes from this pile.
    pub fn after(self, step: Step) -> Self {
        let mut cells = self.cells().map(|cell| if cell == step.to { self.blank() } else { cell });
        cells[0] = step.to;
        Self::new(cells)
    }
}

/// The tiles that decide a state's pile.
#[derive(Clone, Copy)]
pub struct Tracked {
    shape: Shape,
    tiles: [Tile; TRACKED],
}

impl Tracked {
    /// Tiles near the blank at both ends move the most, and so make the most even piles.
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

    pub fn key<S: State>(&self, state: S) -> Key {
        let mut cells = [Cell(0); Shape::MAX_CELLS];
        self.shape.cells().for_each(|cell| cells[state.tile(cell).index()] = cell);
        Key::new(self.tiles.map(|tile| cells[tile.index()]))
    }
}

/// The states of one depth, in piles by rising key.
pub struct Piles<S> {
    states: Buffer<Tagged<S>>,
    /// Each pile's key, and where it ends in `states`.
    ends: Buffer<(Key, usize)>,
}

impl<S: State> Piles<S> {
    pub fn new(meter: &Meter) -> Self {
        Self { states: Buffer::new(meter.budget()), ends: Buffer::new(meter.budget()) }
    }

    pub fn sorted(layer: &[Tagged<S>], tracked: &Tracked, meter: &Meter) -> Result<Self, Stop> {
        let mut order = Buffer::new(meter.budget());
        for (place, state) in layer.iter().enumerate() {
            order.push((tracked.key(state.state()), place))?;
        }
        order.sort_unstable();
        let mut piles = Self::new(meter);
        for pile in order.chunk_by(|a, b| a.0 == b.0) {
            pile.iter().try_for_each(|&(_, place)| piles.states.push(layer[place]))?;
            piles.close(pile[0].0)?;
        }
        Ok(piles)
    }

    /// The number of states.
    pub fn len(&self) -> usize {
        self.states.len()
    }

    /// Adds states to the pile that is being made.
    pub fn extend(&mut self, states: &[Tagged<S>]) -> Result<(), Stop> {
        self.states.extend_from_slice(states)
    }

    /// Ends the pile that is being made. Its key is above all before it.
    pub fn close(&mut self, key: Key) -> Result<(), Stop> {
        let start = self.ends.last().map_or(0, |&(_, end)| end);
        if start == self.len() { Ok(()) } else { self.ends.push((key, self.len())) }
    }

    /// All the states, pile after pile.
    pub fn states(&self) -> &[Tagged<S>] {
        &self.states
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.ends.iter().map(|&(key, _)| key)
    }

    /// Where the pile with this number lies in [`Piles::states`].
    pub fn places(&self, pile: usize) -> Range<usize> {
        pile.checked_sub(1).map_or(0, |before| self.ends[before].1)..self.ends[pile].1
    }

    /// The pile with this key, which may be empty.
    pub fn get(&self, key: Key) -> &[Tagged<S>] {
        let pile = self.ends.binary_search_by_key(&key, |&(key, _)| key);
        pile.map_or(&[], |pile| &self.states[self.places(pile)])
    }
}
