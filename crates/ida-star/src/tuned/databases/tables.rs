//! Pattern databases and the moves of a shape, as their kernel reads them.

use std::array;

use npuz_core::structure::Lookup;
use npuz_core::{Board, Cell, Move, Shape, Tile};

/// The most groups of a view.
pub const GROUPS: usize = 4;
/// A power of two above the cells and the tiles, so that indexes are masked instead of checked.
pub const ROOM: usize = 32;

/// The tables of one heuristic, and the moves of its shape.
pub struct Databases<'a> {
    /// By view and tile.
    members: [[Member<'a>; ROOM]; 2],
    /// By view, tile and cell: what the tile adds to its group's index.
    pub shares: [[[u32; ROOM]; ROOM]; 2],
    /// By the blank's cell and the last move: the steps that may follow, and how many they are.
    pub onward: [[([Step; 3], u8); 4]; ROOM],
    pub goal: [Tile; ROOM],
    pub cells: usize,
}

/// How a tile counts in one view.
#[derive(Clone, Copy, Default)]
pub struct Member<'a> {
    pub entries: &'a [u8],
    group: u8,
    /// By the blank's move: what the tile's move the other way adds to the index. Sums wrap.
    pub changes: [u32; 4],
}

/// A move of the blank.
#[derive(Clone, Copy, Default)]
pub struct Step {
    pub direction: Move,
    pub to: Cell,
}

impl<'a> Databases<'a> {
    /// The kernel for these sums, if it serves them: a move must change an index by a constant.
    pub fn new(goal: &Board, views: &[Vec<Lookup<'a>>]) -> Option<Box<Self>> {
        let (shape, cells) = (goal.shape(), goal.shape().area());
        let is_plain = views.iter().flatten().all(|lookup| !lookup.is_dense);
        if !is_plain || views.len() > 2 || views[0].len() > GROUPS || cells > ROOM {
            return None;
        }
        let (members, shares, onward) = Default::default();
        let goal = tiles(cells, |cell| goal.tile(cell));
        let mut databases = Box::new(Self { members, shares, onward, goal, cells });
        // Without a reflection both views are the same, which reads no more memory.
        for (view, lookups) in views.iter().cycle().take(2).enumerate() {
            for (lookup, group) in lookups.iter().zip(0..) {
                databases.add_group(shape, view, group, lookup);
            }
        }
        for (blank, last) in shape.cells().flat_map(|cell| Move::ALL.map(|last| (cell, last))) {
            let (steps, count) = &mut databases.onward[blank.index()][last as usize];
            for direction in Move::ALL.into_iter().filter(|&way| way != last.opposite()) {
                if let Some(to) = shape.neighbour(blank, direction) {
                    steps[usize::from(*count)] = Step { direction, to };
                    *count += 1;
                }
            }
        }
        Some(databases)
    }

    fn add_group(&mut self, shape: Shape, view: usize, group: u8, lookup: &Lookup<'a>) {
        for (tile, digit) in lookup.tiles.iter().rev().zip(0..) {
            let shares = &mut self.shares[view][tile.index()];
            for (share, place) in shares.iter_mut().zip(&lookup.places) {
                *share = u32::from(place.0) * (shape.area() as u32).pow(digit);
            }
            // A view only turns or mirrors the board, so the change is the same from every cell.
            let change = |direction| {
                let from = |blank| Some((blank, shape.neighbour(blank, direction)?));
                let (blank, to) = shape.cells().find_map(from).unwrap_or_default();
                shares[blank.index()].wrapping_sub(shares[to.index()])
            };
            let member = Member { entries: lookup.entries, group, changes: Move::ALL.map(change) };
            self.members[view][tile.index()] = member;
        }
    }

    /// How `tile` counts in `view`, and the number of its group.
    #[inline]
    pub fn member(&self, view: usize, tile: Tile) -> (&Member<'a>, usize) {
        let member = &self.members[view][tile.index() % ROOM];
        (member, usize::from(member.group) % GROUPS)
    }
}

/// The tiles of so many cells, and then blanks.
pub fn tiles(cells: usize, tile: impl Fn(Cell) -> Tile) -> [Tile; ROOM] {
    array::from_fn(|cell| if cell < cells { tile(Cell(cell as u8)) } else { Tile::BLANK })
}
