//! A solution of any domain, as people and their programs write it.

mod ending;

use npuz_core::domain::{self, Problem};
use npuz_core::{Moves, Puzzle};
use npuz_domains::tiles::TileProblem;

pub use self::ending::Ending;
use crate::{Notation, NotationError};

/// Stands in a path for a move that cannot be made, and so has no name in its domain.
const IMPOSSIBLE: &str = "?";

/// A written solution as it was read. It need not solve its problem.
///
/// ```
/// use npuz_core::domain::{Domain, Fields};
/// use npuz_corpus::WrittenSolution;
///
/// let stack = npuz_domains::pancake::Pancake.problem(Fields::new(None, "2 3 1", None))?;
/// assert_eq!(WrittenSolution::read(&*stack, "2\n[2, 3]", None)?.moves, "2 3");
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenSolution {
    /// The moves as the domain writes them. They replay if and only if the text is a solution.
    pub moves: String,
    /// The notation that moves of tiles were read in.
    pub notation: Option<Notation>,
    /// Which move of tiles cannot be made, in the terms of that notation.
    pub impossible: Option<String>,
    text: String,
}

impl WrittenSolution {
    /// Reads `text`, or says why it holds no moves. Moves of tiles are in `notation`, or else in the
    /// one that they look like; other domains have only one.
    pub fn read(
        problem: &dyn Problem,
        text: &str,
        notation: Option<Notation>,
    ) -> Result<Self, String> {
        let text = text.to_owned();
        let Some(start) = puzzle(problem).map(Puzzle::start) else {
            return Ok(Self { moves: words(problem, &text), notation, impossible: None, text });
        };
        // Plain letters are kept whole, even past a move that cannot be made.
        let letters = text.trim().parse::<Moves>().ok();
        let letters = letters.filter(|_| notation.unwrap_or_default() == Notation::Blank);
        let (notation, read) = match (notation, &letters) {
            (_, Some(moves)) if start.after_all(moves).is_some() => {
                (Some(Notation::Blank), Ok(moves.clone()))
            }
            (Some(notation), _) => (Some(notation), notation.read(start, &text)),
            (None, _) => Notation::read_any(start, &text),
        };
        let (moves, impossible) = match &read {
            Ok(moves) => (moves.to_string(), None),
            Err(error @ NotationError::Impossible { before, .. }) => {
                let moves = letters.map_or(format!("{before}{IMPOSSIBLE}"), |all| all.to_string());
                (moves, Some(error.to_string()))
            }
            Err(error) => return Err(error.to_string()),
        };
        Ok(Self { moves, notation, impossible, text })
    }

    /// Whether it leads from the start of `problem` to its goal.
    pub fn solves(&self, problem: &dyn Problem) -> bool {
        domain::replay(problem, &self.moves).is_ok()
    }

    /// If it is no solution: what would make it one, or why nothing can. `setting` is
    /// what the user writes before the name of a notation.
    pub fn hint(&self, problem: &dyn Problem, setting: &str) -> Option<String> {
        match puzzle(problem) {
            Some(puzzle) => self.notation.unwrap_or_default().hint(puzzle, &self.text, setting),
            None => problem.is_known_unsolvable().then(|| "no path reaches this goal".to_owned()),
        }
    }
}

fn puzzle(problem: &dyn Problem) -> Option<&Puzzle> {
    problem.downcast().map(|TileProblem { puzzle, .. }| puzzle)
}

/// The moves of a domain other than tiles. Its own words may look like anything, so captions, a
/// length before the moves and small letters are allowed for only if that gives a solution.
fn words(problem: &dyn Problem, text: &str) -> String {
    let as_written = domain::tidy_moves(problem, text);
    let bare = text.lines().map(without_caption).collect::<Vec<_>>().join("\n");
    let bare = domain::tidy_moves(problem, &bare);
    let counts = |(length, rest): &(&str, &str)| length.parse() == Ok(rest.split(' ').count());
    let after_length = bare.split_once(' ').filter(counts).map_or(&*bare, |(_, rest)| rest);
    let readings = [&*as_written, &bare, after_length, &after_length.to_uppercase()];
    let solution = readings.into_iter().find(|moves| domain::replay(problem, moves).is_ok());
    solution.unwrap_or(&as_written).to_owned()
}

/// `line` without a caption or a prompt, such as `Step 3:`.
pub(crate) fn without_caption(line: &str) -> &str {
    line.rsplit(':').next().unwrap_or(line)
}
