//! Graphs given edge by edge, with their distances by Bellman and Ford's method.

use npuz_core::Properties;
use npuz_core::graph::{Cost, Graph, Heuristic};
use proptest::prelude::*;

/// A move is the pair of its ends. The start is state 0, and the goal is the last.
#[derive(Clone, Debug)]
pub struct SmallGraph {
    /// By state: each neighbour, with what it costs to go there.
    edges: Vec<Vec<(usize, Cost)>>,
    has_real_costs: bool,
}

impl SmallGraph {
    pub fn new(states: usize, list: &[(usize, usize, Cost)], has_real_costs: bool) -> Self {
        let mut edges = vec![Vec::new(); states];
        for &(a, b, cost) in list {
            if a != b && edges[a].iter().all(|&(other, _)| other != b) {
                edges[a].push((b, cost));
                edges[b].push((a, cost));
            }
        }
        Self { edges, has_real_costs }
    }

    /// By state: the cost to the goal.
    pub fn distances(&self) -> Vec<Cost> {
        let mut distances = vec![Cost::MAX; self.edges.len()];
        distances[self.goal()] = 0;
        for (state, edges) in (0..self.edges.len()).flat_map(|_| self.edges.iter().enumerate()) {
            let through = edges.iter().map(|&(next, cost)| distances[next].saturating_add(cost));
            distances[state] = through.fold(distances[state], Cost::min);
        }
        distances
    }
}

impl Graph for SmallGraph {
    type State = usize;
    type Move = (usize, usize);

    const UNIT_COSTS: bool = false;

    fn start(&self) -> usize {
        0
    }

    fn goal(&self) -> usize {
        self.edges.len() - 1
    }

    fn moves(&self, &state: &usize) -> impl Iterator<Item = Self::Move> {
        self.edges[state].iter().map(move |&(next, _)| (state, next))
    }

    fn after(&self, &state: &usize, (from, to): Self::Move) -> usize {
        assert_eq!(state, from);
        to
    }

    fn reverse(&self, (from, to): Self::Move) -> Self::Move {
        (to, from)
    }

    fn cost(&self, _: &usize, (from, to): Self::Move) -> Cost {
        self.edges[from].iter().find(|&&(next, _)| next == to).unwrap().1
    }

    fn has_real_costs(&self) -> bool {
        self.has_real_costs
    }

    fn write_state(&self, state: &usize) -> String {
        state.to_string()
    }

    fn write_move(&self, (_, to): Self::Move) -> String {
        to.to_string()
    }
}

/// A value for each state.
#[derive(Clone, Debug)]
pub struct Listed(pub Vec<Cost>);

impl Heuristic<SmallGraph> for Listed {
    type Estimate = Cost;

    fn properties(&self) -> Properties {
        Properties::ADMISSIBLE
    }

    fn estimate(&self, _: &SmallGraph, &state: &usize) -> Cost {
        self.0[state]
    }
}

/// Connected graphs of up to 12 states with costs from `unit` to three times that, and a heuristic
/// that is admissible and far from consistent.
pub fn small_graphs(unit: Cost) -> impl Strategy<Value = (SmallGraph, Listed)> {
    (1..=12_usize).prop_flat_map(move |states| {
        let chain = prop::collection::vec(unit..=3 * unit, states - 1);
        let chords = prop::collection::vec((0..states, 0..states, unit..=3 * unit), 0..6);
        let percents = prop::collection::vec(0..=100_u64, states);
        (chain, chords, percents).prop_map(move |(chain, mut edges, percents)| {
            edges.extend((0..).zip(chain).map(|(state, cost)| (state, state + 1, cost)));
            let graph = SmallGraph::new(states, &edges, unit == npuz_core::graph::ONE);
            let values =
                graph.distances().into_iter().zip(percents).map(|(h, part)| h * part / 100);
            let heuristic = Listed(values.collect());
            (graph, heuristic)
        })
    })
}
