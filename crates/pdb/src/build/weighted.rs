//! Builds the table of a pattern whose tiles have weights.
//!
//! Every move takes a tile one cell nearer to its home or one further. So a tile makes as many moves
//! as its Manhattan distance, plus two for each move that leads away. An entry holds only the least
//! weight of the moves that lead away, the *detours*, which fits in a byte where the whole cost
//! would not. The search runs from the goal, so the moves that it pays for are those towards home.
//!
//! Most moves are free and the rest differ, so there are no layers to search by. Instead each node
//! of the [`OccupancyGraph`] has a byte for each order of the tiles, and the edges are relaxed
//! until nothing changes, as Bellman and Ford do. One edge treats all the orders in one tight loop.

use std::collections::HashMap;

use npuz_core::{Cell, Stop};
use npuz_store::Buffer;
use rayon::prelude::*;

use super::graph::{Edge, OccupancyGraph, Side};
use super::orders::{Orders, Rotation, WordDistances};
use crate::numbering::Numbering;
use crate::pattern::{Pattern, Weights};
use crate::table::zeroed;

/// Sums stop here, so it stands for this much or more, and for an order not yet reached.
const FAR: u8 = u8::MAX;

/// The least detours of each order, by the rank of the occupied cells.
pub fn search(
    pattern: Pattern,
    weights: Weights,
    progress: impl Fn(u64),
) -> Result<Buffer<WordDistances>, Stop> {
    let graph = OccupancyGraph::new(pattern);
    let effects = EdgeEffects::new(pattern, weights, &graph);
    let mut sides =
        [Reached::new(&graph.sides[0], &effects)?, Reached::new(&graph.sides[1], &effects)?];
    // The goal's order is the first.
    sides[0].detours[graph.goal * effects.orders] = 0;
    sides[0].improved[graph.goal] = true;

    // There is a turn for each move of the longest cheapest path, which is about so long.
    let expected_turns = pattern.homes.len() * (pattern.shape.rows() + pattern.shape.cols());
    for turn in 1.. {
        let [even, odd] = &mut sides;
        let (source, target) = if turn % 2 == 1 { (even, odd) } else { (odd, even) };
        if !source.improved.contains(&true) {
            break;
        }
        target.pull(source, &graph.sides[turn % 2], &effects);
        progress(
            pattern.placements() as u64 * turn.min(expected_turns) as u64 / expected_turns as u64,
        );
    }
    least_over_regions(&graph, &sides, effects.orders, Orders::words(pattern.homes.len()))
}

/// The most bytes that [`search`] takes beside its result.
pub fn working_bytes(pattern: Pattern) -> u128 {
    let graph = OccupancyGraph::new(pattern);
    let nodes = graph.sides[0].nodes() + graph.sides[1].nodes();
    let tiles = pattern.homes.len();
    let edge_costs = tiles * 2 * (pattern.shape.rows() + pattern.shape.cols());
    let scratch = 2 * rayon::current_num_threads();
    let per_order = nodes + edge_costs + scratch + graph.rotations().len() * size_of::<u32>();
    per_order as u128 * Numbering::dense(tiles, tiles).size()
}

/// What each edge does to every order.
struct EdgeEffects {
    orders: usize,
    /// By the cell that a tile leaves and the one that it enters: the tiles, as bits, that would
    /// come nearer to their homes.
    nearing: HashMap<(Cell, Cell), u32>,
    /// By such tiles and the position of the one that moves: what the move costs in each order.
    edge_costs: HashMap<(u32, u8), Vec<u8>>,
    /// By rotation: the order that it turns into each order. Empty if it changes none.
    origins: Vec<Vec<u32>>,
}

impl EdgeEffects {
    fn new(pattern: Pattern, weights: Weights, graph: &OccupancyGraph) -> Self {
        let Pattern { shape, homes, .. } = pattern;
        let numbering = Numbering::dense(homes.len(), homes.len());
        let orders = numbering.size() as usize;
        let all_orders = || (0..orders).into_par_iter().map(|order| numbering.placement(order));
        let (mut nearing, mut edge_costs) = (HashMap::new(), HashMap::new());
        for edge in graph.edges() {
            let comes_nearer =
                |home| shape.distance(edge.to, home) < shape.distance(edge.from, home);
            let tiles = || homes.iter().enumerate().filter(|&(_, home)| comes_nearer(home));
            let bits = || tiles().map(|(tile, _)| 1 << tile).sum();
            let bits = *nearing.entry((edge.from, edge.to)).or_insert_with(bits);
            edge_costs.entry((bits, edge.rotation.to)).or_insert_with(|| {
                let moved = all_orders().map(|at| tiles().find(|it| at[it.0] == edge.rotation.to));
                moved.map(|tile| tile.map_or(0, |(_, home)| weights[home.index()])).collect()
            });
        }
        let mut origins = vec![Vec::new(); Rotation::COUNT];
        for rotation in graph.rotations().into_iter().filter(|it| it.from != it.to) {
            let back = Rotation { from: rotation.to, to: rotation.from };
            origins[rotation.index()] =
                all_orders().map(|at| numbering.number(&back.apply(at)) as u32).collect();
        }
        Self { orders, nearing, edge_costs, origins }
    }

    /// Lowers `target` to what `edge` makes of `source`, and says whether that changed it.
    fn relax(&self, edge: &Edge, source: &[u8], scratch: &mut [u8], target: &mut [u8]) -> bool {
        let origins = &self.origins[edge.rotation.index()];
        for (rotated, &origin) in scratch.iter_mut().zip(origins) {
            *rotated = source[origin as usize];
        }
        let source = if origins.is_empty() { source } else { scratch };
        let edge_costs = &self.edge_costs[&(self.nearing[&(edge.from, edge.to)], edge.rotation.to)];
        let mut gains = 0;
        for ((known, before), &cost) in target.iter_mut().zip(source).zip(edge_costs) {
            let least = before.saturating_add(cost).min(*known);
            gains |= least ^ *known;
            *known = least;
        }
        gains != 0
    }
}

/// What the search knows of the nodes of one [`Side`].
struct Reached {
    /// By node and order.
    detours: Buffer<u8>,
    /// By node: whether any of its orders improved at this side's last turn.
    improved: Vec<bool>,
}

impl Reached {
    fn new(side: &Side, effects: &EdgeEffects) -> Result<Self, Stop> {
        let mut detours = zeroed(side.nodes() * effects.orders)?;
        detours.fill(FAR);
        Ok(Self { detours, improved: vec![false; side.nodes()] })
    }

    /// Relaxes the edges from the nodes of `source` that have improved.
    fn pull(&mut self, source: &Self, side: &Side, effects: &EdgeEffects) {
        let nodes = self.detours.par_chunks_exact_mut(effects.orders).zip(&mut self.improved);
        let scratch = || vec![0; effects.orders];
        nodes.enumerate().for_each_init(scratch, |scratch, (node, (detours, improved))| {
            *improved = false;
            for edge in
                side.edges_into(node).iter().filter(|it| source.improved[it.source as usize])
            {
                let before = source.of(edge.source as usize, effects.orders);
                *improved |= effects.relax(edge, before, scratch, detours);
            }
        });
    }

    fn of(&self, node: usize, orders: usize) -> &[u8] {
        &self.detours[node * orders..][..orders]
    }
}

/// An order's number is 24 times its word plus its bit, so the bytes are as a search by bitsets
/// leaves them.
fn least_over_regions(
    graph: &OccupancyGraph,
    sides: &[Reached; 2],
    orders: usize,
    words: usize,
) -> Result<Buffer<WordDistances>, Stop> {
    let mut distances: Buffer<WordDistances> = zeroed(graph.occupancies.len() * words)?;
    distances.par_chunks_exact_mut(words).zip(&graph.occupancies).for_each(|(least, occupancy)| {
        let least = least.as_flattened_mut().as_flattened_mut();
        least.fill(FAR);
        for node in occupancy.nodes.clone() {
            let detours = sides[occupancy.side].of(node, orders);
            least.iter_mut().zip(detours).for_each(|(least, &detour)| *least = detour.min(*least));
        }
    });
    Ok(distances)
}
