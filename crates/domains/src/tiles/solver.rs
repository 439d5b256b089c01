//! A solver of unit-cost puzzles as a solver of the lab.

use npuz_core::domain::{self, Problem, Solution};
use npuz_core::{Guarantee, Meter, Prepared, Puzzle, Solver, Stop};

use super::costs::Costs;
use super::problem::TileProblem;

/// A [`Solver`] of puzzles in the lab. Such searches take each move to cost 1, so it is unsupported
/// in every other domain.
pub struct UnitTileSolver(pub Box<dyn Solver>);

fn puzzle(problem: &dyn Problem) -> Result<&Puzzle, Stop> {
    match problem.downcast() {
        Some(TileProblem { puzzle, costs: Costs::Unit }) => Ok(puzzle),
        _ => Err(Stop::Unsupported(format!(
            "it serves tiles with unit costs, and not {}",
            problem.domain()
        ))),
    }
}

impl domain::Solver for UnitTileSolver {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn is_external(&self) -> bool {
        self.0.is_external()
    }

    fn trusts_quick_test(&self) -> bool {
        self.0.trusts_parity()
    }

    fn prepare(&self, problem: &dyn Problem) -> Result<Box<dyn domain::Prepared + '_>, Stop> {
        Ok(Box::new(Ready(self.0.prepare(puzzle(problem)?.goal())?)))
    }
}

struct Ready<'a>(Box<dyn Prepared + 'a>);

impl domain::Prepared for Ready<'_> {
    fn solve(&self, problem: &dyn Problem, meter: &mut Meter) -> Result<Option<Solution>, Stop> {
        Ok(self.0.solve(puzzle(problem)?, meter)?.moves().map(Solution::from))
    }
}
