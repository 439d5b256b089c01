//! Solving one puzzle in one call.

use npuz_core::{Answer, Limits, Measurement, Meter, Parity, Puzzle, SpecError, Stop};

use crate::Registry;

/// What a finished search found, and what that took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The moves, or that there are none.
    pub answer: Answer,
    /// Its nodes, time and memory.
    pub measurement: Measurement,
}

/// Why [`Registry::solve`] has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The spec names no solver.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// The search or its set-up did not finish.
    #[error(transparent)]
    Stopped(#[from] Stop),
}

impl Registry {
    /// Solves `puzzle` with the solver that `spec` names. Its heuristic is built or loaded for this
    /// call alone.
    pub fn solve(
        &self,
        spec: &str,
        puzzle: &Puzzle,
        limits: Limits,
    ) -> Result<Outcome, SolveError> {
        let solver = self.solver(spec)?;
        let prepared = if solver.trusts_parity() && !puzzle.is_solvable() {
            Box::new(Parity)
        } else {
            solver.prepare(puzzle.goal())?
        };
        let mut meter = Meter::new(limits);
        let answer = prepared.solve(puzzle, &mut meter)?;
        Ok(Outcome { answer, measurement: meter.finish() })
    }
}
