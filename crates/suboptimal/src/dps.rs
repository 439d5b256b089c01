//! Dynamic potential search (Gilon, Felner and Stern, 2016).
//!
//! Any solution within the weight times the least f will do. A node's *potential* is the part of that
//! allowance which its g leaves, divided by its h: how many times too low h may be before the node
//! leads to no such solution. The node of greatest potential goes next. The node of least f has a
//! potential of at least 1, so no node with f above the allowance is ever chosen.

use npuz_core::graph::{Cost, Found, Graph, Heuristic, Informed};
use npuz_core::weight::Weight;
use npuz_core::{About, Algorithm, Guarantee, Meter, OptionDoc, Options, Properties, SpecError};
use npuz_store::IndexedHeap;

use crate::nodes::Nodes;

/// DPS. With an admissible heuristic its solutions cost at most the weight times the optimum.
#[derive(Clone, Copy, Debug)]
pub struct Dps {
    weight: Weight,
}

impl Algorithm for Dps {
    const ABOUT: About = About::new(
        "dps",
        "Dynamic potential search: expands the state most likely to be within the bound",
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

impl Informed for Dps {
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
        let mut by_potential = IndexedHeap::new(meter.budget());
        // The highest that the least f has been. Under a consistent heuristic it never falls.
        let mut lower_bound = 0;
        loop {
            for (id, node) in nodes.opened() {
                by_f.set(id, node.f())?;
                by_potential.set(id, self.key(lower_bound, node.g, node.h()))?;
            }
            let Some((_, least_f)) = by_f.peek() else { return nodes.finish(None, meter) };
            if least_f > lower_bound {
                lower_bound = least_f;
                meter.stop_check().check()?;
                by_potential.rekey(|id| self.key(lower_bound, nodes.get(id).g, nodes.get(id).h()));
            }
            let (id, _) = by_potential.pop().expect("both heaps hold every open node");
            if graph.is_goal(&nodes.get(id).state) {
                return nodes.finish(Some(nodes.path_to(id)), meter);
            }
            by_f.remove(id);
            nodes.expand(id, None, meter)?;
        }
    }
}

impl Dps {
    /// The greatest potential first, and of those the least h.
    #[inline]
    fn key(&self, lower_bound: Cost, g: Cost, h: Cost) -> (u64, Cost) {
        // Whether a node is within the allowance is settled in integers, so no rounding can break it.
        let potential = if g.saturating_add(h) > self.weight.times(lower_bound) {
            0.0
        } else if h == 0 {
            f64::INFINITY
        } else {
            ((self.weight.given() * lower_bound as f64 - g as f64) / h as f64).max(1.0)
        };
        // The bits of floats that are not negative are in the order of the floats.
        (!potential.to_bits(), h)
    }
}
