//! MM (Holte, Felner, Sharon and Sturtevant, 2016): the bidirectional heuristic search that is sure
//! to meet in the middle.
//!
//! Both ends order their states by max(f, 2g), and the least of all goes next. No state of priority
//! above the optimum is expanded, so neither end expands past half of it.

use npuz_core::graph::{Cost, Estimate, Found, Graph, Heuristic, Informed};
use npuz_core::{
    About, Algorithm, Budget, Direction, Guarantee, Meter, Options, Properties, SpecError, Stop,
};
use npuz_store::{End, Open, Rank};

use crate::frontier::{Node, NodeOf, OpenList};
use crate::frontiers::{Frontiers, aimed_back, least_move_cost};
use crate::label::{NARROW, WIDE};
use crate::multiset::Multiset;

/// MM. It is optimal with an admissible heuristic, and refuses any other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mm;

impl Algorithm for Mm {
    const ABOUT: About =
        About::new("mm", "MM: best-first search from both ends that meets in the middle");

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Informed for Mm {
    const BIDIRECTIONAL: bool = true;

    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        let reason = "mm stops too soon unless its heuristic is admissible; \
                      choose one that `npuz list` calls so, such as manhattan";
        heuristic.admissible.then_some(Guarantee::Optimal).ok_or_else(|| SpecError::new(reason))
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        to_goal: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        if G::UNIT_COSTS {
            search::<G, H, NARROW>(graph, to_goal, meter)
        } else {
            search::<G, H, WIDE>(graph, to_goal, meter)
        }
    }
}

fn search<G: Graph, H: Heuristic<G>, const LABEL: usize>(
    graph: &G,
    to_goal: &H,
    meter: &mut Meter,
) -> Found<G> {
    let to_start = &aimed_back(graph, to_goal)?;
    let lists = [to_goal, to_start].map(|heuristic| Halfway::new(heuristic, meter.budget()));
    Frontiers::<G, _, LABEL>::search(graph, lists, meter, |frontiers, meter| {
        while let [Some(forward), Some(backward)] = frontiers.open_lists().map(Halfway::least) {
            let least = forward.min(backward);
            // A better path would join an open state of each end, by at least one move.
            let bound = |[a, b]: [&Halfway<G, H>; 2]| {
                let joined = a.g.least() + least_move_cost(graph) + b.g.least();
                least.max(a.f.least()).max(b.f.least()).max(joined)
            };
            if frontiers.best_cost().is_some_and(|best| best <= bound(frontiers.open_lists())) {
                break;
            }
            meter.reach_layer_in(graph, least);
            let direction = if forward == least { Direction::Forward } else { Direction::Backward };
            frontiers.expand_first(direction, meter)?;
        }
        Ok(())
    })
}

/// Open states by max(f, 2g), with their f and their g.
struct Halfway<'a, G: Graph, H: Heuristic<G>> {
    heuristic: &'a H,
    open: Open<Node<G::State, H::Estimate>>,
    f: Multiset,
    g: Multiset,
}

impl<'a, G: Graph, H: Heuristic<G>> Halfway<'a, G, H> {
    fn new(heuristic: &'a H, budget: &Budget) -> Self {
        let open = Open::new(End::Newest, budget);
        Self { heuristic, open, f: Multiset::new(budget), g: Multiset::new(budget) }
    }

    #[inline]
    fn least(&self) -> Option<Cost> {
        self.open.lowest().map(|rank| rank.cost)
    }
}

impl<G: Graph, H: Heuristic<G>> OpenList<G> for Halfway<'_, G, H> {
    type Estimates = H::Estimate;

    fn estimate(&self, graph: &G, root: &G::State) -> H::Estimate {
        self.heuristic.estimate(graph, root)
    }

    #[inline]
    fn estimate_child(&self, graph: &G, parent: &NodeOf<G, Self>, step: G::Move) -> H::Estimate {
        self.heuristic.estimate_child(graph, &parent.state, &parent.estimates, step)
    }

    #[inline]
    fn h(estimate: &H::Estimate) -> Cost {
        estimate.value()
    }

    #[inline]
    fn push(&mut self, g: Cost, node: NodeOf<G, Self>) -> Result<(), Stop> {
        let f = g.saturating_add(node.estimates.value());
        self.f.add(f)?;
        self.g.add(g)?;
        // The shallowest go first: emptying them raises the least g, and with it the bound.
        self.open.push(Rank { cost: f.max(2 * g), tie: g }, node)
    }

    #[inline]
    fn take(&mut self, most: usize, batch: &mut Vec<NodeOf<G, Self>>) -> Option<Cost> {
        self.open.take(most, batch).map(|rank| rank.tie)
    }

    #[inline]
    fn forget(&mut self, g: Cost, h: Cost) {
        self.f.remove(g.saturating_add(h));
        self.g.remove(g);
    }
}
