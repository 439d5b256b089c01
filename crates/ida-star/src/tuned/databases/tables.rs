//! Pattern databases and the moves of a shape, as their kernel reads them.

use std::array;
use std::sync::Arc;

use npuz_core::structure::{Lookup, Pockets, Sums};
use npuz_core::{Board, Cell, Move, Shape, Tile};

use super::Root;
use crate::pruning::{Automaton, History, UNDOING};

/// The most groups of a sum.
pub const GROUPS: usize = 4;
pub const MOST_SUMS: usize = 16;
/// A power of two above the cells and the tiles, so that indexes are masked instead of checked.
pub const ROOM: usize = 32;

/// The tables of one heuristic, and the moves of its shape.
pub struct Databases<'a> {
    pub sums: Sums<'a>,
    /// By sum and tile.
    pub members: Vec<[Member<'a>; ROOM]>,
    pruning: Option<&'a Automaton>,
    undoing: Arc<Automaton>,
    pub shape: Shape,
    pub pockets: Pockets,
    /// By move: what it adds to the blank's cell. Sums wrap.
    pub offsets: [u8; 4],
    pub goal: [Tile; ROOM],
}

/// How a tile counts in one sum.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Member<'a> {
    pub entries: &'a [u8],
    pub shut_in_offset: u32,
    /// By the blank's move: what the tile's move the other way adds to the index. Sums wrap.
    pub changes: [u32; 4],
    group: u8,
}

impl Member<'_> {
    /// The place of its group among those of the sum.
    #[inline]
    pub fn group(&self) -> usize {
        usize::from(self.group) % GROUPS
    }
}

impl<'a> Databases<'a> {
    /// The kernel for these sums, if it serves them: a move must change an index by a constant.
    pub fn new(goal: &Board, sums: Sums<'a>, pruning: Option<&'a Automaton>) -> Option<Box<Self>> {
        let (shape, Sums { groups, terms }) = (goal.shape(), &sums);
        let fits = terms.len() <= MOST_SUMS && terms.iter().all(|terms| terms.len() <= GROUPS);
        if !fits || groups.iter().any(|lookup| lookup.is_dense) {
            return None;
        }
        let members = |terms: &Vec<usize>| members(shape, terms.iter().map(|&nth| &groups[nth]));
        Some(Box::new(Self {
            members: terms.iter().map(members).collect(),
            sums,
            pruning,
            undoing: Automaton::get(shape, UNDOING).ok()?,
            shape,
            pockets: Pockets::new(shape),
            offsets: [(shape.cols() as u8).wrapping_neg(), u8::MAX, 1, shape.cols() as u8],
            goal: tiles(shape, &|cell| goal.tile(cell)),
        }))
    }

    /// What says which moves may follow. Where the search prunes nothing, it forbids only undoing.
    pub fn automaton(&self) -> &Automaton {
        self.pruning.unwrap_or(&self.undoing)
    }

    /// The history of `root` in that.
    pub fn history(&self, Root { blank, last_move, history }: Root) -> History {
        let before = self.shape.neighbour(blank, last_move.opposite()).expect("a move led here");
        let after_one_move = || self.undoing.onward(Automaton::start(before))[last_move as usize];
        if self.pruning.is_some() { history } else { after_one_move() }
    }
}

/// By tile: how it counts in the sum of these groups.
fn members<'a: 'b, 'b>(
    shape: Shape,
    groups: impl Iterator<Item = &'b Lookup<'a>>,
) -> [Member<'a>; ROOM] {
    let mut members = [Member::default(); ROOM];
    for (&Lookup { entries, tiles, ref places, shut_in_offset, .. }, group) in groups.zip(0..) {
        // A table only turns or mirrors the board, so a place rises alike from every cell.
        let rises = Move::ALL.map(|step| {
            let from = |blank| Some([blank, shape.neighbour(blank, step)?]);
            let cells = shape.cells().find_map(from).unwrap_or_default();
            let [new, old] = cells.map(|cell| u32::from(places[cell.index()].0));
            new.wrapping_sub(old)
        });
        for (tile, digit) in tiles.iter().rev().zip(0..) {
            let changes = rises.map(|rise| rise.wrapping_mul((shape.area() as u32).pow(digit)));
            members[tile.index()] = Member { entries, shut_in_offset, changes, group };
        }
    }
    members
}

/// The tiles of a board, and then blanks.
pub fn tiles(shape: Shape, tile: &dyn Fn(Cell) -> Tile) -> [Tile; ROOM] {
    array::from_fn(|cell| if cell < shape.area() { tile(Cell(cell as u8)) } else { Tile::BLANK })
}
