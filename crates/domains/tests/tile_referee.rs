//! The referee of sliding tiles, against exhaustive search.

use std::collections::HashMap;

use npuz_core::domain::replay;
use npuz_core::{Board, Cell, Move, Moves, NamedGoal, Puzzle, Shape};
use npuz_domains::tiles::Tiles;

fn is_solvable(puzzle: &Puzzle) -> bool {
    Tiles::default().pose(puzzle.clone()).referee().can_reach_goal().unwrap()
}

/// A way back to `goal` from every board that has one.
fn ways_back(goal: &Board) -> HashMap<Board, Moves> {
    let mut ways = HashMap::from([(goal.clone(), Moves::default())]);
    let mut open = vec![goal.clone()];
    while let Some(board) = open.pop() {
        for step in Move::ALL {
            if let Some(next) = board.after(step).filter(|next| !ways.contains_key(next)) {
                ways.insert(next.clone(), Moves::from(vec![step.opposite()]).then(&ways[&board]));
                open.push(next);
            }
        }
    }
    ways
}

#[test]
fn the_referee_matches_exhaustive_search_on_every_small_board() {
    for shape in ["1x4", "4x1", "2x2", "2x3", "3x2"] {
        let shape: Shape = shape.parse().unwrap();
        let cells = shape.area();
        let digits = |code: usize| (0..cells as u32).map(move |at| code / cells.pow(at) % cells);
        let codes = 0..cells.pow(cells as u32);
        let boards: Vec<Board> =
            codes.filter_map(|code| Board::new(shape, digits(code)).ok()).collect();
        for goal in NamedGoal::ALL.iter().map(|goal| goal.board(shape)) {
            let ways = ways_back(&goal);
            for start in &boards {
                let puzzle = Puzzle::new(start.clone(), goal.clone()).unwrap();
                assert_eq!(is_solvable(&puzzle), ways.contains_key(start), "{puzzle:?}");
                if let Some(way) = ways.get(start) {
                    let path = replay(&*Tiles::default().pose(puzzle), &way.to_string()).unwrap();
                    assert_eq!((path.length, path.cost), (way.len(), way.len() as f64));
                }
            }
        }
    }
}

#[test]
fn the_referee_follows_the_blank_through_every_row_of_larger_boards() {
    for shape in ["3x3", "4x4", "5x4", "4x5"] {
        let goal = NamedGoal::BlankLast.board(shape.parse().unwrap());
        let last_two = [2, 3].map(|back| Cell((goal.shape().area() - back) as u8));
        for start in std::iter::successors(Some(goal.clone()), |board| board.after(Move::Up)) {
            let can_reach = |start| is_solvable(&Puzzle::new(start, goal.clone()).unwrap());
            assert!(!can_reach(start.swapped(last_two[0], last_two[1])));
            assert!(can_reach(start));
        }
    }
}
