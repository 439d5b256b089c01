//! A* as the textbook has it.

use npuz_core::graph::{Cost, Estimate, Found, Graph, Heuristic};
use npuz_core::{Direction, Meter, Visit};
use npuz_store::{Closed, Open};

use crate::order::{Order, REEXPANDED};

/// What sets one best-first search apart from another.
#[derive(Clone, Copy)]
pub struct Rules {
    pub order: Order,
    /// Whether a state is expanded again when a cheaper path to it turns up.
    pub reopens: bool,
    /// Backward is from the goal to the start, which the heuristic must then be aimed at.
    pub direction: Direction,
    /// Whether a trace shows h.
    pub is_informed: bool,
}

#[derive(Clone, Copy)]
struct Node<S, M, E> {
    state: S,
    last_move: Option<M>,
    g: Cost,
    estimate: E,
}

/// The moves from the end that the search begins at to the other.
pub fn search<G: Graph, H: Heuristic<G>>(
    graph: &G,
    heuristic: &H,
    Rules { order, reopens, direction, is_informed }: Rules,
    meter: &mut Meter,
) -> Found<G> {
    let (root, target) = match direction {
        Direction::Forward => (graph.start(), graph.goal()),
        Direction::Backward => (graph.goal(), graph.start()),
    };
    let mut open = Open::new(order.end(), meter.budget());
    let mut closed = Closed::<G, Cost>::new(graph, meter);
    // The least g that each state was opened with. Where that is a look into an array, it pays to
    // keep the other paths out of the open list. Elsewhere they are dropped as they leave it.
    let mut opened = graph.index_count().map(|_| Closed::<G, Cost>::new(graph, meter));

    let estimate = heuristic.estimate(graph, &root);
    meter.generate();
    let node = Node { state: root, last_move: None, g: 0, estimate };
    open.push(order.rank(graph, 0, estimate.value())?, node)?;

    while let Some((rank, Node { state, last_move, g, estimate })) = open.pop() {
        let mut was_closed = false;
        let is_nearer = |closed_g| {
            was_closed = true;
            reopens && g < closed_g
        };
        if !closed.insert_or_replace(state, last_move.unwrap_or_default(), g, is_nearer)? {
            continue;
        }
        meter.reach_layer_in(graph, order.layer(graph, rank));
        if state == target {
            return Ok(Some(closed.path(&root, &target)));
        }
        meter.expand()?;
        if was_closed {
            meter.count(REEXPANDED, 1);
        }
        meter.trace_in(graph, || {
            let visit = Visit::new(state, last_move, g, is_informed.then(|| estimate.value()));
            visit.going(direction).with_lists(open.len(), closed.len())
        });
        for step in graph.moves_after(&state, last_move) {
            let (child, g) = (graph.after(&state, step), g + graph.cost(&state, step));
            meter.generate();
            if let Some(opened) = &mut opened
                && !opened.insert_or_replace(child, step, g, |least| g < least)?
            {
                continue;
            }
            closed.prefetch(&child);
            let estimate = heuristic.estimate_child(graph, &state, &estimate, step);
            let node = Node { state: child, last_move: Some(step), g, estimate };
            open.push(order.rank(graph, g, estimate.value())?, node)?;
        }
    }
    Ok(None)
}
