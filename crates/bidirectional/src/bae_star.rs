//! BAE* (Sadhukhan, 2013), also known as DIBBS (Sewell and Jacobson, 2021): bidirectional A* that
//! adds to f the error which the opposite heuristic is known to make.
//!
//! A state that was reached at the cost g is that far from the start, while the backward heuristic
//! says h_back. Its priority is b = g + h + (g − h_back). Under consistency that error never shrinks
//! along a path, so a path through a forward and a backward open state costs at least the mean of
//! their b. The search ends when its best path costs no more than the mean of the two least.

use npuz_core::graph::{Cost, Estimate, Found, Graph, Heuristic, Informed};
use npuz_core::{
    About, Algorithm, Direction, Guarantee, Meter, Options, Properties, SpecError, Stop,
};
use npuz_store::{End, Open, Rank};

use crate::frontier::{Node, NodeOf, OpenList};
use crate::frontiers::{Frontiers, aimed_back};
use crate::label::{NARROW, WIDE};

/// BAE*. It is optimal with a consistent heuristic, and refuses any other.
#[derive(Clone, Copy, Debug, Default)]
pub struct BaeStar;

impl Algorithm for BaeStar {
    const ABOUT: About = About::new(
        "bae-star",
        "BAE* (DIBBS): A* from both ends, adding the heuristic's known error",
    );

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Informed for BaeStar {
    const BIDIRECTIONAL: bool = true;

    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        let reason = "bae-star stops too soon unless its heuristic is consistent; \
                      choose one that `npuz list` calls so, such as manhattan";
        heuristic.consistent.then_some(Guarantee::Optimal).ok_or_else(|| SpecError::new(reason))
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
    let list =
        |(ahead, behind)| ByB { ahead, behind, open: Open::new(End::Newest, meter.budget()) };
    let lists = [(to_goal, to_start), (to_start, to_goal)].map(list);
    Frontiers::<G, _, LABEL>::search(graph, lists, meter, |frontiers, meter| {
        let mut turn = None;
        while let least @ [Some(forward), Some(backward)] = frontiers.open_lists().map(ByB::least) {
            // Real costs are integers too, so a bound can always be rounded up.
            let bound = forward.saturating_add(backward).div_ceil(2);
            if frontiers.best_cost().is_some_and(|best| best <= bound) {
                break;
            }
            meter.reach_layer_in(graph, bound);
            // An end keeps its turn until its least b rises. Then the smaller one goes.
            turn.take_if(|(began_at, _)| *began_at != least);
            let (_, direction) = *turn.get_or_insert_with(|| {
                let [forward, backward] = frontiers.ends.each_ref().map(|end| end.open_states);
                (least, if forward <= backward { Direction::Forward } else { Direction::Backward })
            });
            frontiers.expand_first(direction, meter)?;
        }
        Ok(())
    })
}

/// Open states by b, and then the deepest first.
struct ByB<'a, G: Graph, H: Heuristic<G>> {
    /// Aimed at the other end.
    ahead: &'a H,
    /// Aimed at this end.
    behind: &'a H,
    open: Open<Node<G::State, [H::Estimate; 2]>>,
}

impl<G: Graph, H: Heuristic<G>> ByB<'_, G, H> {
    #[inline]
    fn least(&self) -> Option<Cost> {
        self.open.lowest().map(|rank| rank.cost)
    }
}

impl<G: Graph, H: Heuristic<G>> OpenList<G> for ByB<'_, G, H> {
    type Estimates = [H::Estimate; 2];

    fn estimate(&self, graph: &G, root: &G::State) -> Self::Estimates {
        [self.ahead.estimate(graph, root), self.behind.estimate(graph, root)]
    }

    #[inline]
    fn estimate_child(
        &self,
        graph: &G,
        parent: &NodeOf<G, Self>,
        step: G::Move,
    ) -> Self::Estimates {
        let Node { state, estimates: [ahead, behind] } = parent;
        [
            self.ahead.estimate_child(graph, state, ahead, step),
            self.behind.estimate_child(graph, state, behind, step),
        ]
    }

    #[inline]
    fn h([ahead, _]: &Self::Estimates) -> Cost {
        ahead.value()
    }

    #[inline]
    fn push(&mut self, g: Cost, node: NodeOf<G, Self>) -> Result<(), Stop> {
        let [ahead, behind] = node.estimates.map(|estimate| estimate.value());
        // Only a heuristic that breaks its promise exceeds g.
        let b = ahead.saturating_add(g + g.saturating_sub(behind));
        self.open.push(Rank { cost: b, tie: !g }, node)
    }

    #[inline]
    fn take(&mut self, most: usize, batch: &mut Vec<NodeOf<G, Self>>) -> Option<Cost> {
        self.open.take(most, batch).map(|rank| !rank.tie)
    }
}
