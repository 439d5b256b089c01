//! A solver as the commands see it: a puzzle in, an answer out, whatever is inside.

use crate::{Answer, Board, Guarantee, Meter, Puzzle, Stop};

/// An algorithm with its heuristic and options, or an outside program.
pub trait Solver: Send + Sync {
    /// The spec as results spell it, such as `astar:manhattan`.
    fn name(&self) -> &str;

    /// What it promises about lengths.
    fn guarantee(&self) -> Guarantee;

    /// Whether it is another program, whose times include start-up and whose counts are its own.
    fn is_external(&self) -> bool {
        false
    }

    /// Whether it answers an unsolvable puzzle without a search, so that [`Parity`] can stand in.
    fn trusts_parity(&self) -> bool {
        false
    }

    /// Builds or loads whatever it needs to solve puzzles with this goal. This is the set-up time.
    /// It may use every core, so call it outside any parallel loop.
    fn prepare(&self, goal: &Board) -> Result<Box<dyn Prepared + '_>, Stop>;
}

/// A [`Solver`] that is ready for one goal.
pub trait Prepared: Send + Sync {
    /// Solves a puzzle with that goal, within the limits of `meter`.
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop>;
}

/// Answers unsolvable puzzles for a solver that [trusts parity](Solver::trusts_parity), which
/// spares building its tables.
#[derive(Clone, Copy, Debug)]
pub struct Parity;

impl Prepared for Parity {
    fn solve(&self, puzzle: &Puzzle, _: &mut Meter) -> Result<Answer, Stop> {
        if puzzle.is_solvable() {
            return Err(Stop::Unsupported("parity alone finds no moves".to_owned()));
        }
        Ok(Answer::Unsolvable)
    }
}
