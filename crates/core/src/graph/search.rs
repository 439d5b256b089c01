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

    /// Whether it also gets the problems that a quick test, such as parity, shows to be unsolvable.
    fn exhausts(&self) -> bool {
        false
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

/// A search's own code for the graph `G`, which is tried before its [`Blind`] or [`Informed`] code.
/// A blind search is given the heuristic [`Zero`](super::Zero).
pub trait Specialised<G: Graph>: Algorithm {
    /// A copy that is ready for this goal and heuristic, if there is work to do before the clock
    /// starts, such as sending tables to a GPU. The copy then does the searching.
    fn set_up<H: Heuristic<G>>(&self, graph: &G, heuristic: &H) -> Result<Option<Self>, Stop> {
        let _ = (graph, heuristic);
        Ok(None)
    }

    /// Searches, or returns `None` before it has counted anything, to leave the run to the general
    /// code.
    fn try_search<H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<G>>;
}
