//! What `solve` shows a reader: the boards, a table of the searches, and the moves.

use npuz_agreement::Verdict;
use npuz_core::{Board, Cost, Distance, Instance, Moves, NamedGoal, Puzzle};
use npuz_corpus::{Grid, Notation};
use npuz_record::{Row, SolverRecord, Status, one_line};

/// Boards go side by side up to this many columns.
const WIDTH: usize = 80;
const GAP: usize = 4;

/// The parts of one board's page. Each ends in a newline.
pub struct Page<'a> {
    instance: &'a Instance,
    notation: Notation,
    name_width: usize,
}

impl<'a> Page<'a> {
    pub fn new(instance: &'a Instance, solvers: &[SolverRecord], notation: Notation) -> Self {
        let widths = solvers.iter().map(|solver| solver.name.chars().count());
        Self { instance, notation, name_width: widths.fold("solver".len(), usize::max) }
    }

    /// The start and the goal, under the board's id if it has a `position` in a list.
    pub fn heading(&self, position: Option<usize>) -> String {
        let Instance { id, puzzle, .. } = self.instance;
        let title = match position {
            None => String::new(),
            Some(0) => format!("Board {}\n", one_line(id)),
            Some(_) => format!("\nBoard {}\n", one_line(id)),
        };
        let goal =
            NamedGoal::of(puzzle.goal()).map_or("goal".into(), |name| format!("goal ({name})"));
        title
            + &side_by_side(&[
                ("start".into(), puzzle.start().clone()),
                (goal, puzzle.goal().clone()),
            ])
    }

    /// One search's line of the table.
    pub fn row(&self, row: &Row, with_header: bool) -> String {
        let line = |[solver, length, h, expanded, generated, time, memory]: [&str; 7]| {
            let width = self.name_width;
            format!(
                "{solver:width$} {length:>12} {h:>4} {expanded:>15} {generated:>15} {time:>9} {memory:>10}\n"
            )
        };
        let header = ["solver", "length", "h", "expanded", "generated", "time", "memory"];
        let count = |count: Option<u64>| count.map_or("-".to_owned(), with_commas);
        let cells = line([
            &row.solver,
            &row.length.map_or_else(|| row.status.to_string(), |length| length.to_string()),
            &count(row.h_start.map(u64::from)),
            &count(row.expanded),
            &count(row.generated),
            &time(row.seconds),
            &bytesize::ByteSize(row.peak_bytes).to_string(),
        ]);
        if with_header { format!("\n{}{cells}", line(header)) } else { cells }
    }

    /// The best solution, or that there is none; nothing if no search got that far.
    pub fn answer(&self, rows: &[Row], verdict: &Verdict, with_steps: bool) -> String {
        let puzzle = &self.instance.puzzle;
        let Some((solver, moves)) = shortest_path(puzzle, rows) else {
            let is_proven =
                verdict.passed() && rows.iter().any(|row| row.status == Status::Unsolvable);
            return if is_proven { "\nNo moves lead to the goal.\n".into() } else { String::new() };
        };
        if moves.is_empty() {
            return "\nThe start is the goal.\n".to_owned();
        }
        let length =
            if moves.len() == 1 { "1 move".into() } else { format!("{} moves", moves.len()) };
        let is_shortest = verdict.passed() && verdict.distances == [Some(distance_of(moves))];
        let quality = if is_shortest { ", the fewest" } else { "" };
        let source = if rows.len() > 1 { format!(", from {solver}") } else { String::new() };
        let (meaning, written) =
            (self.notation.meaning(), self.notation.write(puzzle.start(), moves));
        let steps = if with_steps { format!("\n{}", self.steps(moves)) } else { String::new() };
        format!("\n{length}{quality}{source}, as {meaning}:\n{written}\n{steps}")
    }

    fn steps(&self, moves: &Moves) -> String {
        let mut board = self.instance.puzzle.start().clone();
        let mut boards = vec![("start".to_owned(), board.clone())];
        for (number, &step) in (1..).zip(moves.iter()) {
            let caption = format!("{number}: {}", self.notation.write(&board, &[step]));
            board = board.after(step).expect("the path was replayed");
            boards.push((caption, board.clone()));
        }
        side_by_side(&boards)
    }
}

fn distance_of(moves: &Moves) -> Distance {
    Distance::Moves(moves.len() as Cost)
}

/// The shortest of the paths in `rows` that do reach the goal, and its solver.
pub fn shortest_path<'r>(puzzle: &Puzzle, rows: &'r [Row]) -> Option<(&'r str, &'r Moves)> {
    let arrives = |moves: &Moves| puzzle.start().after_all(moves).as_ref() == Some(puzzle.goal());
    let paths = rows.iter().filter_map(|row| Some((row.solver.as_str(), row.moves.as_ref()?)));
    paths.filter(|(_, moves)| arrives(moves)).min_by_key(|(_, moves)| moves.len())
}

/// Boards of one shape under their captions, as many abreast as fit.
fn side_by_side(boards: &[(String, Board)]) -> String {
    let blocks: Vec<Vec<String>> = (boards.iter())
        .map(|(caption, board)| [caption.clone()].into_iter().chain(Grid(board).rows()).collect())
        .collect();
    let width = blocks.iter().flatten().map(String::len).max().unwrap_or(0) + GAP;
    let band = |blocks: &[Vec<String>]| {
        let line = |at: usize| {
            let line: String = blocks.iter().map(|block| format!("{:width$}", block[at])).collect();
            format!("{}\n", line.trim_end())
        };
        (0..blocks[0].len()).map(line).collect::<String>()
    };
    blocks.chunks(((WIDTH + GAP) / width).max(1)).map(band).collect::<Vec<_>>().join("\n")
}

fn with_commas(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

fn time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}
