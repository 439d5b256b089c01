//! Bidirectional breadth-first search that hashes only the newest layers.

use npuz_core::{Answer, Cost, Meter, Moves, Problem, State, Stop, Tagged};
use npuz_store::Layers;

pub fn search<S: State>(problem: &Problem<S>, meter: &mut Meter) -> Result<Answer, Stop> {
    meter.begin_layer(0);
    let mut forward = Layers::new(problem.start(), meter)?;
    let mut backward = Layers::new(problem.goal(), meter)?;
    if problem.is_goal(&problem.start().state) {
        return Ok(Answer::Solved(Moves::default()));
    }
    let blank_distance = problem.shape().distance(problem.start().blank, problem.goal().blank);
    let mut length: Cost = 0;
    while forward.width() > 0 && backward.width() > 0 {
        length += 1;
        let goes_forward = forward.width() <= backward.width();
        let (near, far) =
            if goes_forward { (&mut forward, &backward) } else { (&mut backward, &forward) };
        // The blank changes colour with each move, so the sides can meet at every other length only.
        let can_meet = length % 2 == blank_distance % 2;
        let meet = |children: &[Tagged<S>]| if can_meet { far.first_known(children) } else { None };
        if let Some((meeting, moves)) = near.expand(problem, meter, meet)? {
            let moves = moves.then(&far.moves_to(problem, meeting).reversed());
            return Ok(Answer::Solved(if goes_forward { moves } else { moves.reversed() }));
        }
        meter.begin_layer(length);
    }
    Ok(Answer::Unsolvable)
}
