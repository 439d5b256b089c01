//! Searches that serve every domain.

use super::{Graph, Heuristic};
use crate::{Algorithm, Guarantee, Meter, Properties, SpecError, Stop};

/// How a search of `G` ended: with the moves to the goal, with the proof that there are none, or
/// without an answer.
pub type Found<G> = Result<Option<Vec<<G as Graph>::Move>>, Stop>;

/// The problems that a search serves. In others its runs are unsupported, and it is never called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Those of every domain.
    Any,
    /// Those in which every move costs 1.
    UnitCosts,
    /// Sliding tiles with unit costs.
    UnitTiles,
}

/// A search of any graph, without a heuristic.
pub trait Blind: Algorithm {
    /// What it promises about the cost of its solutions.
    fn guarantee(&self) -> Guarantee;

    /// What it serves with its options.
    fn scope(&self) -> Scope {
        Scope::Any
    }

    /// Searches, and reports every node and byte to `meter`.
    fn search<G: Graph>(&self, graph: &G, meter: &mut Meter) -> Found<G>;
}

/// A search of any graph, guided by a heuristic.
pub trait Informed: Algorithm {
    /// Whether it needs its heuristic [aimed at](Heuristic::aimed_at) the start.
    const BIDIRECTIONAL: bool = false;

    /// What it promises with such a heuristic, or why it refuses one.
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError>;

    /// What it serves with its options.
    fn scope(&self) -> Scope {
        Scope::Any
    }

    /// [`Informed::BIDIRECTIONAL`], for a search in which that depends on an option.
    fn aims_at_start(&self) -> bool {
        Self::BIDIRECTIONAL
    }

    /// Searches, and reports every node and byte to `meter`.
    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G>;
}
