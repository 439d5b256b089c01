//! IDA* as the textbook has it.

use npuz_core::{
    Answer, Cost, Estimate, Expansion, Heuristic, Meter, Move, Node, Problem, State, Stop,
};

struct Search<'a, S, H> {
    problem: &'a Problem<'a, S>,
    heuristic: &'a H,
    meter: &'a mut Meter,
    path: Vec<Move>,
    bound: Cost,
    /// The least f that this iteration has pruned.
    next_bound: Option<Cost>,
}

pub fn search<S: State, H: Heuristic>(
    problem: &Problem<S>,
    heuristic: &H,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    let start = problem.start();
    let estimate = heuristic.start(&start.state);
    meter.note_h_start(estimate.value);
    meter.generate();
    let mut stack = meter.budget().empty_claim();
    let next_bound = Some(estimate.value);
    let mut search = Search { problem, heuristic, meter, path: Vec::new(), bound: 0, next_bound };
    while let Some(bound) = search.next_bound.take() {
        search.bound = bound;
        search.meter.begin_layer(bound);
        stack.resize((bound as usize + 1) * size_of_val(&(start, estimate)))?;
        if problem.is_goal(&start.state) || search.descend(start, estimate)? {
            return Ok(Answer::Solved(search.path.into()));
        }
    }
    Ok(Answer::Unsolvable)
}

impl<S: State, H: Heuristic> Search<'_, S, H> {
    /// Searches below `node` for the goal within the bound, leaving the moves to it in `path`.
    fn descend(&mut self, node: Node<S>, estimate: Estimate<H::Memo>) -> Result<bool, Stop> {
        let (problem, g) = (self.problem, self.path.len() as Cost);
        self.meter.expand()?;
        self.meter.trace(|| Expansion::new(&node, problem.shape(), g, Some(estimate.value)));
        for &step in problem.steps(&node) {
            let child = node.after(step);
            let estimate = self.heuristic.step(&estimate, node.slide(step), &child.state);
            self.meter.generate();
            let f = estimate.value.saturating_add(g + 1);
            if f > self.bound {
                self.next_bound = Some(self.next_bound.map_or(f, |least| least.min(f)));
                continue;
            }
            self.path.push(step.direction);
            if problem.is_goal(&child.state) || self.descend(child, estimate)? {
                return Ok(true);
            }
            self.path.pop();
        }
        Ok(false)
    }
}
