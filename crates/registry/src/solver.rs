//! The solvers that specs stand for: parity first, then the search on the smallest state that fits.

use std::any::Any;
use std::sync::Arc;

use npuz_core::{
    Answer, Blind, Board, Guarantee, Heuristic, Informed, Listener, Meter, Prepared, Problem,
    Puzzle, Solver, Stop,
};

use crate::erased::{DynHeuristic, Erased, with_state};
use crate::parts::{Build, Configured};

/// An informed search, compiled for the types behind its first two arguments.
pub type Search = fn(&dyn Any, &Arc<dyn DynHeuristic>, &Puzzle, &mut Meter) -> Result<Answer, Stop>;

/// The [`Search`] of `A` with `H`, on boards of up to `CELLS` cells.
pub fn search<A: Informed, H: Heuristic, const CELLS: usize>(
    algorithm: &dyn Any,
    heuristic: &Arc<dyn DynHeuristic>,
    puzzle: &Puzzle,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    guided::<A, H, CELLS>(known(algorithm), known(&**heuristic), puzzle, meter)
}

/// The [`Search`] of `A` with any heuristic.
pub fn search_erased<A: Informed>(
    algorithm: &dyn Any,
    heuristic: &Arc<dyn DynHeuristic>,
    puzzle: &Puzzle,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    const ANY: usize = npuz_core::Shape::MAX_CELLS;
    let (algorithm, heuristic) = (known::<A>(algorithm), Arc::clone(heuristic));
    let properties = heuristic.properties();
    if properties.consistent {
        guided::<A, _, ANY>(algorithm, &Erased::<true, true>(heuristic), puzzle, meter)
    } else if properties.admissible {
        guided::<A, _, ANY>(algorithm, &Erased::<true, false>(heuristic), puzzle, meter)
    } else {
        guided::<A, _, ANY>(algorithm, &Erased::<false, false>(heuristic), puzzle, meter)
    }
}

fn known<T: Any>(part: &dyn Any) -> &T {
    part.downcast_ref().expect("a search is looked up by the types of its parts")
}

fn guided<A: Informed, H: Heuristic, const CELLS: usize>(
    algorithm: &A,
    heuristic: &H,
    puzzle: &Puzzle,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    if puzzle.shape().area() > CELLS {
        return Err(Stop::Unsupported(format!("this heuristic serves up to {CELLS} cells")));
    }
    with_state!(puzzle.shape(), CELLS, S => {
        let problem = Problem::<S>::new(puzzle);
        meter.note_h_start(heuristic.start(&problem.start().state).value);
        algorithm.search(&problem, heuristic, meter)
    })
}

/// A search without a heuristic. It has nothing to prepare.
pub struct BlindSolver {
    pub name: String,
    pub guarantee: Guarantee,
    exhausts: bool,
    search: Box<dyn Prepared>,
}

impl BlindSolver {
    pub fn new<A: Blind>(algorithm: A) -> Self {
        Self {
            name: A::ABOUT.name.to_owned(),
            guarantee: algorithm.guarantee(),
            exhausts: algorithm.exhausts(),
            search: Box::new(Unguided(algorithm)),
        }
    }
}

struct Unguided<A>(A);

impl<A: Blind> Prepared for Unguided<A> {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        with_state!(puzzle.shape(), S => self.0.search(&Problem::<S>::new(puzzle), meter))
    }
}

impl Solver for BlindSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn trusts_parity(&self) -> bool {
        !self.exhausts
    }

    fn prepare(&self, _: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        Ok(Box::new(self))
    }
}

impl Prepared for &BlindSolver {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        if !self.exhausts && !puzzle.is_solvable() {
            return Ok(Answer::Unsolvable);
        }
        self.search.solve(puzzle, meter)
    }
}

/// A search with a heuristic that is yet to be built.
pub struct InformedSolver {
    pub name: String,
    pub guarantee: Guarantee,
    pub bidirectional: bool,
    pub algorithm: Configured,
    pub build: Build,
    pub search: Search,
    pub listener: Arc<Listener>,
}

impl Solver for InformedSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn trusts_parity(&self) -> bool {
        true
    }

    fn prepare(&self, goal: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        let heuristic = (self.build)(goal, &*self.listener)?;
        if self.bidirectional {
            warm_reverse_tables(&*heuristic, goal)?;
        }
        Ok(Box::new(Aimed { solver: self, goal: goal.clone(), heuristic }))
    }
}

/// The start is not known yet, but the tables that a heuristic keeps for a target depend on no more
/// than the row and the column of its blank. One target for each builds them outside the timer.
fn warm_reverse_tables(heuristic: &dyn DynHeuristic, goal: &Board) -> Result<(), Stop> {
    let shape = goal.shape();
    let keeps_none = heuristic.costs().is_some();
    for line in 0..if keeps_none { 1 } else { shape.rows().max(shape.cols()) } {
        let blank = shape.cell(line.min(shape.rows() - 1), line.min(shape.cols() - 1));
        heuristic.aimed_at(&goal.swapped(goal.blank(), blank)).ok_or_else(|| {
            Stop::Unsupported(
                "the search needs its heuristic aimed at the start too, and this one cannot be"
                    .to_owned(),
            )
        })?;
    }
    Ok(())
}

/// An [`InformedSolver`] with its heuristic built for one goal.
struct Aimed<'a> {
    solver: &'a InformedSolver,
    goal: Board,
    heuristic: Arc<dyn DynHeuristic>,
}

impl Prepared for Aimed<'_> {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        if *puzzle.goal() != self.goal {
            return Err(Stop::Failed("the solver was prepared for another goal".to_owned()));
        }
        if !puzzle.is_solvable() {
            return Ok(Answer::Unsolvable);
        }
        (self.solver.search)(&*self.solver.algorithm, &self.heuristic, puzzle, meter)
    }
}
