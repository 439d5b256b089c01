//! Finds the answer at the end of what a program printed.
//!
//! Nothing marks where the program's chatter ends and its answer begins, and an answer may take
//! many lines: a move on each, or whole boards. So the last line says what kind of answer it is, and
//! the passages that end in it are tried as solutions, the longest first: a path that is too long
//! is not cut down to a good one. Only a number that ends no solution is a length.

use npuz_core::domain::Problem;

use super::{WrittenSolution, puzzle, without_caption};
use crate::Notation;
use crate::error::quoted;
use crate::notation::steps;

/// Where chatter looks like moves, an answer of up to so many lines is still found after it.
const MOST_TRIES: usize = 100;

/// How programs and judges' statements say that there is no solution, besides -1.
const DENIALS: [&str; 5] = ["unsolvable", "not solvable", "no solution", "no path", "impossible"];

/// The words of lines that tell what a search took.
const EFFORTS: [&str; 12] = [
    "time",
    "runtime",
    "elapsed",
    "seconds",
    "ms",
    "nodes",
    "states",
    "expanded",
    "expansions",
    "generated",
    "visited",
    "memory",
];

/// What a program's output ends in.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// That there is no solution.
    Unsolvable,
    /// A length or a cost alone.
    Cost {
        /// The number.
        cost: f64,
        /// Whether its line has words, and none of them says that it is a length.
        is_doubtful: bool,
    },
    /// Moves, which need not be a solution.
    Moves(WrittenSolution),
}

impl Ending {
    /// The answer to `problem` at the end of `output`, or why there is none.
    pub fn read(
        problem: &dyn Problem,
        output: &str,
        notation: Option<Notation>,
    ) -> Result<Self, String> {
        let read = |lines: &[&str]| WrittenSolution::read(problem, &lines.join("\n"), notation);
        let mut lines: Vec<&str> = output.lines().map(str::trim).collect();
        if lines.last().is_none_or(|last| last.is_empty()) && problem.start() == problem.goal() {
            return read(&[]).map(Self::Moves);
        }
        lines.retain(|line| !line.is_empty());
        let very_last = *lines.last().ok_or("printed nothing; expected a length or moves")?;
        while lines.pop_if(|line| tells_effort(line)).is_some() {}
        let last = *lines.last().ok_or_else(|| {
            format!("ended with {}, which is no length and no moves", quoted(very_last))
        })?;
        let number = number(last);
        if number == Some(-1.0) || denies(last) {
            return Ok(Self::Unsolvable);
        }
        let firsts = passages(problem, &mut lines);
        let mut readings = firsts.iter().filter_map(|&first| read(&lines[first..]).ok());
        if let Some(solution) = readings.find(|written| written.solves(problem)) {
            return Ok(Self::Moves(solution));
        }
        match number.filter(|&cost| cost >= 0.0 && notation != Some(Notation::Numbers)) {
            Some(cost) => {
                let is_doubtful = last.contains(char::is_alphabetic) && !steps::has_caption(last);
                Ok(Self::Cost { cost, is_doubtful })
            }
            None => read(&lines[firsts[0]..]).map(Self::Moves).map_err(|cause| {
                format!("ended with {}, which is no length and no moves: {cause}", quoted(last))
            }),
        }
    }
}

fn denies(line: &str) -> bool {
    DENIALS.iter().any(|denial| line.to_lowercase().contains(denial))
}

/// Whether `line` is a statistic such as `Time: 0.02 s`, and says nothing of the answer.
fn tells_effort(line: &str) -> bool {
    let is_effort = |word: &str| EFFORTS.iter().any(|effort| effort.eq_ignore_ascii_case(word));
    line.split(|c: char| !c.is_alphabetic()).any(is_effort)
        && line.contains(|c: char| c.is_ascii_digit())
        && !(steps::has_caption(line) || denies(line))
}

/// The number on a line such as `31`, `Solved in 31 moves.` or `Enter the goal: 31`.
fn number(line: &str) -> Option<f64> {
    let rest = line.rsplit([':', '=']).next()?;
    let words = rest.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!']));
    let (numbers, others): (Vec<_>, Vec<_>) =
        words.partition(|word| word.contains(|c: char| c.is_ascii_digit()));
    let is_about_length = others.is_empty() || steps::has_caption(rest);
    let is_step = steps::count(rest).is_some_and(|(are_numbers, _)| !are_numbers);
    match numbers[..] {
        [only] if is_about_length && !is_step => {
            only.parse().ok().filter(|it: &f64| it.is_finite())
        }
        _ => None,
    }
}

/// The lines on which the answer may begin, the likeliest first. There is at least one.
fn passages(problem: &dyn Problem, lines: &mut [&str]) -> Vec<usize> {
    let (puzzle, last) = (puzzle(problem), lines.len() - 1);
    if puzzle.is_some() {
        lines.iter_mut().for_each(|line| *line = without_caption(line));
    }
    // Whether a line has numbers for moves, and how many moves it has.
    let moves_on = |line: &str| match puzzle {
        Some(_) => steps::count(line),
        None => {
            let words = without_caption(line).split([' ', ',']).filter(|word| !word.is_empty());
            Some((!without_caption(line).contains(char::is_alphabetic), words.count()))
        }
    };
    let on_last = moves_on(lines[last]);
    let may_be_row = on_last.is_none_or(|(are_numbers, count)| {
        are_numbers && (count > 1 || lines[last].trim().len() > 2)
    });
    let boards = puzzle.filter(|_| may_be_row).and_then(|it| steps::last_boards(it.start(), lines));
    let is_alike = |line: &&&str| moves_on(line).zip(on_last).is_some_and(|(a, b)| a.0 == b.0);
    let first = last - lines[..last].iter().rev().take_while(is_alike).count();
    let whole_line = on_last.is_some_and(|(_, count)| count > 1).then_some(last);
    let shorter = (first + 1).max(lines.len().saturating_sub(MOST_TRIES))..=last;
    boards.into_iter().chain(whole_line).chain([first]).chain(shorter).collect()
}
