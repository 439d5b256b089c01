//! Searches that serve every domain.

use super::{Graph, Heuristic};
use crate::{Algorithm, Guarantee, Meter, Properties, SpecError, Stop};

/// How a search of `G` ended: with the moves to the goal, with the proof that there are none, or
/// without an answer.
pub type Found<G> = Result<Option<Vec<<G as Graph>::Move>>, Stop>;

/// A search of any graph, without a heuristic.
pub trait Blind: Algorithm {
    /// What it promises about the cost of its solutions.
    fn guarantee(&self) -> Guarantee;

    /// Searches, and reports every node and byte to `meter`.
    fn search<G: Graph>(&self, graph: &G, meter: &mut Meter) -> Found<G>;
}

/// A search of any graph, guided by a heuristic.
pub trait Informed: Algorithm {
    /// Whether it needs its heuristic [aimed at](Heuristic::aimed_at) the start.
    const BIDIRECTIONAL: bool = false;

    /// What it promises with such a heuristic, or why it refuses one.
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError>;

    /// Searches, and reports every node and byte to `meter`.
    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G>;
}
