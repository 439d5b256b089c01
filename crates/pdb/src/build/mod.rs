//! Builds the table of a pattern by a breadth-first search over bitsets.
//!
//! A state is split into the cells that the pattern's tiles occupy, the region that the blank can
//! roam for free, and the order in which the tiles fill those cells. The first two make a small
//! [`graph`]. Each of its nodes has a bit for each of the [`orders`], so that one edge moves
//! thousands of states in a few instructions each. At the end the distances are [`arrange`]d into
//! the order in which searches index them. Tiles with weights take [another search](weighted).
//!
//! The split works because the tiles' numbers do not affect which moves are possible. For seven tiles
//! on 4x4 there are 11,440 sets of occupied cells, each with 7! = 5,040 orders, and a move from one
//! set to the next does the same to every one of those orders: it takes the tile at one position in
//! the order to another.

mod arrange;
mod graph;
mod orders;
#[cfg(test)]
mod tests;
mod weighted;

use npuz_core::Stop;
use npuz_core::structure::Pockets;
use npuz_store::Buffer;
use rayon::prelude::*;

use self::graph::{Occupancy, OccupancyGraph, Side};
use self::orders::{Orders, Word, WordDistances};
use crate::cell_set::{CHOOSE, CellSet};
use crate::pattern::Pattern;
use crate::table::{Table, zeroed};

/// The table of `pattern`. `progress` hears how many of its placements have their distance.
pub fn build(pattern: Pattern, progress: impl Fn(u64)) -> Result<Table, Stop> {
    let parts = match pattern.weights {
        Some(weights) => vec![weighted::search(pattern, weights, progress)?],
        None if pattern.knows_regions => {
            let half = |is_second: bool| {
                let done = u64::from(is_second) * pattern.placements() as u64;
                let counts =
                    |region: CellSet| (region.len() <= Pockets::LARGEST as usize) == is_second;
                search(pattern, &counts, |found| progress((done + found) / 2))
            };
            vec![half(false)?, half(true)?]
        }
        None => vec![search(pattern, &|_| true, progress)?],
    };
    let mut table = Table::zeroed(pattern.entries())?;
    let entries = table.entries_mut().chunks_mut(pattern.entries() / parts.len());
    for (distances, entries) in parts.into_iter().zip(entries) {
        arrange::arrange(pattern, &distances, entries);
    }
    Ok(table)
}

/// The most bytes that building takes beside the table, whose room the search uses first.
pub fn working_bytes(pattern: Pattern) -> u128 {
    let (cells, tiles) = (pattern.shape.area(), pattern.homes.len());
    let words = Orders::words(tiles) as u128;
    let distances = (words * size_of::<WordDistances>() as u128) << u8::from(pattern.knows_regions);
    let per_occupancy = distances + OccupancyGraph::bytes_per_set(tiles);
    // A tile jumps at most the rest of a row, less the cells that are empty.
    let rotations = 2 * tiles * pattern.shape.cols().min(cells - tiles);
    let searching = match pattern.weights {
        None => rotations as u128 * words * 8,
        Some(_) => weighted::working_bytes(pattern).saturating_sub(pattern.numbering().size()),
    };
    u128::from(CHOOSE[cells][tiles]) * per_occupancy + searching
}

/// The states that the search has reached among the nodes of one [`Side`].
struct Reached {
    /// By node.
    bitsets: Buffer<Word>,
    /// By node: whether its bitset grew at this side's last turn.
    grew: Vec<bool>,
}

/// Whether the blank's being in a region counts for an entry.
type Counts<'a> = &'a (dyn Fn(CellSet) -> bool + Sync);

/// The distance of each order, by the rank of the occupied cells. It is the least over the blank's
/// regions that count.
fn search(
    pattern: Pattern,
    counts: Counts,
    progress: impl Fn(u64),
) -> Result<Buffer<WordDistances>, Stop> {
    let graph = OccupancyGraph::new(pattern);
    let orders = Orders::new(pattern.homes.len(), &graph.rotations());
    let words = Orders::words(pattern.homes.len());
    let mut distances = zeroed(graph.occupancies.len() * words)?;
    let unreached = |side: &Side| {
        Ok(Reached { bitsets: zeroed(side.nodes() * words)?, grew: vec![false; side.nodes()] })
    };
    let (mut source, mut target) = (unreached(&graph.sides[0])?, unreached(&graph.sides[1])?);
    // The goal's order is the first.
    source.bitsets[graph.goal * words] = 1;
    source.grew[graph.goal] = true;

    let (mut distance, mut placements) = (0_usize, 1);
    while source.grew.contains(&true) {
        distance += 1;
        let turn = Turn {
            side: &graph.sides[distance % 2],
            source: &source,
            orders: &orders,
            counts,
            words,
            distance: u8::try_from(distance).unwrap_or(u8::MAX),
        };
        let jobs = jobs(&graph, distance % 2, &mut target, &mut distances, words);
        let scratch = || [vec![0; words], vec![0; words]];
        let found = jobs.into_par_iter().map_init(scratch, |scratch, job| turn.pull(job, scratch));
        placements += found.sum::<u64>();
        progress(placements);
        std::mem::swap(&mut source, &mut target);
    }
    Ok(distances)
}

/// All that is written for one set of occupied cells, so that threads need no locks.
struct Job<'a> {
    occupancy: &'a Occupancy,
    bitsets: &'a mut [Word],
    grew: &'a mut [bool],
    distances: &'a mut [WordDistances],
}

fn jobs<'a>(
    graph: &'a OccupancyGraph,
    side: usize,
    reached: &'a mut Reached,
    distances: &'a mut [WordDistances],
    words: usize,
) -> Vec<Job<'a>> {
    let (mut bitsets, mut grew) = (&mut reached.bitsets[..], &mut reached.grew[..]);
    let all = graph.occupancies.iter().zip(distances.chunks_exact_mut(words));
    let job = |(occupancy, distances): (&'a Occupancy, _)| {
        let nodes = occupancy.nodes.len();
        let bitsets = bitsets.split_off_mut(..nodes * words).expect("each node has a bitset");
        let grew = grew.split_off_mut(..nodes).expect("each node has a flag");
        Job { occupancy, bitsets, grew, distances }
    };
    all.filter(|(occupancy, _)| occupancy.side == side).map(job).collect()
}

/// One turn of the search, in which one side takes in what the other has reached.
struct Turn<'a> {
    side: &'a Side,
    source: &'a Reached,
    orders: &'a Orders,
    counts: Counts<'a>,
    words: usize,
    distance: u8,
}

impl Turn<'_> {
    /// Pulls states into the nodes of `job`, and counts the placements that are new.
    fn pull(&self, job: Job, [known, gained]: &mut [Vec<Word>; 2]) -> u64 {
        let live_edges = |node| {
            self.side.edges_into(node).iter().filter(|edge| self.source.grew[edge.source as usize])
        };
        let nodes = job.occupancy.nodes.clone();
        job.grew.fill(false);
        if nodes.clone().all(|node| live_edges(node).next().is_none()) {
            return 0;
        }
        self.union_of(nodes.start, job.bitsets, known);
        for ((node, bitset), grew) in
            nodes.clone().zip(job.bitsets.chunks_mut(self.words)).zip(job.grew)
        {
            gained.copy_from_slice(bitset);
            for edge in live_edges(node) {
                let source = &self.source.bitsets[edge.source as usize * self.words..];
                self.orders.add_rotated(&source[..self.words], edge.rotation, bitset);
            }
            *grew = gained != bitset;
        }
        // An entry is the least over the blank's regions, so only the first to arrive sets it.
        self.union_of(nodes.start, job.bitsets, gained);
        gained.iter_mut().zip(known).for_each(|(gained, known)| *gained &= !*known);
        orders::record(gained, self.distance, job.distances)
    }

    /// Unites the `bitsets` of the nodes from `first` on, as far as their regions count.
    fn union_of(&self, first: usize, bitsets: &[Word], union: &mut [Word]) {
        let all = bitsets.chunks_exact(self.words).zip(first..);
        let mut counted = all.filter(|&(_, node)| (self.counts)(self.side.region(node)));
        match counted.next() {
            Some((bitset, _)) => union.copy_from_slice(bitset),
            None => union.fill(0),
        }
        counted.for_each(|(bitset, _)| orders::add(bitset, union));
    }
}
