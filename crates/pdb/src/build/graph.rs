//! The moves of a pattern whose tiles are all alike.

use std::ops::Range;

use npuz_core::Cell;

use super::orders::Rotation;
use crate::cell_set::{Adjacency, CellSet};
use crate::pattern::Pattern;

/// A node is a set of occupied cells and a region of the others, in which the blank is. A move
/// takes a tile to a cell of the other colour, so the nodes fall into two sides.
pub struct OccupancyGraph {
    /// By the rank of the occupied cells.
    pub occupancies: Vec<Occupancy>,
    /// The goal's side first.
    pub sides: [Side; 2],
    /// The goal's node.
    pub goal: usize,
}

/// The nodes of one set of occupied cells.
pub struct Occupancy {
    pub side: usize,
    pub nodes: Range<usize>,
}

#[derive(Default)]
pub struct Side {
    /// By node.
    regions: Vec<CellSet>,
    /// By node: its part of `edges`.
    spans: Vec<Range<usize>>,
    edges: Vec<Edge>,
}

/// A move from a node of the other side.
pub struct Edge {
    pub source: u32,
    pub rotation: Rotation,
    /// The cell that the tile leaves.
    pub from: Cell,
    /// The cell that it enters.
    pub to: Cell,
}

impl Side {
    pub fn nodes(&self) -> usize {
        self.regions.len()
    }

    pub fn region(&self, node: usize) -> CellSet {
        self.regions[node]
    }

    #[inline]
    pub fn edges_into(&self, node: usize) -> &[Edge] {
        &self.edges[self.spans[node].clone()]
    }
}

impl OccupancyGraph {
    /// An upper bound on the memory for one set of occupied cells, growing vectors included.
    pub fn bytes_per_set(tiles: usize) -> u128 {
        (256 + 4 * tiles * 2 * size_of::<Edge>()) as u128
    }

    pub fn new(pattern: Pattern) -> Self {
        let adjacency = Adjacency::new(pattern.shape);
        let sets = || CellSet::all(pattern.shape.area(), pattern.homes.len());
        let mut graph = Self { occupancies: Vec::new(), sides: Default::default(), goal: 0 };
        sets().for_each(|occupied| graph.add_nodes(pattern, &adjacency, occupied));
        sets().for_each(|occupied| graph.add_edges(&adjacency, occupied));
        graph.goal = graph.node(pattern.homes, pattern.blank);
        graph
    }

    fn add_nodes(
        &mut self,
        Pattern { shape, homes, .. }: Pattern,
        adjacency: &Adjacency,
        occupied: CellSet,
    ) {
        let changed = CellSet(occupied.0 ^ homes.0).iter();
        let side = changed.map(|cell| shape.distance(Cell(0), cell) as usize).sum::<usize>() % 2;
        let regions = &mut self.sides[side].regions;
        let first = regions.len();
        regions.extend(adjacency.regions(occupied));
        self.occupancies.push(Occupancy { side, nodes: first..regions.len() });
    }

    fn add_edges(&mut self, adjacency: &Adjacency, occupied: CellSet) {
        let Occupancy { side, ref nodes } = self.occupancies[occupied.rank()];
        for node in nodes.clone() {
            let first = self.sides[side].edges.len();
            for to in occupied.iter() {
                // The blank is now where the tile came from.
                for from in adjacency.neighbours(to, self.sides[side].regions[node]).iter() {
                    let before = occupied.toggled(to).toggled(from);
                    let rotation = Rotation { from: before.before(from), to: occupied.before(to) };
                    let source = self.node(before, to) as u32;
                    self.sides[side].edges.push(Edge { source, rotation, from, to });
                }
            }
            let span = first..self.sides[side].edges.len();
            self.sides[side].spans.push(span);
        }
    }

    fn node(&self, occupied: CellSet, blank: Cell) -> usize {
        let Occupancy { side, ref nodes } = self.occupancies[occupied.rank()];
        let holds_blank = |&node: &usize| self.sides[side].regions[node].contains(blank);
        nodes.clone().find(holds_blank).expect("every free cell is in a region")
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.sides.iter().flat_map(|side| &side.edges)
    }

    /// The rotations of the edges, once each.
    pub fn rotations(&self) -> Vec<Rotation> {
        let mut seen = [false; Rotation::COUNT];
        let all = self.edges().map(|edge| edge.rotation);
        all.filter(|rotation| !std::mem::replace(&mut seen[rotation.index()], true)).collect()
    }
}
