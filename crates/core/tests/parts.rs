//! What core hands to a search or a heuristic, on boards small enough to work out by hand.

use std::collections::HashMap;

use npuz_core::*;
use npuz_testing::{board, puzzle};

/// Manhattan distance with only the method that has to be written.
struct Afresh(TileCosts);

impl Heuristic for Afresh {
    type Memo = ();

    const PROPERTIES: Properties = Properties::CONSISTENT;

    fn start<S: State>(&self, state: &S) -> Estimate<()> {
        self.0.total(state).into()
    }
}

#[test]
fn a_board_gives_each_cells_tile_and_each_tiles_cell() {
    let board = board("2x2", "2 0 3 1");
    assert_eq!(board.tile(Cell(2)), Tile(3));
    assert_eq!(board.cells_by_tile(), [1, 3, 0, 2].map(Cell));
}

#[test]
fn tile_costs_and_the_default_steps_give_manhattan_distance() {
    let puzzle = puzzle("3x3", "8 6 7 2 5 4 3 0 1", "1 2 3 4 5 6 7 8 0");
    let costs =
        TileCosts::new(puzzle.goal(), |cell, home| puzzle.shape().distance(cell, home) as u8);
    let (problem, heuristic) = (Problem::<Packed16>::new(&puzzle), Afresh(costs.clone()));
    let (start, estimate) = (problem.start(), heuristic.start(&problem.start().state));
    assert_eq!(estimate.value, 21);

    // Tile 5 leaves its home, 3 comes nearer to its own, and so does 1.
    let child =
        |&step| Child { state: start.after(step).state, slide: start.slide(step), estimate };
    let mut children: Vec<_> = problem.steps(&start).iter().map(child).collect();
    heuristic.step_all(&mut children);
    for (child, expected) in children.iter().zip([22, 20, 20]) {
        assert_eq!((child.estimate.value, costs.after(21, child.slide)), (expected, expected));
    }
    assert!(heuristic.tile_costs().is_none() && heuristic.towards(puzzle.start()).is_none());
}

#[test]
fn a_path_is_rebuilt_from_the_last_move_of_each_state() {
    let puzzle = puzzle("2x2", "0 1 3 2", "1 2 3 0");
    let problem = Problem::<Packed16>::new(&puzzle);
    let (between, goal) = (Packed16::pack(&board("2x2", "1 0 3 2")), problem.goal().state);
    let last_moves = HashMap::from([(between, Move::Right), (goal, Move::Down)]);
    let answer = Answer::Solved(problem.path(problem.start().state, goal, |it| last_moves[&it]));
    assert_eq!(answer.moves().map(Moves::to_string).as_deref(), Some("RD"));
    assert_eq!(Answer::Unsolvable.moves(), None);
}

#[test]
fn reported_counts_may_be_unknown_and_are_held_to_the_node_limit() {
    let report = |expanded, generated| {
        let mut meter = Meter::new(Limits::NONE.with_nodes(10));
        let (result, measured) = (meter.report(expanded, generated), meter.finish());
        (result, measured.expanded(), measured.generated())
    };
    assert_eq!(report(Some(10), None), (Ok(()), Some(10), None));
    assert_eq!(report(None, Some(99)), (Ok(()), None, Some(99)));
    assert_eq!(report(Some(11), Some(12)), (Err(Stop::NodeLimit), Some(11), Some(12)));
}

#[test]
fn a_meter_keeps_what_it_is_given() {
    let mut meter = Meter::new(Limits::NONE.with_memory(100));
    assert!(!meter.is_traced() && meter.budget().remaining() == 100);
    meter.generate();
    meter.note_kernel("plain");
    assert_eq!(meter.counts(), Counts { expanded: 0, generated: 1 });
    let meter = meter.traced(drop);
    assert!(meter.is_traced());
    assert_eq!(meter.finish().kernel, Some("plain"));
}
