//! Greedy best-first search: always expand the open state that looks nearest to the goal.
//!
//! Each step depends on the one before, so there are no batches here: this is the textbook version.

use npuz_core::{
    About, Algorithm, Answer, Cost, Estimate, Expansion, Guarantee, Heuristic, Informed, Meter,
    Node, Options, Problem, Properties, SpecError, State, Stop,
};
use npuz_store::{Buckets, End, Priority, Table};

/// Greedy best-first search. It promises a solution, but nothing about its length.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Algorithm for Greedy {
    const ABOUT: About = About::new("greedy", "Greedy best-first search by h alone");

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self)
    }
}

impl Informed for Greedy {
    fn guarantee(&self, _: Properties) -> Result<Guarantee, SpecError> {
        Ok(Guarantee::Valid)
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let mut open = Buckets::new(meter.budget());
        let mut reached = Table::<S>::new(meter);
        let start = problem.start();
        let estimate = heuristic.start(&start.state);
        meter.generate();
        reached.insert(start.tagged(), ())?;
        open.push(priority(0, estimate.value), (start.tagged(), estimate.memo))?;

        while let Some((Priority { cost, tie: g }, (state, memo))) = open.pop(End::Newest) {
            let node = if g == 0 { start } else { Node::from(state) };
            if problem.is_goal(&node.state) {
                let moves = problem.path(start.state, node.state, |state| reached.last_move(state));
                return Ok(Answer::Solved(moves));
            }
            let estimate = Estimate { value: cost as Cost, memo };
            meter.expand()?;
            meter.trace(|| Expansion::new(&node, problem.shape(), g, Some(estimate.value)));
            for &step in problem.steps(&node) {
                meter.generate();
                let child = node.after(step);
                if reached.insert(child.tagged(), ())? {
                    let estimate = heuristic.step(&estimate, node.slide(step), &child.state);
                    open.push(priority(g + 1, estimate.value), (child.tagged(), estimate.memo))?;
                }
            }
        }
        Ok(Answer::Unsolvable)
    }
}

/// Of states that look equally near the shallowest goes first, which keeps solutions short.
#[inline]
fn priority(g: Cost, h: Cost) -> Priority {
    Priority { cost: h.into(), tie: g }
}
