//! Estimates of the cost to the goal, in any graph.

use super::{Cost, Graph};
use crate::Properties;

/// A heuristic's value for one state, with whatever gets it to a child's value quickly. Searches
/// store one per open node, so keep it small. A plain [`Cost`] is one.
pub trait Estimate: Copy + Default + Send + Sync + 'static {
    /// The estimated cost to the goal.
    fn value(&self) -> Cost;
}

impl Estimate for Cost {
    #[inline]
    fn value(&self) -> Cost {
        *self
    }
}

/// An estimate of the cost to one goal of `G`. Only [`Heuristic::estimate`] has to be written; the
/// other methods make it faster or let more searches use it.
pub trait Heuristic<G: Graph>: Send + Sync + Sized {
    /// What it keeps from move to move.
    type Estimate: Estimate;

    /// What it promises. It is consistent if no move changes it by more than the move's cost.
    fn properties(&self) -> Properties;

    /// The estimate for `state`, computed afresh.
    fn estimate(&self, graph: &G, state: &G::State) -> Self::Estimate;

    /// The estimate for the child that `step` makes of `parent`, whose own is `estimate`. Its value
    /// must equal that of [`Heuristic::estimate`]. A search may prune the child without building it.
    #[inline]
    fn estimate_child(
        &self,
        graph: &G,
        parent: &G::State,
        estimate: &Self::Estimate,
        step: G::Move,
    ) -> Self::Estimate {
        let _ = estimate;
        self.estimate(graph, &graph.after(parent, step))
    }

    /// About how many moves lead from `state` to the goal, whatever they cost. Searches that hurry
    /// to a solution follow it. It promises nothing, and by default it is the estimated cost.
    #[inline]
    fn moves_to_go(&self, graph: &G, state: &G::State, estimate: &Self::Estimate) -> f64 {
        let _ = state;
        super::number(graph, estimate.value())
    }

    /// The same heuristic aimed at another state, if that is cheap to make. Searches from the goal
    /// aim one at the start.
    fn aimed_at(&self, graph: &G, target: &G::State) -> Option<Self> {
        let _ = (graph, target);
        None
    }
}

/// Always 0, which makes a search a blind one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Zero;

impl<G: Graph> Heuristic<G> for Zero {
    type Estimate = Cost;

    fn properties(&self) -> Properties {
        Properties::CONSISTENT
    }

    #[inline]
    fn estimate(&self, _: &G, _: &G::State) -> Cost {
        0
    }

    fn aimed_at(&self, _: &G, _: &G::State) -> Option<Self> {
        Some(Self)
    }
}
