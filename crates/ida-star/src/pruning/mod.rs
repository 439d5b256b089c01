//! Pruning duplicate move sequences with an automaton (Taylor and Korf, 1993).
//!
//! Put all sequences of moves in order: shorter ones first, and those of one length as a search tries
//! them. A sequence is a *duplicate* if an earlier one, from the same cell, does the same to the board.
//! Undoing a move is the shortest duplicate. The next are six moves round a 2x2 block:
//!
//! ```text
//! _ a      R D L U R D      c b      D R U L D R  comes later, and has the same effect,
//! b c      ---------->      a _      so no search needs to make it.
//! ```
//!
//! The first of the shortest solutions contains no duplicate, for putting the earlier sequence in its
//! place would give an earlier solution. So with an admissible heuristic IDA* finds the very moves that
//! it finds without pruning.
//!
//! `duplicates.rs` lists them. The [`Automaton`] spots them at one look-up a move, and `graph.rs`
//! lets the textbook search use it.

mod duplicates;
mod graph;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use npuz_core::{Budget, Cell, Move, OptionDoc, Options, Packed25, Shape, SpecError, State, Stop};
use npuz_store::Buffer;

use self::duplicates::Sequence;
pub use self::graph::{Pruned, PrunedHeuristic};

pub const PRUNE: OptionDoc = OptionDoc::new(
    "prune",
    "N",
    "On tiles, prune duplicate sequences of up to N moves, for N from 2 to 20 \
     (default: 2)",
);

/// The length of the duplicates that every search avoids.
pub const UNDOING: u8 = 2;
pub const MOST_CELLS: usize = Packed25::MAX_CELLS;

/// The longest duplicates that `options` ask to prune, if they are more than undoing.
pub fn configure(options: &Options) -> Result<Option<u8>, SpecError> {
    Ok(options.number(PRUNE.key, UNDOING..=Sequence::LONGEST)?.filter(|&length| length > UNDOING))
}

/// A state of an [`Automaton`]: as much of the path so far as may yet become a duplicate. It implies
/// the blank's cell.
pub type History = u32;

/// Where a move leads that leaves the board or completes a duplicate.
pub const FORBIDDEN: History = History::MAX;

/// Aho and Corasick's automaton of the duplicates of one shape. Its states are their beginnings, and
/// a path is in the state of the longest beginning that it ends with.
#[derive(Debug)]
pub struct Automaton {
    /// By history and move. The short histories, which are the common ones, come first.
    links: Buffer<[History; 4]>,
}

/// A state, while the automaton is built.
#[derive(Clone, Copy)]
struct Beginning {
    length: u8,
    /// The part of the sorted duplicates that begins so.
    duplicates: (u32, u32),
    /// The longest other beginning that this one ends with. An empty one has none.
    fallback: History,
}

impl Automaton {
    /// The one for duplicates of up to `length` moves. Making it may take seconds, so each is kept.
    pub fn get(shape: Shape, length: u8) -> Result<Arc<Self>, Stop> {
        type Cache = Vec<((Shape, u8), Arc<Automaton>)>;
        // The automaton that only forbids undoing has a lock of its own, so that a search that needs it
        // never waits while a large one is built.
        static CACHES: [Mutex<Cache>; 2] = [const { Mutex::new(Vec::new()) }; 2];
        if shape.area() > MOST_CELLS {
            let reason = format!("prune serves boards of up to {MOST_CELLS} cells; leave it out");
            return Err(Stop::Unsupported(reason));
        }
        let known = CACHES[usize::from(length > UNDOING)].lock();
        let mut known = known.unwrap_or_else(PoisonError::into_inner);
        if let Some((_, automaton)) = known.iter().find(|(key, _)| *key == (shape, length)) {
            return Ok(automaton.clone());
        }
        let automaton = Arc::new(Self::new(shape, &duplicates::find(shape, length)?)?);
        known.push(((shape, length), automaton.clone()));
        Ok(automaton)
    }

    /// `duplicates` are sorted, and none is the beginning of another.
    fn new(shape: Shape, duplicates: &[Sequence]) -> Result<Self, Stop> {
        let those = |among: Range<u32>, key: &dyn Fn(&Sequence) -> u8, wanted: u8| {
            let sorted = &duplicates[among.start as usize..among.end as usize];
            let first = |least| among.start + sorted.partition_point(|it| key(it) < least) as u32;
            (first(wanted), first(wanted + 1))
        };
        // Like a heuristic's tables, it is charged to no run.
        let budget = Budget::new(None);
        let (mut states, mut links) = (Buffer::new(&budget), Buffer::<[History; 4]>::new(&budget));
        for cell in shape.cells() {
            let duplicates = those(0..duplicates.len() as u32, &|it| it.cell().0, cell.0);
            states.push(Beginning { length: 0, duplicates, fallback: FORBIDDEN })?;
        }
        while let Some(&Beginning { length, duplicates: (first, end), fallback }) =
            states.get(links.len())
        {
            let neighbour = |step| shape.neighbour(Cell(links.len() as u8), step);
            let mut row = match links.get(fallback as usize) {
                Some(&row) => row,
                None => Move::ALL.map(|step| neighbour(step).map_or(FORBIDDEN, Self::start)),
            };
            for (link, step) in row.iter_mut().zip(0..) {
                let longer = those(first..end, &|it| it.step(length) as u8, step);
                if *link == FORBIDDEN || longer.0 == longer.1 {
                    continue;
                }
                if duplicates[longer.0 as usize].len() == length + 1 {
                    *link = FORBIDDEN;
                } else {
                    let fallback = std::mem::replace(link, states.len() as History);
                    states.push(Beginning { length: length + 1, duplicates: longer, fallback })?;
                }
            }
            links.push(row)?;
        }
        Ok(Self { links })
    }

    /// The history of a root whose blank is in this cell.
    pub fn start(blank: Cell) -> History {
        blank.0.into()
    }

    /// By move: the history after it, or [`FORBIDDEN`].
    #[inline]
    pub fn onward(&self, history: History) -> &[History; 4] {
        &self.links[history as usize]
    }

    /// [`Automaton::onward`] for every history.
    pub fn links(&self) -> &[[History; 4]] {
        &self.links
    }
}
