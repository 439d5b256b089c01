//! `npuz replay`.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{bail, ensure};
use npuz_core::{Board, Distance, Instance, Move, Moves, NamedGoal, Puzzle};
use npuz_corpus::{Grid, Notation, NotationError, text};

use super::input::{self, InputArgs};
use super::{Exit, note};

/// Check a solution from elsewhere, and show each of its steps
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The board, a file that holds it, or - for standard input
    #[arg(value_name = "BOARD")]
    board: OsString,
    /// The solution, a file that holds it, or - for standard input
    #[arg(required = true)]
    moves: Vec<String>,
    /// What the moves name: the blank's directions, the tiles' directions or the tiles' numbers
    /// [default: numbers if there are only numbers, or else blank]
    #[arg(long, value_parser = input::notation(), ignore_case = true)]
    notation: Option<Notation>,
    /// Which instance, where the file holds several
    #[arg(long)]
    id: Option<String>,
    /// Print only the number of moves, and nothing if they are no solution
    #[arg(short, long)]
    quiet: bool,
    #[command(flatten)]
    input: InputArgs,
}

const EXAMPLES: &str = "\
The exit status is 0 if the moves solve the board, and 1 if they do not.

Examples:
  npuz replay '1 2 3/4 0 6/7 5 8' DR
  npuz replay '1 2 3/4 0 6/7 5 8' up left --notation tiles
  npuz replay '1 2 3/4 0 6/7 5 8' 5 8
  npuz replay boards.csv solution.txt --id 12 --quiet";

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        ensure!(self.board != "-" || self.moves != ["-"], "only one of BOARD and MOVES can be -");
        let Instance { puzzle, distance, .. } = self.instance()?;
        let written = self.written()?;
        let notation = self.notation.unwrap_or_else(|| {
            let is_numbers =
                !written.contains(char::is_alphabetic) && written.contains(char::is_numeric);
            let notation = if is_numbers { Notation::Numbers } else { Notation::Blank };
            note(format_args!(
                "note: reading the moves as {}; choose with --notation",
                notation.meaning()
            ));
            notation
        });
        let (moves, fault) = match notation.read(puzzle.start(), &written) {
            Ok(moves) => (moves, None),
            Err(ref error @ NotationError::Impossible { ref before, .. }) => {
                (before.clone(), Some(error.to_string()))
            }
            Err(error) => bail!(error),
        };
        let end = end_of(puzzle.start(), &moves);
        let fault = fault.or_else(|| {
            (end != *puzzle.goal())
                .then(|| format!("the moves end at {end}, not at the goal {}", puzzle.goal()))
        });
        let shown = self.show(&puzzle, &moves, distance, fault.is_none());
        let Some(fault) = fault else { return Ok(shown.map(|()| Exit::Done)?) };
        // The verdict stands even if nobody reads the steps.
        note(format_args!("not a solution: {fault}"));
        if let Some(hint) = hint(&puzzle, &written, notation) {
            note(format_args!("note: {hint}"));
        }
        Ok(Exit::CheckFailed)
    }

    fn instance(&self) -> anyhow::Result<Instance> {
        let mut instances = self.input.read(&[&self.board])?;
        let count = instances.len();
        match &self.id {
            Some(id) => instances.retain(|instance| instance.id == *id),
            None => ensure!(count == 1, "there are {count} instances; choose one with --id"),
        }
        let id = self.id.as_deref().unwrap_or_default();
        instances.pop().ok_or_else(|| anyhow::anyhow!("no instance has the id {id:?}"))
    }

    /// The solution as it is written.
    fn written(&self) -> anyhow::Result<String> {
        let text = match &self.moves[..] {
            [dash] if dash == "-" => {
                text::read(input::STANDARD_INPUT, input::standard_input("moves"))?
            }
            [file]
                if Path::new(file).is_file()
                    || file.contains('/')
                    || file.trim_end_matches('.').contains('.') =>
            {
                text::read_file(file.as_ref())?
            }
            words => words.join(" "),
        };
        let before_comment = |line| str::split(line, '#').next().unwrap_or_default();
        Ok(text.lines().map(before_comment).collect::<Vec<_>>().join("\n"))
    }

    fn show(
        &self,
        puzzle: &Puzzle,
        moves: &Moves,
        known: Option<Distance>,
        is_solution: bool,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if !self.quiet {
            write_steps(&mut out, puzzle.start(), moves)?;
        }
        let length = moves.len();
        if is_solution && self.quiet {
            writeln!(out, "{length}")?;
        } else if is_solution {
            let optimum = match known {
                Some(Distance::Moves(known)) => format!("; the known optimum is {known}"),
                _ => String::new(),
            };
            writeln!(
                out,
                "Solved in {length} move{}{optimum}.",
                if length == 1 { "" } else { "s" }
            )?;
            for notation in Notation::ALL.iter().filter(|_| length > 0) {
                writeln!(
                    out,
                    "  {:<24}{}",
                    notation.meaning(),
                    notation.write(puzzle.start(), moves)
                )?;
            }
        }
        out.flush()
    }
}

fn write_steps(out: &mut impl Write, start: &Board, moves: &[Move]) -> io::Result<()> {
    writeln!(out, "Start\n{}\n", Grid(start))?;
    let mut board = start.clone();
    for (&step, number) in moves.iter().zip(1..) {
        let next = end_of(&board, &[step]);
        let (tile, way) = (next.tile(board.blank()), step.opposite());
        writeln!(out, "Move {number}: blank {step}, tile {tile} {way}\n{}\n", Grid(&next))?;
        board = next;
    }
    Ok(())
}

/// The board after moves that a notation has read, and so has checked.
fn end_of(start: &Board, moves: &[Move]) -> Board {
    let end = moves.iter().try_fold(start.clone(), |board, &step| board.after(step));
    end.expect("the moves stay on the board")
}

/// What would make the moves a solution, or why nothing can.
fn hint(puzzle: &Puzzle, written: &str, notation: Notation) -> Option<String> {
    let end = |notation: Notation| {
        notation.read(puzzle.start(), written).ok().map(|moves| end_of(puzzle.start(), &moves))
    };
    if let Some(other) =
        Notation::ALL.iter().find(|&&other| end(other).as_ref() == Some(puzzle.goal()))
    {
        return Some(format!(
            "they are a solution as {}: give --notation {other}",
            other.meaning()
        ));
    }
    if let Some(goal) = end(notation).as_ref().and_then(NamedGoal::of) {
        return Some(format!("they reach another goal: give --goal {goal}"));
    }
    (!puzzle.is_solvable()).then(|| "this board cannot reach this goal at all".to_owned())
}
