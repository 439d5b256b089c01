//! The answer in a program's plain text: seeded outputs of every form, and some written by hand.

use std::sync::Arc;

use npuz_core::domain::{self, Domain, Fields, Problem};
use npuz_corpus::Notation;
use npuz_domains::grid::Grid;
use npuz_domains::pancake::Pancake;
use npuz_domains::tiles::Tiles;
use npuz_external::Answer;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

/// `DR` solves it, which slides the tiles 5 and 8.
const START: &str = "1 2 3 4 0 6 7 5 8";

fn board(start: &str) -> Arc<dyn Problem> {
    Tiles::default().problem(Fields::new(Some("3x3"), start, None)).unwrap()
}

fn stack(start: &str) -> Arc<dyn Problem> {
    Pancake.problem(Fields::new(None, start, None)).unwrap()
}

fn read_as(problem: &dyn Problem, output: &str, notation: Option<Notation>) -> String {
    match Answer::read(problem, output, notation) {
        Ok(Answer::Unsolvable) => "unsolvable".to_owned(),
        Ok(Answer::Cost(stated)) => format!("cost {}", stated.value),
        Ok(Answer::Path(written)) => written.moves,
        Ok(Answer::Miscounted(written, stated)) => format!("{} of {}", written.moves, stated.value),
        Err(_) => "unreadable".to_owned(),
    }
}

#[track_caller]
fn assert_reads(problem: &dyn Problem, expected: &str, outputs: &[&str]) {
    let readings = outputs.iter().map(|output| (output, read_as(problem, output, None)));
    let others: Vec<_> = readings.filter(|(_, reading)| reading != expected).collect();
    assert!(others.is_empty(), "not read as {expected:?}: {others:#?}");
}

struct Draws(ChaCha8Rng);

impl Draws {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn one_of<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// A problem with a solution of three moves or more: a walk from its start to its goal.
    fn solved_problem(&mut self) -> (Arc<dyn Problem>, Vec<String>) {
        let (domain, shape, start): (&dyn Domain, _, _) = match self.below(4) {
            0 => (&Pancake, "7", "1 2 3 4 5 6 7"),
            1 => (&Tiles::default(), "4x4", "1 2 3 4 5 6 7 8 9 10 0 11 12 13 14 15"),
            _ => (&Tiles::default(), "3x3", START),
        };
        let from = domain.problem(Fields::new(Some(shape), start, None)).unwrap();
        let (mut seen, mut moves) = (vec![from.start()], Vec::<String>::new());
        let length = 3 + self.below(6);
        while moves.len() < length {
            moves.push(self.one_of(&from.referee().moves()));
            match states(&*from, &moves).get(moves.len()) {
                Some(state) if !seen.contains(state) => seen.push(state.clone()),
                _ => drop(moves.pop()),
            }
        }
        (
            domain.problem(Fields::new(Some(shape), start, seen.last().map(|it| &**it))).unwrap(),
            moves,
        )
    }
}

/// The start, and the state after each of `moves` that can be made.
fn states(problem: &dyn Problem, moves: &[String]) -> Vec<String> {
    let moves = moves.join(problem.move_separator());
    let after = domain::states_along(problem, &moves).map(|(_, state)| state);
    [problem.start()].into_iter().chain(after).collect()
}

const PATH_FORMS: usize = 9;

/// `moves` in one of the forms that programs print, as blocks that other lines may stand between.
fn print_path(problem: &dyn Problem, moves: &[String], form: usize) -> Vec<String> {
    let word = |step: &String| {
        let words = ["Up", "Down", "Left", "Right"];
        words.iter().find(|it| it.starts_with(step)).map_or(format!("F{step}"), |it| it.to_string())
    };
    let words: Vec<String> = moves.iter().map(word).collect();
    let shown = states(problem, moves).into_iter().map(|state| problem.show(&state));
    let shown: Vec<String> = match problem.domain() {
        "pancake" => states(problem, moves),
        _ => shown.collect(),
    };
    let numbered = || words.iter().zip(1..).map(|(word, nth)| format!("Step {nth}: {word}"));
    // A move that cannot be made has no state after it, and the program prints the start again.
    let state_after = |nth: usize| shown.get(nth).unwrap_or(&shown[0]).clone();
    match form {
        0 => vec![moves.join(problem.move_separator())],
        1 => vec![format!("Path: {}", moves.join(" "))],
        2 => vec![format!("path_to_goal: {words:?}")],
        3 => vec![words.join(" -> ")],
        4 => words,
        5 => numbered().collect(),
        6 => words.iter().zip(1..).map(|(word, nth)| format!("{nth}. {word}")).collect(),
        7 => (0..=moves.len()).map(state_after).collect(),
        _ => {
            numbered().zip(1..).map(|(step, nth)| format!("{step}\n{}", state_after(nth))).collect()
        }
    }
}

const LENGTHS: [&str; 8] = [
    "#",
    "Length: #",
    "Solved in # moves.",
    "cost_of_path: #",
    "Minimum number of moves = #",
    "Found a solution of # steps in 0.02 s, with 181 nodes",
    "Nodes: 17  Moves: #  Time: 3",
    "The solution depth was #",
];

const CHATTER: [&str; 29] = [
    "None",
    "Initial cost: #",
    "Enter a board (e.g. 1 2 3 4 5 0 6 7 8): ",
    "",
    "Searching...",
    "Done.",
    "Solution found!",
    "----------",
    "Welcome to my 8-puzzle solver. Setting up the board",
    "Enter the start, and 0 for the blank:",
    "Explored : #",
    "Nodes expanded: #",
    "Nodes expanded:\n#",
    "max_ram_usage: 0.0#",
    "max_search_depth: #",
    "Iterations: #",
    "Max queue size: #",
    "Open list length: #",
    "Manhattan distance: #",
    "Moves tried: #",
    "Tried # moves",
    "Time taken: # ms",
    "took # seconds",
    "# states",
    "Depth limit #",
    "No solution at depth #",
    "Possible moves: Up, Left",
    "g = #, h = #, f = #",
    "Heuristic cost: #",
];

#[test]
fn a_spoilt_path_or_length_is_never_right_and_chatter_never_changes_a_reading() {
    let mut draws = Draws(ChaCha8Rng::seed_from_u64(1));
    let mut spoilt = 0;
    for _ in 0..3000 {
        let (problem, right) = draws.solved_problem();
        let problem = &*problem;
        let (mut moves, mut length) = (right.clone(), right.len());
        let (place, other) = (draws.below(length), draws.one_of(&problem.referee().moves()));
        let (form, has_length) = (draws.below(PATH_FORMS + 1), draws.below(3) > 0);
        let (has_path, has_length) = (form < PATH_FORMS, has_length || form == PATH_FORMS);
        match draws.below(10) {
            0 if has_path => moves.insert(0, moves[0].clone()),
            1 if has_path => moves.insert(place, other),
            2 if has_path => drop(moves.remove(place)),
            3 if has_path => moves[place] = other,
            4 if has_path => moves.reverse(),
            5 | 6 if has_length => length = draws.one_of(&[length - 1, length + 1, length + 2]),
            _ => {}
        }
        let mut blocks = if has_path { print_path(problem, &moves, form) } else { Vec::new() };
        if has_length {
            let line = draws.one_of(&LENGTHS).replace('#', &length.to_string());
            blocks.insert(draws.one_of(&[0, blocks.len()]), line);
        }
        let plain = blocks.join("\n");
        let reading = read_as(problem, &plain, None);
        let right_readings =
            [right.join(problem.move_separator()), format!("cost {}", right.len())];
        if moves == right && length == right.len() {
            assert_eq!(reading, right_readings[usize::from(!has_path)], "{plain}");
        } else {
            spoilt += 1;
            assert!(!right_readings.contains(&reading), "{} took\n{plain}", problem.start());
        }

        for _ in 0..=draws.below(5) {
            let number = draws.one_of(&[1, 2, 5, right.len(), 140]).to_string();
            let line = draws.one_of(&CHATTER).replace('#', &number);
            blocks.insert(draws.below(blocks.len() + 1), line);
        }
        let chatty = blocks.join("\n");
        assert_eq!(read_as(problem, &chatty, None), reading, "{}:\n{chatty}", problem.start());
    }
    assert!(spoilt > 1000, "{spoilt}");
}

#[test]
fn moves_are_read_in_every_form_and_after_prompts() {
    assert_reads(
        &*board(START),
        "DR",
        &[
            "2\nDR",
            "['Down', 'Right']",
            "↓→",
            "down → right",
            "2 moves: D, R.",
            "Moves:\nD\nR",
            "Camino: D R",
            "Enter a board: d\nr",
            "Enter row 1: Enter row 2: Solution found in 2 steps:\nStep 1: Move 'down'\nStep 2: Move 'right'",
            "Move 1: Down (cost 1)\nMove 2: Right (cost 1)",
            "Action: DOWN | g=1 h=1\nAction: RIGHT | g=2 h=0",
            "Down\nRight\nMoves: D R",
            "this looks unsolvable\nDR",
            "5 U\n8 L",
            "5U-8L",
            "Move tile 5 up\nMove tile 8 to the left",
            "5 8",
            "5\n8",
            "2\n5 8",
            "2\n5\n8",
            "Steps: 2\nMoves: [5, 8]",
            "Move 5\nMove 8",
        ],
    );
    assert_reads(
        &*stack("2 3 1"),
        "2 3",
        &[
            "2\n2 3",
            "2\n3",
            "F2, F3",
            "R2.R3",
            "Flips: 2, 3\nSorted: [1, 2, 3]",
            "Flip the top 2 pancakes\nFlip the top 3 pancakes",
            "Flip 1: [3, 2, 1]\nFlip 2: [1, 2, 3]",
        ],
    );
}

#[test]
fn boards_are_a_path_unless_they_are_an_echo_or_what_the_search_expands() {
    let [start, next, goal] =
        ["1 2 3\n4 0 6\n7 5 8\n", "1 2 3\n4 5 6\n7 0 8\n", "1 2 3\n4 5 6\n7 8 0\n"];
    let (aside, problem) = ("1 0 3\n4 2 6\n7 5 8\n", board(START));
    let echo = format!("Initial state:\n{start}Goal state:\n{goal}");
    let trace =
        [start, aside, next].map(|it| format!("The best state to expand with g(n) = 1 is\n{it}"));
    assert_reads(
        &*problem,
        "DR",
        &[
            &format!("{echo}Nodes expanded: 3\n{start}{next}Goal reached:\n{goal}"),
            &format!("{echo}DR"),
            &format!("Minimum number of moves = 2\n3\n{start}\n3\n{next}\n3\n{goal}"),
            &format!("0\n{start}1\n{next}2\n{goal}"),
            &format!("Cost: 0\n{start}Cost: 1\n{next}Cost: 2\n{goal}"),
            &format!("{start}Up\n{next}Left\n{goal}"),
        ],
    );
    let traced = format!("{}Goal!\nSolution depth was 2", trace.concat());
    assert_reads(&*problem, "cost 2", &[&format!("{echo}2"), &traced]);
    assert_reads(&*problem, "UDDR", &[&[start, aside, start, next, goal].concat()]);
    assert_reads(&*problem, "U?", &[&format!("{start}{aside}{goal}Length: 2")]);
    assert_reads(&*problem, "DR of 3", &[&format!("Solved in 3 moves\n{start}{next}{goal}")]);
    let contradiction = format!("{start}Right\n{next}Down\n{goal}");
    assert_reads(&*problem, "unreadable", &[&echo, &[goal, next, start].concat(), &contradiction]);
}

#[test]
fn the_size_above_a_lone_board_is_no_move_and_no_length() {
    let [start, goal] = ["3\n1 2 3\n4 0 6\n7 5 8\n", "3\n 1 2 3\n 4 5 6\n 7 8 0\n"];
    let solved = board("1 2 3 4 5 6 7 8 0");
    assert_reads(&*solved, "", &[goal]);
    assert_reads(&*solved, "cost 0", &[&format!("Minimum number of moves = 0\n{goal}")]);
    let problem = board(START);
    assert_reads(&*problem, "DR", &[&format!("{start}DR")]);
    assert_reads(&*problem, "cost 2", &[&format!("{start}Moves needed: 2"), &format!("{start}2")]);
    assert_reads(&*problem, "unsolvable", &[&format!("{start}No solution possible")]);
    assert_reads(&*problem, "cost 3", &[start]);
}

#[test]
fn a_wrong_answer_is_passed_on_as_it_is() {
    let problem = board(START);
    for (output, expected) in [
        ("U\nD\nD\nR", "UDDR"),
        ("Path: U U U\nCost: 2", "U?"),
        ("5 3", "D?"),
        ("2 5 8", "U?"),
        ("DR\n7", "DR of 7"),
        ("Path: []\nCost: 2", ""),
    ] {
        assert_reads(&*problem, expected, &[output]);
    }
}

#[test]
fn what_cannot_be_told_is_unreadable() {
    assert_reads(
        &*board(START),
        "unreadable",
        &[
            "",
            "Done.",
            "inf",
            "1.5",
            "Nodes expanded: 2",
            "Longueur: 2",
            "2\n181",
            "2 181",
            "Steps: 7\nLength: 2",
            "U\nUL\nDR",
            "D X R\nLength: 2",
            "Path: DRX\nLength: 2",
            "DR\nNo solution",
        ],
    );
    // Three flips, or a length and two.
    assert_reads(&*stack("2 3 1"), "unreadable", &["2\n2\n3"]);
}

#[test]
fn a_denial_is_read_in_its_usual_wordings() {
    assert_reads(
        &*board("2 1 3 4 5 6 7 8 0"),
        "unsolvable",
        &[
            "-1",
            "Steps = -1",
            "UNSOLVABLE",
            "None\n",
            "This 8-puzzle is not solvable.",
            "The puzzle can't be solved",
            "A solution was not found\nNodes: 181440",
            "No solution possible\nMoves: 0\nPath: []",
            "Solvable: false",
            "Solution: None",
        ],
    );
    assert_reads(
        &*board(START),
        "cost 2",
        &[
            "No. of moves in the solution: 2",
            "Unsolvable: no\n2",
            "Enter a board, as in 1 0 2 3 4 5 6 7 8: 2",
        ],
    );
}

#[test]
fn a_single_number_is_a_move_only_if_the_user_or_a_length_beside_it_says_so() {
    let near = board("1 2 3 4 5 6 7 0 8");
    assert_reads(&*near, "cost 8", &["8", "Moves: 8"]);
    assert_reads(&*near, "R", &["[8]", "1\n8", "Length: 1\nMoves: 8", "1 move: 8"]);
    assert_eq!(read_as(&*near, "8", Some(Notation::Numbers)), "R");
    assert_eq!(read_as(&*near, "7", Some(Notation::Numbers)), "L");
    assert_eq!(read_as(&*near, "L", Some(Notation::Tiles)), "R");
}

#[test]
fn a_start_at_its_goal_is_answered_by_an_empty_path() {
    let outputs =
        ["", "\n", "searching\n\n", "[]", "Moves:", "Already solved", "1 2 3\n4 5 6\n7 8 0"];
    assert_reads(&*board("1 2 3 4 5 6 7 8 0"), "", &outputs);
    assert_reads(&*board("1 2 3 4 5 6 7 8 0"), "cost 0", &["0"]);
}

#[test]
fn under_real_costs_a_number_of_moves_is_no_cost() {
    let open = Fields::new(Some("random-3x3-0-1"), "0 0", Some("2 1"));
    let path = Grid::default().problem(open).unwrap();
    assert_reads(&*path, "SE E", &["searching\nse\ne", "2\nSE, E", "SE E\n2 moves\nCost: 2.41"]);
    assert_reads(&*path, "cost 2.41421", &["2.41421", "Steps: 2\nPath length: 2.41421"]);
    assert_reads(&*path, "SE E of 2", &["SE E\nCost: 2"]);
    assert_reads(&*path, "unreadable", &["Solved in 2 moves"]);
}

#[test]
fn any_jumble_is_read_or_refused_with_one_line() {
    let pieces = "0 1 2 3 8 -1 12 1.5 1e-5 999999999999999999999 U r R3 12R F2 é 张 → ↑ \u{7} : = , . ( ) \
                  [ ] | _ x # no of moves step cost path enter goal 1032 231";
    let pieces: Vec<&str> = pieces.split(' ').chain([" ", " ", " ", "\n", "\n", "\t"]).collect();
    let small = Tiles::default().problem(Fields::new(Some("2x2"), "1 0 3 2", None)).unwrap();
    let mut draws = Draws(ChaCha8Rng::seed_from_u64(2));
    for problem in [small, stack("2 3 1")].iter().cycle().take(20_000) {
        let output: String = (0..draws.below(14)).map(|_| draws.one_of(&pieces)).collect();
        if let Err(cause) = Answer::read(&**problem, &output, None) {
            assert!(!cause.contains(char::is_control), "{output:?}: {cause:?}");
        }
    }
}
