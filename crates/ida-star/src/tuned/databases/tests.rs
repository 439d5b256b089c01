//! The kernel alone. A search would hide one that gives up on every chunk, by walking them all.

use npuz_core::structure::Structure;
use npuz_core::{Board, Heuristic, Packed25, Pulse, State};
use npuz_pdb::{Cache, PatternDatabase, Reflect};
use npuz_testing::{for_all, puzzles};

use super::*;
use crate::tuned::chunks::{self, Counter};

/// The counts and the least shortfall below `board`, by recursion, unless the goal is there.
fn recurse(
    board: &Board,
    last: Move,
    room: i32,
    h: &dyn Fn(&Board) -> i32,
) -> Option<(Counts, u64)> {
    let (mut counts, mut shortfall) = (Counts { expanded: 1, generated: 0 }, u64::MAX);
    let onward = Move::ALL.into_iter().filter(|&step| step != last.opposite());
    for (step, child) in onward.filter_map(|step| Some((step, board.after(step)?))) {
        let below = match h(&child) - (room - 1) {
            short @ 1.. => (Counts::default(), short as u64),
            _ => recurse(&child, step, room - 1, h)?,
        };
        (counts, shortfall) = (counts + below.0, shortfall.min(below.1));
        counts.generated += 1;
    }
    (h(board) > 0).then_some((counts, shortfall))
}

#[test]
fn a_chunk_is_settled_unless_it_has_the_goal_and_its_shortfall_is_that_of_both_views() {
    for (shapes, groups) in
        [("3x3", "1-3/4-6/7,8"), ("3x4 6x2", "1-4/5-8/9-11"), ("4x4", "1-4/5-8/9-12/13-15")]
    {
        for_all(8, puzzles(shapes, 200), |puzzle| {
            let (start, goal, groups) = (puzzle.start(), puzzle.goal(), groups.parse().unwrap());
            let database =
                PatternDatabase::new(goal, &groups, Reflect::IfPossible, &Cache::none(), &|_| {})
                    .unwrap();
            let Some(Structure::Databases(views)) = database.structure() else { unreachable!() };
            let databases = Databases::new(goal, &views).unwrap();
            let h = |board: &Board| database.start(&Packed25::pack(board)).value as i32;
            let last =
                Move::ALL.into_iter().find(|step| start.after(step.opposite()).is_some()).unwrap();
            for room in (0..=8).map(|slack| h(start) + slack) {
                let mut counter = DatabaseCounter::new(&databases);
                let count: Counter = Box::new(|_, meter| {
                    counter.push(|cell| start.tile(cell), start.blank(), last, room as u16);
                    counter.count(meter).map(|shortfall| shortfall.unwrap().into())
                });
                let tally = chunks::count(1, vec![count], u64::MAX, &Pulse::default())[0];
                let settled = tally.next_bound.ok().map(|shortfall| (tally.counts, shortfall));
                assert_eq!(settled, recurse(start, last, room, &h));
            }
        });
    }
}
