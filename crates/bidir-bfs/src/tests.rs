use npuz_core::{Bytes, Cell, Counts, Limits, Packed16, Packed25, Puzzle};
use npuz_testing::{Outcome, board, configured, distances, for_all, puzzle, puzzles};

use super::*;

fn tuned<S: State>(puzzle: &Puzzle, limits: Limits) -> Outcome {
    Outcome::of(puzzle, limits, |meter| {
        BidirBfs::default().search(&Problem::<S>::new(puzzle), meter)
    })
}

fn assert_textbook<S: State>(puzzle: Puzzle) {
    let search = |meter: &mut _| textbook::search(&Problem::<S>::new(&puzzle), meter);
    tuned::<S>(&puzzle, Limits::NONE).assert_equals(&Outcome::of(&puzzle, Limits::NONE, search));
}

#[test]
fn layers_give_the_textbook_counts_and_moves() {
    for_all(200, puzzles("1x1 1x7 2x2 2x3 4x2 3x3 2x5 3x4 4x4", 26), assert_textbook::<Packed16>);
    for_all(20, puzzles("5x5 3x7", 20), assert_textbook::<Packed25>);
    for_all(10, puzzles("16x16 2x14", 12), assert_textbook::<Bytes>);
}

#[test]
fn lengths_are_the_true_distances_on_every_3x2_board() {
    let goal = board("3x2", "4 5 0 1 3 2");
    for (start, distance) in distances(&goal) {
        let puzzle = Puzzle::new(start, goal.clone()).unwrap();
        assert_eq!(tuned::<Packed16>(&puzzle, Limits::NONE).length(), distance);
    }
}

#[test]
fn a_small_search_has_the_counts_worked_out_by_hand() {
    // Forward first on the tie, with 2 children. Then the goal, whose second child is the meeting.
    let puzzle = puzzle("3x3", "1 2 3 4 5 6 0 7 8", "1 2 3 4 5 6 7 8 0");
    let outcome = tuned::<Packed16>(&puzzle, Limits::NONE);
    assert_eq!(outcome.measured.counts, Counts { expanded: 2, generated: 2 + 2 + 2 });
    assert_eq!(outcome.measured.expanded_before_last, Some(1));
}

#[test]
fn an_unsolvable_board_is_found_by_exhausting_one_side() {
    for_all(20, puzzles("2x2 2x3 3x2 1x5", 10), |solvable| {
        let (start, goal) = (solvable.start(), solvable.goal());
        let mut cells = start.shape().cells().filter(|&cell| cell != start.blank());
        let [a, b]: [Cell; 2] = std::array::from_fn(|_| cells.next().unwrap());
        let puzzle = Puzzle::new(start.swapped(a, b), goal.clone()).unwrap();
        let outcome = tuned::<Packed16>(&puzzle, Limits::NONE);
        assert_eq!(outcome.result, Ok(Answer::Unsolvable));
        assert!(outcome.measured.counts.expanded >= distances(goal).len() as u64);
        assert_textbook::<Packed16>(puzzle);
    });
    assert!(configured::<BidirBfs>("parity=off").exhausts());
    assert!(!configured::<BidirBfs>("").exhausts());
}

#[test]
fn a_node_limit_stops_exactly_the_searches_that_need_more() {
    for_all(40, puzzles("3x3 4x4", 22), |puzzle| {
        let needed = tuned::<Packed16>(&puzzle, Limits::NONE).measured.counts.expanded;
        let under = |nodes| tuned::<Packed16>(&puzzle, Limits::NONE.with_nodes(nodes)).result;
        assert!(under(needed).is_ok());
        assert!(needed == 0 || under(needed - 1) == Err(Stop::NodeLimit));
    });
}
