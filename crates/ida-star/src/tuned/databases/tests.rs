//! The kernel alone. A search would hide one that gives up on every chunk, by walking them all.

use npuz_core::{Board, Counts, Heuristic, Packed25, Pulse, State};
use npuz_pdb::{Cache, Catalogue, PatternDatabase, Reflect};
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
fn a_chunk_is_settled_unless_it_has_the_goal_and_its_shortfall_is_that_of_all_sums() {
    let three = "1-4/5-8/9-12/13-15+1,5,9/2,6,10,14/3,7,11,15/4,8,12,13+1,2,5,6/3,4,7,8/9,10,13,14/11,12,15";
    for (shapes, groups, regions) in [
        ("3x3", "1-3/4-6/7,8", false),
        ("3x3", "1-3/4-6/7,8+1,4,7/2,5/3,6,8", true),
        ("3x4 6x2", "1-4/5-8/9-11", true),
        ("4x4", "1-4/5-8/9-12/13-15", false),
        ("4x4", three, false),
    ] {
        for_all(6, puzzles(shapes, 200), |puzzle| {
            let (start, goal) = (puzzle.start(), puzzle.goal());
            let catalogue = groups.parse::<Catalogue>().unwrap().knowing_regions(regions);
            let database = PatternDatabase::new(
                goal,
                &catalogue,
                Reflect::IfPossible,
                &Cache::none(),
                &|_| {},
            )
            .unwrap();
            let sums = database.structure().unwrap().into_sums().unwrap();
            let databases = Databases::new(goal, sums, None).unwrap();
            let h = |board: &Board| database.start(&Packed25::pack(board)).value as i32;
            let last =
                Move::ALL.into_iter().find(|step| start.after(step.opposite()).is_some()).unwrap();
            for room in (0..=8).map(|slack| h(start) + slack) {
                let mut counter = databases.counter();
                let count: Counter = Box::new(|_, meter| {
                    let root = Root { blank: start.blank(), last_move: last, history: 0 };
                    counter.push(&|cell| start.tile(cell), root, room as u16);
                    counter.count(meter).map(|shortfall| shortfall.unwrap().into())
                });
                let tally = chunks::count(1, vec![count], u64::MAX, &Pulse::default())[0];
                let settled = tally.next_bound.ok().map(|shortfall| (tally.counts, shortfall));
                assert_eq!(settled, recurse(start, last, room, &h));
            }
        });
    }
}
