//! Explicit estimation search (Thayer and Ruml, 2011).
//!
//! It keeps apart the two jobs of a heuristic. The admissible f proves the bound, and two estimates
//! that promise nothing guide the search: f̂ for the cost of a solution through a node, and d̂ for the
//! moves that are left. With the weight w it expands the first of these that qualifies:
//!
//! 1. of the nodes with f̂ within w times the least f̂, the one of least d̂, if its f̂ ≤ w · least f;
//! 2. the node of least f̂, if its f̂ ≤ w · least f;
//! 3. the node of least f, which raises the bound.
//!
//! As f̂ ≥ f, a goal is selected only if it costs at most w times the least f.

use npuz_core::graph::{Cost, Found, Graph, Heuristic, Informed};
use npuz_core::weight::Weight;
use npuz_core::{About, Algorithm, Guarantee, Meter, OptionDoc, Options, Properties, SpecError};
use npuz_store::{Focal, IndexedHeap};

use crate::nodes::Nodes;

/// EES. With an admissible heuristic its solutions cost at most the weight times the optimum.
#[derive(Clone, Copy, Debug)]
pub struct Ees {
    weight: Weight,
}

impl Algorithm for Ees {
    const ABOUT: About = About::new(
        "ees",
        "Explicit estimation search: heads for the nearest solution within the bound",
    )
    .with_options(&[OptionDoc::new(
        "weight",
        "W",
        "Solutions cost at most W times the optimum (default: 2)",
    )]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        Ok(Self { weight: Weight::of(options, 2.0)? })
    }
}

impl Informed for Ees {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { self.weight.guarantee() } else { Guarantee::Valid })
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        let mut nodes = Nodes::new(graph, heuristic, meter)?;
        let mut by_f = IndexedHeap::new(meter.budget());
        let mut by_f_hat = Focal::new(meter.budget());
        let (start, scale) = (*nodes.get(0), Weight::scale(graph));
        let start = Start {
            h: start.h().saturating_mul(scale),
            d: heuristic.moves_to_go(graph, &start.state, &start.estimate),
        };
        loop {
            for (id, node) in nodes.opened() {
                let d = heuristic.moves_to_go(graph, &node.state, &node.estimate);
                let f = node.f().saturating_mul(scale);
                let (f_hat, d_hat) = start.corrected(f, d, node.depth);
                by_f.set(id, (f, !node.g))?;
                // The bits of floats that are not negative are in the order of the floats.
                by_f_hat.set(id, f_hat, d_hat.to_bits())?;
            }
            let (Some((best_f, (least_f, _))), Some(best_f_hat)) =
                (by_f.peek(), by_f_hat.cheapest())
            else {
                return nodes.finish(None, meter);
            };
            let best_d_hat = by_f_hat.best_within(self.weight.times(best_f_hat.1))?;
            let mut choices = best_d_hat.into_iter().chain([best_f_hat]);
            let chosen = choices.find(|&(_, f_hat)| f_hat <= self.weight.times(least_f));
            let id = chosen.map_or(best_f, |(id, _)| id);
            if graph.is_goal(&nodes.get(id).state) {
                return nodes.finish(Some(nodes.path_to(id)), meter);
            }
            by_f.remove(id);
            by_f_hat.remove(id);
            nodes.expand(id, None, meter)?;
        }
    }
}

/// The estimates of the cost and of the moves from the start.
struct Start {
    h: Cost,
    d: f64,
}

impl Start {
    /// f̂ and d̂ for a node, from the errors that h and d have made on the path to it.
    ///
    /// With perfect estimates a move would leave f as it is and lower d by 1. If ten moves have
    /// lowered d by only 4, then 20 to go really means d̂ = 50. If they have raised f by 6, then those
    /// 50 will add 30 more. On a path that has not lowered d at all, both are infinite.
    fn corrected(&self, f: Cost, d: f64, depth: u32) -> (Cost, f64) {
        if depth == 0 {
            return (f, d);
        }
        let progress_per_move = ((self.d - d) / f64::from(depth)).min(1.0);
        if progress_per_move <= 0.0 {
            return (Cost::MAX, f64::INFINITY);
        }
        let d_hat = d / progress_per_move;
        let error_per_move = f.saturating_sub(self.h) as f64 / f64::from(depth);
        (f.saturating_add((d_hat * error_per_move).round() as Cost), d_hat)
    }
}
