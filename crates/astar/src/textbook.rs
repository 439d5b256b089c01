//! A* as the textbook has it.

use npuz_core::{Answer, Cost, Expansion, Heuristic, Meter, Node, Problem, State, Stop};
use npuz_store::{Buckets, Table};

use crate::order::Order;

pub fn search<S: State, H: Heuristic>(
    problem: &Problem<S>,
    heuristic: &H,
    order: Order,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    let mut open = Buckets::<(Node<S>, Cost, Cost)>::new(meter.budget());
    let mut closed = Table::<S, Cost>::new(meter);
    let start = problem.start();
    let h_start = heuristic.start(&start.state).value;
    meter.note_h_start(h_start);
    meter.generate();
    open.push(order.priority(0, h_start), (start, 0, h_start))?;

    while let Some((priority, (node, g, h))) = open.pop(order.end()) {
        // Under a consistent heuristic the first path to a state is good enough.
        let reopens = |closed_g| !H::PROPERTIES.consistent && g < closed_g;
        if !closed.insert_or_replace(node.tagged(), g, reopens)? {
            continue;
        }
        meter.reach_layer(order.f(priority));
        if problem.is_goal(&node.state) {
            let moves = problem.path(start.state, node.state, |state| closed.last_move(state));
            return Ok(Answer::Solved(moves));
        }
        meter.expand()?;
        meter.trace(|| Expansion::new(&node, problem.shape(), g, Some(h)));
        for &step in problem.steps(&node) {
            let child = node.after(step);
            let h = heuristic.start(&child.state).value;
            meter.generate();
            open.push(order.priority(g + 1, h), (child, g + 1, h))?;
        }
    }
    Ok(Answer::Unsolvable)
}
