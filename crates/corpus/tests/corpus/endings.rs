//! The answer at the end of a program's output.

use std::sync::Arc;

use npuz_core::domain::{Domain, Fields, Problem};
use npuz_corpus::{Ending, Notation};
use npuz_domains::grid::Grid;
use npuz_domains::pancake::Pancake;
use npuz_domains::tiles::Tiles;

fn board(start: &str) -> Arc<dyn Problem> {
    Tiles::default().problem(Fields::new(Some("3x3"), start, None)).unwrap()
}

/// `DR` solves it, which slides the tiles 5 and 8.
const START: &str = "1 2 3 4 0 6 7 5 8";

fn answer(problem: &dyn Problem, output: &str, notation: Option<Notation>) -> String {
    match Ending::read(problem, output, notation) {
        Ok(Ending::Unsolvable) => "unsolvable".to_owned(),
        Ok(Ending::Cost { cost, .. }) => format!("cost {cost}"),
        Ok(Ending::Moves(written)) => written.moves,
        Err(cause) => cause,
    }
}

#[test]
fn no_chatter_before_an_answer_changes_it() {
    let grids = "1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 5 6\n7 0 8\n\n1 2 3\n4 5 6\n7 8 0\n\n";
    let boxed = grids.lines().map(|row| match row {
        "" => "+-------+\n".to_owned(),
        row => format!("| {} |\n", row.replace('0', "_")),
    });
    let boxed: String = boxed.collect();
    let answers = [
        ("DR", &["DR", "2\nDR", "Down\nRight\n", "['Down', 'Right']", "5 8", "2\n5\n8"][..]),
        ("DR", &["5 U\n8 L", "1. down\n2. right", "Step 1: D\nStep 2: R", "Enter a board: d r"]),
        ("DR", &[grids, &boxed, "123406758\n123456708\n123456780", &format!("{grids}Solved!")]),
        ("cost 2", &["2", "2.0\n\n", "Length: 2", "Solved in 2 moves.", "Start: Goal: 2"]),
        ("unsolvable", &["-1", "Steps = -1", "Unsolvable", "No solution possible"]),
    ];
    let chatter = [
        "",
        "reading the board\nnodes expanded: 1234\n",
        "4\n6\n1234\n",
        "f = 2, bound 4\nthis looks unsolvable\n",
        "1 2 3\n4 0 6\n7 5 8\n1 0 3\n4 2 6\n7 5 8\n",
        "U\nUL\nULD\n",
        &"17\n".repeat(5000),
    ];
    for (expected, texts) in answers {
        for (text, before) in texts.iter().flat_map(|text| chatter.map(|before| (text, before))) {
            let output = format!("{before}{text}");
            assert_eq!(answer(&*board(START), &output, None), expected, "{before:.80}{text}");
        }
    }
}

#[test]
fn no_statistics_after_an_answer_change_it() {
    for after in ["Time: 1", "Nodes expanded: 181\nTime: 0.02 seconds", "took 3 ms", "8 states"] {
        for (text, expected) in [("DR", "DR"), ("2", "cost 2"), ("Unsolvable", "unsolvable")] {
            assert_eq!(answer(&*board(START), &format!("{text}\n{after}"), None), expected);
        }
    }
}

#[test]
fn a_wrong_answer_is_passed_on_as_it_is() {
    for (output, expected) in [
        ("U\nD\nD\nR", "UDDR"),
        ("DRRU", "DRRU"),
        ("D\nL", "DL"),
        ("5 3", "D?"),
        ("5 8 1", "DR?"),
        ("1 2 3\n4 0 6\n7 5 8\n\n1 2 3\n4 5 6\n7 8 0", "?"),
        ("DR\n7", "cost 7"),
        ("[]", ""),
    ] {
        assert_eq!(answer(&*board(START), output, None), expected, "{output}");
    }
    for output in ["", "DR\ndone", "Nodes expanded: 2", "inf", "2 moves, 17 nodes"] {
        assert!(Ending::read(&*board(START), output, None).is_err(), "{output}");
    }
}

#[test]
fn a_number_is_a_tile_only_if_that_solves_the_board_or_the_user_says_so() {
    let near = board("1 2 3 4 5 6 7 0 8");
    assert_eq!(answer(&*near, "8", None), "R");
    assert_eq!(answer(&*near, "7", None), "cost 7");
    assert_eq!(answer(&*near, "7", Some(Notation::Numbers)), "L");
    assert_eq!(answer(&*near, "L", Some(Notation::Tiles)), "R");
}

#[test]
fn a_start_at_its_goal_is_answered_by_an_empty_line_or_by_0() {
    for output in ["", "\n", "searching\n\n", "0", "[]", "Moves:", "1 2 3\n4 5 6\n7 8 0\n"] {
        assert_eq!(answer(&*board("1 2 3 4 5 6 7 8 0"), output, None), "", "{output}");
    }
}

#[test]
fn other_domains_have_their_own_moves_and_real_costs() {
    let stack = Pancake.problem(Fields::new(None, "2 3 1", None)).unwrap();
    for output in ["2 3", "gap 2\n[2, 3]", "2\n2 3", "99\n2\n3", "Flips: 2, 3"] {
        assert_eq!(answer(&*stack, output, None), "2 3", "{output}");
    }
    assert_eq!(answer(&*stack, "2", None), "cost 2");
    assert_eq!(answer(&*stack, "thinking\n3 2", None), "3 2");
    let open = Fields::new(Some("random-3x3-0-1"), "0 0", Some("2 1"));
    let path = Grid::default().problem(open).unwrap();
    for output in ["SE E", "searching\nse\ne", "2\nSE, E"] {
        assert_eq!(answer(&*path, output, None), "SE E", "{output}");
    }
    assert_eq!(answer(&*path, "2.41421", None), "cost 2.41421");
}
