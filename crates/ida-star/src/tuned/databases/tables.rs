//! Pattern databases and the moves of a shape, as their kernel reads them.
//!
//! A *layer* is a sum that has a group which no earlier sum has. A child takes one look-up for each
//! layer. The other sums only *mix* the layers' groups, and so cost next to nothing: the layers A + B
//! and C + D also give A + D and C + B, where those hold every tile once.
//!
//! A group's *key* has a digit for each of its tiles, which is that tile's place, so a move adds a
//! constant to it. Mostly the key is the index itself. If any table is dense, each digit takes four
//! bits, the first tile's the highest, and the index is worked out when the table is read.

use std::sync::Arc;

use npuz_core::structure::{Lookup, Pockets, Sums};
use npuz_core::{Cell, Move, Shape, Tile};

use super::Root;
use crate::pruning::{Automaton, History, UNDOING};

/// The most groups of a sum.
pub const GROUPS: usize = 4;
pub const MOST_SUMS: usize = 16;
/// The most digits of four bits in a key.
pub const NIBBLES: usize = 8;

/// The tables of one heuristic, and the moves of its shape.
pub struct Databases<'a> {
    pub groups: Vec<Lookup<'a>>,
    /// For each, the places of its groups in `groups`.
    pub layers: Vec<Vec<usize>>,
    pub mixed_sums: Vec<Vec<usize>>,
    pub has_nibbles: bool,
    /// If any table knows the blank's region.
    pub pockets: Option<Pockets>,
    pub shape: Shape,
    pruning: Option<&'a Automaton>,
    undoing: Arc<Automaton>,
}

impl<'a> Databases<'a> {
    /// The kernel for these sums, if it serves them.
    pub fn new(shape: Shape, sums: Sums<'a>, pruning: Option<&'a Automaton>) -> Option<Self> {
        let Sums { groups, terms: sums } = sums;
        let has_nibbles = groups.iter().any(|group| group.is_dense);
        let fits_nibbles = shape.area() <= 16 && groups.iter().all(|it| it.tiles.len() <= NIBBLES);
        let fits = sums.len() <= MOST_SUMS && sums.iter().all(|sum| sum.len() <= GROUPS);
        if !fits || (has_nibbles && !fits_nibbles) {
            return None;
        }
        let (mut layers, mut mixed_sums) = (Vec::<Vec<usize>>::new(), Vec::new());
        for sum in sums {
            let is_known = |group| layers.iter().any(|layer| layer.contains(group));
            if sum.iter().all(is_known) { &mut mixed_sums } else { &mut layers }.push(sum);
        }
        // The largest nodes have a layer for every sum.
        if layers.len().max(mixed_sums.len()) > MOST_SUMS / 2 {
            layers.append(&mut mixed_sums);
        }
        let knows_regions = groups.iter().any(|group| group.shut_in_offset > 0);
        let pockets = knows_regions.then(|| Pockets::new(shape));
        let undoing = Automaton::get(shape, UNDOING).ok()?;
        Some(Self { groups, layers, mixed_sums, has_nibbles, pockets, shape, pruning, undoing })
    }

    /// The sums of a node with room for so many `layers`, without end. Places that are left over
    /// repeat the layers.
    pub fn sums(&self, layers: usize) -> impl Iterator<Item = &Vec<usize>> {
        let repeated = || self.layers.iter().cycle();
        repeated().take(layers).chain(&self.mixed_sums).chain(repeated())
    }

    /// What says which moves may follow. Where the search prunes nothing, it forbids only undoing.
    pub fn automaton(&self) -> &Automaton {
        self.pruning.unwrap_or(&self.undoing)
    }

    /// The history of `root` in that.
    pub fn history(&self, Root { blank, last_move, history, .. }: Root) -> History {
        let after = |step: Move| {
            let before = self.shape.neighbour(blank, step.opposite()).expect("a move led here");
            self.undoing.onward(Automaton::start(before))[step as usize]
        };
        if self.pruning.is_some() {
            history
        } else {
            last_move.map_or(Automaton::start(blank), after)
        }
    }

    /// The tiles of `group`, each with what one step of its digit is worth in the key.
    pub fn digits(&self, group: &Lookup<'a>) -> impl Iterator<Item = (Tile, u32)> + use<'a> {
        let area = self.shape.area();
        let (base, count) =
            if self.has_nibbles { (16, NIBBLES) } else { (area, group.tiles.len()) };
        group.tiles.iter().copied().zip((0..count as u32).rev().map(move |n| (base as u32).pow(n)))
    }

    /// What a tile's place in `group` rises by when the blank makes `step`, and the tile the opposite
    /// one. A table only turns or mirrors the board, so that is the same from every cell.
    pub fn rise(&self, group: &Lookup, step: Move) -> i64 {
        let from = |blank| Some([blank, self.shape.neighbour(blank, step)?]);
        let cells: [Cell; 2] = self.shape.cells().find_map(from).unwrap_or_default();
        let [new, old] = cells.map(|cell| i64::from(group.places[cell.index()].0));
        new - old
    }
}
