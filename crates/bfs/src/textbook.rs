//! Breadth-first search as the textbook has it.

use npuz_core::{Answer, Expansion, Meter, Moves, Node, Problem, State, Stop};
use npuz_store::Buffer;

use crate::seen::Seen;

#[derive(Clone, Copy)]
struct Visit<S> {
    node: Node<S>,
    /// The parent's place in the queue, which keeps its expanded nodes for the sake of the path.
    parent: usize,
}

pub fn search<S: State>(
    problem: &Problem<S>,
    mut seen: impl Seen<S>,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    meter.begin_layer(0);
    meter.generate();
    if problem.is_goal(&problem.start().state) {
        return Ok(Answer::Solved(Moves::default()));
    }
    let mut queue = Buffer::new(meter.budget());
    queue.push(Visit { node: problem.start(), parent: 0 })?;
    seen.insert(problem.start().state)?;

    let (mut head, mut depth, mut layer_end) = (0, 0, 1);
    while let Some(&Visit { node, .. }) = queue.get(head) {
        meter.expand()?;
        meter.trace(|| Expansion::new(&node, problem.shape(), depth, None));
        for &step in problem.steps(&node) {
            let child = Visit { node: node.after(step), parent: head };
            meter.generate();
            if problem.is_goal(&child.node.state) {
                return Ok(Answer::Solved(path(&queue, child)));
            }
            if seen.insert(child.node.state)? {
                queue.push(child)?;
            }
        }
        head += 1;
        if head == layer_end {
            (depth, layer_end) = (depth + 1, queue.len());
            meter.begin_layer(depth);
        }
    }
    Ok(Answer::Unsolvable)
}

fn path<S: State>(queue: &[Visit<S>], end: Visit<S>) -> Moves {
    let ancestors = std::iter::successors(Some(end), |visit| Some(queue[visit.parent]));
    let backwards: Vec<_> = ancestors.map_while(|visit| visit.node.last_move).collect();
    backwards.into_iter().rev().collect()
}
