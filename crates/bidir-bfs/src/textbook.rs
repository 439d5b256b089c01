//! Bidirectional breadth-first search as the textbook has it.

use npuz_core::{Answer, Cost, Direction, Expansion, Meter, Moves, Node, Problem, State, Stop};
use npuz_store::{Buffer, Table};

struct Side<S> {
    direction: Direction,
    root: S,
    seen: Table<S>,
    frontier: Buffer<Node<S>>,
    depth: Cost,
}

pub fn search<S: State>(problem: &Problem<S>, meter: &mut Meter) -> Result<Answer, Stop> {
    meter.begin_layer(0);
    let mut forward = Side::new(Direction::Forward, problem.start(), meter)?;
    let mut backward = Side::new(Direction::Backward, problem.goal(), meter)?;
    let mut meeting = Some(forward.root).filter(|start| problem.is_goal(start));
    loop {
        // Whole layers are expanded, so the first meeting lies on a shortest path.
        if let Some(state) = meeting {
            let rest = backward.moves_to(problem, state).reversed();
            return Ok(Answer::Solved(forward.moves_to(problem, state).then(&rest)));
        }
        meter.reach_layer(forward.depth + backward.depth);
        if forward.frontier.is_empty() || backward.frontier.is_empty() {
            return Ok(Answer::Unsolvable);
        }
        meeting = if forward.frontier.len() <= backward.frontier.len() {
            forward.expand_layer(problem, &backward, meter)?
        } else {
            backward.expand_layer(problem, &forward, meter)?
        };
    }
}

impl<S: State> Side<S> {
    fn new(direction: Direction, root: Node<S>, meter: &mut Meter) -> Result<Self, Stop> {
        let (mut seen, mut frontier) = (Table::new(meter), Buffer::new(meter.budget()));
        meter.generate();
        seen.insert(root.tagged(), ())?;
        frontier.push(root)?;
        Ok(Self { direction, root: root.state, seen, frontier, depth: 0 })
    }

    /// Expands the frontier, up to the first child that `other` has seen.
    fn expand_layer(
        &mut self,
        problem: &Problem<S>,
        other: &Self,
        meter: &mut Meter,
    ) -> Result<Option<S>, Stop> {
        let layer = std::mem::replace(&mut self.frontier, Buffer::new(meter.budget()));
        for node in layer.iter() {
            meter.expand()?;
            meter.trace(|| {
                Expansion::new(node, problem.shape(), self.depth, None).going(self.direction)
            });
            for &step in problem.steps(node) {
                let child = node.after(step);
                meter.generate();
                if self.seen.insert(child.tagged(), ())? {
                    self.frontier.push(child)?;
                }
                if other.seen.get(child.tagged()).is_some() {
                    return Ok(Some(child.state));
                }
            }
        }
        self.depth += 1;
        Ok(None)
    }

    fn moves_to(&self, problem: &Problem<S>, state: S) -> Moves {
        problem.path(self.root, state, |state| self.seen.last_move(state))
    }
}
