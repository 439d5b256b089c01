//! BAE* (Sadhukhan, 2013), also known as DIBBS (Sewell and Jacobson, 2021): bidirectional A* that
//! adds to f the error which the opposite heuristic is known to make.
//!
//! A state at depth g from the start is exactly g from it, while the backward heuristic says
//! h_back. Its priority is b = g + h + (g − h_back). Under consistency that error never shrinks
//! along a path, so a path through a forward and a backward open state is at least as long as the
//! mean of their b. The search ends when its best path is no longer than the mean of the two least.

use npuz_core::{
    About, Algorithm, Answer, Cost, Direction, Estimate, Guarantee, Heuristic, Informed, Meter,
    Options, Problem, Properties, Slide, SpecError, State, Stop,
};
use npuz_fronts::{Fronts, Order, aimed_back};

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

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        to_goal: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let to_start = &aimed_back(to_goal, problem.puzzle().start())?;
        let forward = WithError { ahead: to_goal, behind: to_start };
        let backward = WithError { ahead: to_start, behind: to_goal };
        let mut fronts = Fronts::new(problem, forward, backward, meter)?;
        let mut turn = None;
        while let Some(least @ [forward, backward]) = fronts.least_priorities() {
            let bound = (forward + backward).div_ceil(2);
            if fronts.best_length().is_some_and(|best| best <= bound) {
                break;
            }
            meter.reach_layer(bound);
            // A front keeps its turn until its least priority rises. Then the smaller one goes.
            turn.take_if(|(began_at, _)| *began_at != least);
            let (_, direction) = *turn.get_or_insert_with(|| match fronts.open_states() {
                [forward, backward] if forward <= backward => (least, Direction::Forward),
                _ => (least, Direction::Backward),
            });
            fronts.expand(direction, meter)?;
        }
        Ok(fronts.answer())
    }
}

/// The order by b.
struct WithError<'a, H> {
    /// Aimed at the other front's root.
    ahead: &'a H,
    /// Aimed at this front's root.
    behind: &'a H,
}

impl<H: Heuristic> Order for WithError<'_, H> {
    type Estimates = [Estimate<H::Memo>; 2];

    const DEEPEST_FIRST: bool = true;

    fn start<S: State>(&self, state: &S) -> Self::Estimates {
        [self.ahead.start(state), self.behind.start(state)]
    }

    #[inline]
    fn step<S: State>(&self, parent: &Self::Estimates, slide: Slide, state: &S) -> Self::Estimates {
        [self.ahead.step(&parent[0], slide, state), self.behind.step(&parent[1], slide, state)]
    }

    #[inline]
    fn h([ahead, _]: &Self::Estimates) -> Cost {
        ahead.value
    }

    #[inline]
    fn priority(g: Cost, [ahead, behind]: &Self::Estimates) -> Cost {
        // Only a heuristic that breaks its promise exceeds g.
        g + ahead.value + g.saturating_sub(behind.value)
    }
}
