//! NBS, near-optimal bidirectional search (Chen, Holte, Zilles and Sturtevant, 2017).
//!
//! A path through the forward state u and the backward state v costs at least
//! lb(u, v) = max(f(u), f(v), g(u) + g(v) + ε), where ε is the least cost of a move. If that is below
//! the optimum, every search of this kind must expand u or v, and cannot know which. NBS takes the
//! pair of least lb and expands both, so below the optimum it makes at most twice the expansions that
//! the best of them could.
//!
//! To find that pair it keeps a bound, which never falls, and two lists at each end. States *wait*,
//! by f, until the bound reaches them. Then they are *ready*, by g, and only the sum of the two least
//! g is left to compare with the bound. The paper admits states whose f equals the bound one at a time,
//! until there is a pair. HOG2 by default admits them all, which often saves expansions.

use npuz_core::graph::{Cost, Estimate, Found, Graph, Heuristic, Informed};
use npuz_core::{
    About, Algorithm, Budget, Direction, Guarantee, Meter, OptionDoc, Options, Properties,
    SpecError, Stop,
};
use npuz_store::{End, Open, Rank};

use crate::frontier::{Node, NodeOf, OpenList, Rules};
use crate::frontiers::{Frontiers, aimed_back, batch_size};
use crate::label::{NARROW, WIDE};

/// NBS. It is optimal with an admissible heuristic, and refuses any other.
#[derive(Clone, Copy, Debug, Default)]
pub struct Nbs {
    /// Whether all states whose f equals the bound become ready at once.
    admits_all: bool,
}

impl Algorithm for Nbs {
    const ABOUT: About = About::new(
        "nbs",
        "NBS: expands at most twice the states that any search from both ends must",
    )
    .with_options(&[OptionDoc::new(
        "admit",
        "needed|all",
        "Which states with f at the bound may be paired; all is HOG2's way (default: needed)",
    )]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let admits_all = options.choice("admit", &[("needed", false), ("all", true)])?;
        Ok(Self { admits_all: admits_all.unwrap_or(false) })
    }
}

impl Informed for Nbs {
    const BIDIRECTIONAL: bool = true;

    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        let reason = "nbs stops too soon unless its heuristic is admissible; \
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
            search::<G, H, NARROW>(*self, graph, to_goal, meter)
        } else {
            search::<G, H, WIDE>(*self, graph, to_goal, meter)
        }
    }
}

fn search<G: Graph, H: Heuristic<G>, const LABEL: usize>(
    Nbs { admits_all }: Nbs,
    graph: &G,
    to_goal: &H,
    meter: &mut Meter,
) -> Found<G> {
    let to_start = &aimed_back(graph, to_goal)?;
    let lists = [to_goal, to_start].map(|heuristic| Lists::new(heuristic, meter.budget()));
    Frontiers::<G, _, LABEL>::search(graph, lists, Rules::PLAIN, meter, |frontiers, meter| {
        let (epsilon, mut pairs) = (graph.least_move_cost(), 0);
        loop {
            // Ties that were few are likely to be few again, and what finds no partner is put back.
            let most = batch_size(meter).min(2 * pairs + 1);
            let [forward, backward] = &mut frontiers.ends;
            if admits_all {
                forward.open.admit(usize::MAX)?;
                backward.open.admit(usize::MAX)?;
            }
            let lists = [&mut forward.open, &mut backward.open];
            let Some(bound) = ready_a_pair(lists, epsilon, most, meter)? else {
                return Ok(());
            };
            if frontiers.best_cost().is_some_and(|best| best <= bound) {
                return Ok(());
            }
            for end in &mut frontiers.ends {
                end.select(most);
                end.drop_outdated();
            }
            pairs = frontiers.ends[0].batch.len().min(frontiers.ends[1].batch.len());
            for end in &mut frontiers.ends {
                let mut unpaired = end.batch.drain(pairs..).rev();
                unpaired.try_for_each(|node| end.open.make_ready(end.batch_g, node))?;
            }
            if pairs > 0 {
                meter.reach_layer_in(graph, bound);
                frontiers.expand_selected(Direction::Forward, meter)?;
                frontiers.expand_selected(Direction::Backward, meter)?;
            }
        }
    })
}

/// Raises the bound until the first ready states are a pair within it, and returns it. There is no
/// pair if an end has run dry.
fn ready_a_pair<G: Graph, H: Heuristic<G>>(
    mut ends: [&mut Lists<G, H>; 2],
    epsilon: Cost,
    most: usize,
    meter: &Meter,
) -> Result<Option<Cost>, Stop> {
    const ROUNDS_PER_CHECK: u64 = 1 << 12;
    let mut rounds = 0_u64;
    while ends.iter().all(|end| !(end.waiting.is_empty() && end.ready.is_empty())) {
        let bound = ends[0].bound;
        let least_g = ends[0].ready.lowest().zip(ends[1].ready.lowest());
        let joined = least_g.map(|(forward, backward)| forward.cost + epsilon + backward.cost);
        if joined.is_some_and(|joined| joined <= bound) {
            return Ok(Some(bound));
        }
        // States whose f equals the bound are let in only as they are needed. So the bound rises only
        // when all of them are ready, and none that waits is below it.
        if !(ends[0].admit(most)? | ends[1].admit(most)?) {
            let least_f = ends.iter().filter_map(|end| end.waiting.lowest()).map(|rank| rank.cost);
            let raised = least_f.chain(joined).min().expect("neither end has run dry");
            ends.iter_mut().for_each(|end| end.bound = raised);
        }
        rounds += 1;
        if rounds.is_multiple_of(ROUNDS_PER_CHECK) {
            meter.stop_check().check()?;
        }
    }
    Ok(None)
}

/// The open states of one end.
struct Lists<'a, G: Graph, H: Heuristic<G>> {
    heuristic: &'a H,
    /// No pair has a lower lb. Both ends hold the same.
    bound: Cost,
    /// By f, and then the deepest first.
    waiting: Open<Node<G::State, H::Estimate>>,
    /// By g, and then by f.
    ready: Open<Node<G::State, H::Estimate>>,
}

impl<'a, G: Graph, H: Heuristic<G>> Lists<'a, G, H> {
    fn new(heuristic: &'a H, budget: &Budget) -> Self {
        let [waiting, ready] = [(); 2].map(|()| Open::new(End::Newest, budget));
        Self { heuristic, bound: 0, waiting, ready }
    }

    #[inline]
    fn make_ready(&mut self, g: Cost, node: NodeOf<G, Self>) -> Result<(), Stop> {
        self.ready.push(Rank { cost: g, tie: g.saturating_add(node.estimates.value()) }, node)
    }

    /// Makes up to `most` of the states ready that the bound has reached, and says if there were any.
    fn admit(&mut self, most: usize) -> Result<bool, Stop> {
        let waited = self.waiting.len();
        while waited - self.waiting.len() < most
            && self.waiting.lowest().is_some_and(|rank| rank.cost <= self.bound)
            && let Some((rank, node)) = self.waiting.pop()
        {
            self.make_ready(!rank.tie, node)?;
        }
        Ok(self.waiting.len() < waited)
    }
}

impl<G: Graph, H: Heuristic<G>> OpenList<G> for Lists<'_, G, H> {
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
        match g.saturating_add(node.estimates.value()) {
            f if f < self.bound => self.make_ready(g, node),
            f => self.waiting.push(Rank { cost: f, tie: !g }, node),
        }
    }

    #[inline]
    fn take(&mut self, most: usize, batch: &mut Vec<NodeOf<G, Self>>) -> Option<Cost> {
        self.ready.take(most, batch).map(|rank| rank.cost)
    }
}
