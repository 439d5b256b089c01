//! A* on unit-cost tiles that expands many states of one priority at once, so that their cache misses
//! overlap.

use npuz_core::{
    Answer, Child, Cost, Estimate, Heuristic, Meter, Move, Node, Problem, State, Stop, Tagged,
};
use npuz_store::{Buckets, Table};

use crate::order::{Order, REEXPANDED};
use crate::stored_g::StoredG;

/// A batch is at most this share of the expansions so far. That bounds what batches add to the last
/// layer, and up to this many expansions the search is the textbook's.
const SHARE: u64 = 2048;
const MOST_IN_A_BATCH: u64 = 2048;

/// An open state: eight bytes for the 15-puzzle with Manhattan distance.
#[derive(Clone, Copy)]
struct Open<S, M, G> {
    state: Tagged<S>,
    memo: M,
    g: G,
}

/// `G` may be nothing if the priority implies g and no state is reopened.
pub fn search<S: State, H: Heuristic, G: StoredG<Cost>>(
    problem: &Problem<S>,
    heuristic: &H,
    order: Order,
    reopens: bool,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    let mut open = Buckets::new(meter.budget());
    let mut closed = Table::<S, G>::new(meter);
    let (start, goal) = (problem.start(), problem.goal().tagged());
    let Estimate { value, memo } = heuristic.start(&start.state);
    meter.generate();
    open.push(order.priority(0, value), Open { state: start.tagged(), memo, g: G::new(0) })?;

    let (mut batch, mut children, mut arrivals) = (Vec::new(), Vec::new(), Vec::<(Move, G)>::new());
    loop {
        let most = (meter.counts().expanded / SHARE + 1).min(MOST_IN_A_BATCH);
        let Some(priority) = open.take(order.end(), most as usize, &mut batch) else {
            return Ok(Answer::Unsolvable);
        };
        let (f, implied_g) = (order.f(priority), order.g(priority));
        let implied_h = order.h(priority, implied_g);
        children.clear();
        arrivals.clear();
        for (index, entry) in batch.iter().enumerate() {
            closed.prefetch_ahead(&batch, index, |entry| entry.state);
            let mut was_closed = false;
            let is_nearer = |old: G| {
                was_closed = true;
                reopens && entry.g.get() < old.get()
            };
            if !closed.insert_or_replace(entry.state, entry.g, is_nearer)? {
                continue;
            }
            meter.reach_layer(f);
            if entry.state.same_state(goal) {
                let moves =
                    problem.path(start.state, goal.state(), |state| closed.last_move(state));
                return Ok(Answer::Solved(moves));
            }
            meter.expand()?;
            if was_closed {
                meter.count(REEXPANDED, 1);
            }
            let (g, h) =
                entry.g.get().map_or((implied_g, implied_h), |g| (g, order.h(priority, g)));
            let node = if g == 0 { start } else { Node::from(entry.state) };
            let estimate = Estimate { value: h, memo: entry.memo };
            for &step in problem.steps(&node) {
                meter.generate();
                let slide = node.slide(step);
                children.push(Child { state: node.state.after(slide), slide, estimate });
                arrivals.push((step.direction, G::new(g + 1)));
            }
        }
        heuristic.step_all(&mut children);
        for (child, &(direction, g)) in children.iter().zip(&arrivals) {
            let Estimate { value, memo } = child.estimate;
            let priority = order.priority(g.get().unwrap_or(implied_g + 1), value);
            open.push(priority, Open { state: Tagged::new(child.state, direction), memo, g })?;
        }
    }
}
