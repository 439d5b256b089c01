//! Solvers and heuristics for programs that deal only in unit-cost [`Puzzle`]s.

use std::any::Any;
use std::slice;
use std::sync::Arc;

use npuz_core::domain::{self, Solver as _};
use npuz_core::{
    Answer, Board, Guarantee, Limits, Measurement, Meter, Parity, Prepared, Puzzle, Solver,
    SpecError, Stop,
};
use npuz_domains::tiles::{Costs, TileProblem};

use crate::Registry;
use crate::entries::known;
use crate::solver::SpecSolver;
use crate::tile_heuristic::{AnyHeuristic, TileHeuristic};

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
    /// The solver of unit-cost tiles that `ALGORITHM[:HEURISTIC][:KEY=VALUE]…` names. No table is
    /// built yet.
    pub fn solver(&self, spec: &str) -> Result<Box<dyn Solver>, SpecError> {
        let tiles = self.domain_named(domain::DEFAULT)?;
        let solver = self.resolve(spec, tiles.default_heuristic, slice::from_ref(tiles))?;
        if let (_, Err(reason)) = &solver.plans[0] {
            return Err(SpecError::new(reason));
        }
        Ok(Box::new(PuzzleSolver(solver)))
    }

    /// The heuristic of unit-cost tiles that `HEURISTIC[:KEY=VALUE]…` names, built for `goal`.
    pub fn heuristic(&self, spec: &str, goal: &Board) -> Result<AnyHeuristic, SpecError> {
        let estimator = self.heuristic_for(spec, &at_goal(goal))?;
        let TileHeuristic(inner) = known(&*estimator.built as &dyn Any);
        Ok(AnyHeuristic { inner: Arc::clone(inner), name: estimator.name })
    }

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

fn at_goal(goal: &Board) -> TileProblem {
    let puzzle = Puzzle::new(goal.clone(), goal.clone()).expect("a board has its own shape");
    TileProblem { puzzle, costs: Costs::Unit }
}

struct PuzzleSolver(SpecSolver);

impl Solver for PuzzleSolver {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn trusts_parity(&self) -> bool {
        self.0.trusts_quick_test()
    }

    fn prepare(&self, goal: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        Ok(Box::new(ForPuzzles(self.0.prepare(&at_goal(goal))?)))
    }
}

struct ForPuzzles<'a>(Box<dyn domain::Prepared + 'a>);

impl Prepared for ForPuzzles<'_> {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        let problem = TileProblem { puzzle: puzzle.clone(), costs: Costs::Unit };
        Ok(self.0.solve(&problem, meter)?.map_or(Answer::Unsolvable, |solution| {
            Answer::Solved(solution.moves.parse().expect("they were written from moves"))
        }))
    }
}
