//! Each kernel alone. A search would hide one that gives up on every chunk, by walking them all.

use npuz_core::{Counts, Pulse};
use npuz_testing::board;

use super::*;
use crate::tuned::chunks::{self, Counter};

/// The counts and the least shortfall below `board`, by recursion.
fn recurse(board: &Board, last: Move, slack: u64, rules: &Rules) -> (Counts, u64) {
    let (mut counts, mut shortfall) = (Counts { expanded: 1, generated: 0 }, u64::MAX);
    let onward = Move::ALL.into_iter().filter(|&step| step != last.opposite());
    for (step, child) in onward.filter_map(|step| Some((step, board.after(step)?))) {
        counts.generated += 1;
        let (tile, from, to) = (board.tile(child.blank()), child.blank(), board.blank());
        let moves_away = rules.moves.cost(tile, to) > rules.moves.cost(tile, from);
        let needed = u64::from(moves_away) * rules.steps[tile.index()];
        if needed > slack {
            shortfall = shortfall.min(needed - slack);
        } else {
            let below = recurse(&child, step, slack - needed, rules);
            (counts, shortfall) = (counts + below.0, shortfall.min(below.1));
        }
    }
    (counts, shortfall)
}

#[test]
fn each_kernel_settles_a_chunk_without_the_goal_and_forgets_what_was_cleared() {
    // The start cannot reach the goal.
    let (start, goal) = (board("3x3", "6 8 7 2 5 4 3 0 1"), board("3x3", "1 2 3 4 5 6 7 8 0"));
    let moves = TileCosts::new(&goal, |cell, home| goal.shape().distance(cell, home) as u8);
    let uneven: Vec<Cost> = (0..9).map(|tile| 1009 + 37 * tile * tile).collect();
    for (costs, slack) in [(vec![7; 9], 4), (uneven, 6500)] {
        for kernel in [Kernel::Portable, Kernel::fastest()] {
            let plan = Plan::new(&goal, &moves, &costs, kernel).unwrap();
            let mut counter = plan.counter();
            let count: Counter = Box::new(|_, meter| {
                counter.push(&|cell| start.tile(cell), start.blank(), Move::Left, 2);
                counter.clear();
                counter.push(&|cell| start.tile(cell), start.blank(), Move::Down, slack);
                counter.count(meter).map(Option::unwrap)
            });
            let tally = chunks::count(1, vec![count], u64::MAX, &Pulse::default())[0];
            let expected = recurse(&start, Move::Down, slack, &plan.rules);
            assert_eq!(
                (plan.kernel, (tally.counts, tally.next_bound.unwrap())),
                (kernel, expected)
            );
        }
    }
}
