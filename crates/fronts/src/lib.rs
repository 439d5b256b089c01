//! The two fronts of a bidirectional best-first search, and the best path on which they have met.
//!
//! An algorithm adds the rest: the [`Order`] of each open list, which front moves next, and when
//! no better path is left.

mod front;

use npuz_core::{
    Answer, Board, Cost, Direction, Heuristic, Meter, Problem, Slide, State, Stop, Tagged,
};
use npuz_store::Priority;

use front::Front;

/// How one front ranks its open states.
pub trait Order {
    /// The heuristic values that an open state carries.
    type Estimates: Copy;

    /// The estimates for the front's root.
    fn start<S: State>(&self, state: &S) -> Self::Estimates;

    /// The estimates for `state`, which `slide` made from its parent.
    fn step<S: State>(&self, parent: &Self::Estimates, slide: Slide, state: &S) -> Self::Estimates;

    /// The estimated distance to the other front's root.
    fn h(estimates: &Self::Estimates) -> Cost;

    /// What the front minimises. For one state it must rise with `g`.
    fn priority(g: Cost, estimates: &Self::Estimates) -> Cost;

    /// Whether the deepest of the states of one priority go first, or the shallowest.
    const DEEPEST_FIRST: bool;

    /// Hears of a state that joins the open list.
    #[inline]
    fn opened(&mut self, _g: Cost, _h: Cost) {}

    /// Hears of a state that leaves it, to be expanded or to join again with a lower `g`.
    #[inline]
    fn left(&mut self, _g: Cost, _h: Cost) {}
}

/// A state that both fronts have reached, and the length of the path through it.
#[derive(Clone, Copy)]
struct Meeting<S> {
    state: Tagged<S>,
    length: Cost,
}

/// A search from the start and one from the goal.
pub struct Fronts<'a, S, O: Order> {
    problem: &'a Problem<'a, S>,
    /// By [`Direction`].
    fronts: [Front<S, O>; 2],
    best: Option<Meeting<S>>,
}

impl<'a, S: State, O: Order> Fronts<'a, S, O> {
    /// Opens the start in the order `forward`, and the goal in the order `backward`.
    pub fn new(
        problem: &'a Problem<'a, S>,
        forward: O,
        backward: O,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let (start, goal) = (problem.start(), problem.goal());
        let fronts = [
            Front::new(start, Direction::Forward, forward, meter)?,
            Front::new(goal, Direction::Backward, backward, meter)?,
        ];
        let best = (start == goal).then(|| Meeting { state: start.tagged(), length: 0 });
        Ok(Self { problem, fronts, best })
    }

    /// The least priority of the forward and of the backward front, unless one has run dry.
    pub fn least_priorities(&self) -> Option<[Cost; 2]> {
        let least = |front: &Front<S, O>| front.lowest().map(|Priority { cost, .. }| cost as Cost);
        Some([least(&self.fronts[0])?, least(&self.fronts[1])?])
    }

    /// The number of open states of the forward and of the backward front.
    pub fn open_states(&self) -> [u64; 2] {
        self.fronts.each_ref().map(|front| front.open_states)
    }

    /// The forward and the backward order.
    pub fn orders(&self) -> [&O; 2] {
        self.fronts.each_ref().map(|front| &front.order)
    }

    /// The length of the best path so far.
    pub fn best_length(&self) -> Option<Cost> {
        self.best.map(|meeting| meeting.length)
    }

    /// Expands the first state of one front, or in a large search a batch of states that tie with
    /// it, and looks for their children in the other front.
    pub fn expand(&mut self, direction: Direction, meter: &mut Meter) -> Result<(), Stop> {
        let [forward, backward] = &mut self.fronts;
        let (near, far) = match direction {
            Direction::Forward => (forward, &*backward),
            Direction::Backward => (backward, &*forward),
        };
        near.expand(self.problem, meter)?;
        near.meet(far, &mut self.best);
        Ok(())
    }

    /// The best path so far, as the answer of a search that has ended.
    pub fn answer(&self) -> Answer {
        let Some(meeting) = self.best else { return Answer::Unsolvable };
        let [there, back] =
            self.fronts.each_ref().map(|front| front.path_to(meeting.state.state(), self.problem));
        Answer::Solved(there.then(&back.reversed()))
    }
}

/// `heuristic` aimed at `start`, for the backward front.
pub fn aimed_back<H: Heuristic>(heuristic: &H, start: &Board) -> Result<H, Stop> {
    let reason = || Stop::Unsupported("the heuristic cannot be aimed at the start".to_owned());
    heuristic.towards(start).ok_or_else(reason)
}
