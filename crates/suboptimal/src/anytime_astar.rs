//! Anytime weighted A* (Hansen and Zhou, 2007): weighted A* that goes on after its first solution.
//!
//! From then on it drops every node whose unweighted f is no lower than the best cost so far. When
//! no node is left, an admissible heuristic has proved that solution optimal.

use npuz_core::domain::Solution;
use npuz_core::graph::{Found, Graph, Heuristic, Informed, path_cost};
use npuz_core::weight::Weight;
use npuz_core::{About, Algorithm, Guarantee, Meter, OptionDoc, Options, Properties, SpecError};
use npuz_store::{End, Open, Rank};

use crate::nodes::Nodes;

/// Nodes that are dropped between two looks at the clock.
const DROPS_PER_CHECK: u64 = 1 << 14;

/// Anytime weighted A*. It reports each better solution, so a run that a limit stops keeps the best.
#[derive(Clone, Copy, Debug)]
pub struct AnytimeAStar {
    weight: Weight,
}

impl Algorithm for AnytimeAStar {
    const ABOUT: About = About::new(
        "anytime-astar",
        "Weighted A* that keeps improving its solution until it is optimal",
    )
    .with_options(&[OptionDoc::new("weight", "W", "Order by g + W·h (default: 2)")]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        Ok(Self { weight: Weight::of(options, 2.0)? })
    }
}

impl Informed for AnytimeAStar {
    fn guarantee(&self, _: Properties) -> Result<Guarantee, SpecError> {
        Ok(Guarantee::Valid)
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        let mut nodes = Nodes::new(graph, heuristic, meter)?;
        let mut open = Open::new(End::Newest, meter.budget());
        let (mut best, mut best_cost, mut dropped) = (None, None, 0_u64);
        loop {
            for (id, node) in nodes.opened() {
                if !graph.is_goal(&node.state) {
                    let [g, h] =
                        [node.g, node.h()].map(|cost| cost.saturating_mul(Weight::scale(graph)));
                    let cost = g.saturating_add(self.weight.times(h));
                    open.push(Rank { cost, tie: !node.g }, id)?;
                    continue;
                }
                let moves = nodes.path_to(id);
                meter.found(Solution::of(graph, &moves));
                best_cost = Some(path_cost(graph, &moves));
                best = Some(moves);
            }
            let id = loop {
                let Some((rank, id)) = open.pop() else { return nodes.finish(best, meter) };
                // A node that was made cheaper has left an entry with its old g.
                let node = nodes.get(id);
                let is_current = node.is_open && node.g == !rank.tie;
                if is_current && best_cost.is_none_or(|best| node.f() < best) {
                    break id;
                }
                dropped += 1;
                if dropped.is_multiple_of(DROPS_PER_CHECK) {
                    meter.stop_check().check()?;
                }
            };
            nodes.expand(id, best_cost, meter)?;
        }
    }
}
