//! MM (Holte, Felner, Sharon and Sturtevant, 2016): the bidirectional heuristic search that is sure
//! to meet in the middle.
//!
//! Both fronts order their states by max(f, 2g), and the least of all goes next. No state of
//! priority above the optimum is expanded, so neither front expands past half of it.

mod census;

use npuz_core::{
    About, Algorithm, Answer, Cost, Direction, Estimate, Guarantee, Heuristic, Informed, Meter,
    Options, Problem, Properties, Slide, SpecError, State, Stop,
};
use npuz_fronts::{Fronts, Order, aimed_back};

use census::Census;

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

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        to_goal: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let to_start = &aimed_back(to_goal, problem.puzzle().start())?;
        let mut fronts =
            Fronts::new(problem, Halfway::new(to_goal), Halfway::new(to_start), meter)?;
        while let Some([forward, backward]) = fronts.least_priorities() {
            let least = forward.min(backward);
            // A better path would join an open state of each front, by at least one move.
            let bound = |[a, b]: [&Halfway<H>; 2]| {
                least.max(a.f.least()).max(b.f.least()).max(a.g.least() + b.g.least() + 1)
            };
            if fronts.best_length().is_some_and(|best| best <= bound(fronts.orders())) {
                break;
            }
            meter.reach_layer(least);
            let direction = if forward == least { Direction::Forward } else { Direction::Backward };
            fronts.expand(direction, meter)?;
        }
        Ok(fronts.answer())
    }
}

/// The order by max(f, 2g), which also follows the f and g of its open states.
struct Halfway<'a, H> {
    heuristic: &'a H,
    f: Census,
    g: Census,
}

impl<'a, H> Halfway<'a, H> {
    fn new(heuristic: &'a H) -> Self {
        Self { heuristic, f: Census::default(), g: Census::default() }
    }
}

impl<H: Heuristic> Order for Halfway<'_, H> {
    type Estimates = Estimate<H::Memo>;

    // Emptying the shallow depths raises the least g, and with it the bound.
    const DEEPEST_FIRST: bool = false;

    fn start<S: State>(&self, state: &S) -> Self::Estimates {
        self.heuristic.start(state)
    }

    #[inline]
    fn step<S: State>(&self, parent: &Self::Estimates, slide: Slide, state: &S) -> Self::Estimates {
        self.heuristic.step(parent, slide, state)
    }

    #[inline]
    fn h(estimate: &Self::Estimates) -> Cost {
        estimate.value
    }

    #[inline]
    fn priority(g: Cost, estimate: &Self::Estimates) -> Cost {
        g + estimate.value.max(g)
    }

    #[inline]
    fn opened(&mut self, g: Cost, h: Cost) {
        self.f.add(g + h);
        self.g.add(g);
    }

    #[inline]
    fn left(&mut self, g: Cost, h: Cost) {
        self.f.remove(g + h);
        self.g.remove(g);
    }
}
