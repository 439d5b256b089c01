//! Searches compiled for unit-cost tiles, each on the smallest state that holds the board.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use npuz_core::domain::{self, Solution};
use npuz_core::{
    Algorithm, Answer, Blind, Board, Heuristic, Informed, Meter, Problem, Puzzle, Shape, State,
    Stop, graph,
};
use npuz_domains::tiles::TileProblem;

use crate::entries::{AnyAlgorithm, Compiled, Solved, known, typed};
use crate::erased::Erased;
use crate::families::with_state;
use crate::graphs::{InformedSearch, Task};
use crate::tile_heuristic::TileHeuristic;

/// The trait by which an informed search is given tiles.
pub trait Route: 'static {
    type Algorithm: Algorithm;

    const BIDIRECTIONAL: bool;

    fn search<S: State, H: Heuristic>(
        algorithm: &Self::Algorithm,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Solved;

    /// As [`Informed::set_up_for`].
    fn set_up_for<H: Heuristic>(
        _: &Self::Algorithm,
        _: &Board,
        _: &H,
    ) -> Result<Option<Self::Algorithm>, Stop> {
        Ok(None)
    }
}

/// `A` as an [`Informed`] search of tiles, which is where tuned paths are.
pub struct AsTiles<A>(PhantomData<A>);

impl<A: Informed> Route for AsTiles<A> {
    type Algorithm = A;

    const BIDIRECTIONAL: bool = A::BIDIRECTIONAL;

    fn search<S: State, H: Heuristic>(
        algorithm: &A,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Solved {
        meter.note_h_start(heuristic.start(&problem.start().state).value);
        algorithm.search(problem, heuristic, meter).map(solution)
    }

    fn set_up_for<H: Heuristic>(
        algorithm: &A,
        goal: &Board,
        heuristic: &H,
    ) -> Result<Option<A>, Stop> {
        algorithm.set_up_for(goal, heuristic)
    }
}

/// `A` as a search of any graph.
pub struct AsGraph<A>(PhantomData<A>);

impl<A: graph::Informed> Route for AsGraph<A> {
    type Algorithm = A;

    const BIDIRECTIONAL: bool = A::BIDIRECTIONAL;

    fn search<S: State, H: Heuristic>(
        algorithm: &A,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Solved {
        InformedSearch(algorithm, meter).run(problem, heuristic)
    }
}

/// The search `R` with `H`, on boards of up to `CELLS` cells.
pub fn informed<R: Route, H: Heuristic, const CELLS: usize>() -> Compiled {
    fn own<H: Heuristic>(heuristic: &dyn Any) -> &H {
        known(&*known::<TileHeuristic>(heuristic).0)
    }
    Compiled {
        search: |algorithm, heuristic, problem, meter| {
            search::<R, H, CELLS>(algorithm, own(heuristic), problem, meter)
        },
        set_up: |algorithm, heuristic, problem| set_up::<R, H>(algorithm, own(heuristic), problem),
    }
}

/// Evaluates `$body` with the [`TileHeuristic`] in `$heuristic` as the [`Erased`] of its properties.
macro_rules! with_erased {
    ($heuristic:ident => $body:expr) => {{
        let inner = Arc::clone(&known::<TileHeuristic>($heuristic).0);
        let properties = inner.properties();
        if properties.consistent {
            let $heuristic = &Erased::<true, true>(inner);
            $body
        } else if properties.admissible {
            let $heuristic = &Erased::<true, false>(inner);
            $body
        } else {
            let $heuristic = &Erased::<false, false>(inner);
            $body
        }
    }};
}

/// The search `A` with any heuristic, through a pointer.
pub fn informed_by_any<A: Informed>() -> Compiled {
    const ANY: usize = Shape::MAX_CELLS;
    Compiled {
        search: |algorithm, heuristic, problem, meter| with_erased!(heuristic => search::<AsTiles<A>, _, ANY>(algorithm, heuristic, problem, meter)),
        set_up: |algorithm, heuristic, problem| with_erased!(heuristic => set_up::<AsTiles<A>, _>(algorithm, heuristic, problem)),
    }
}

/// The same, compiled a third as often, for a search that runs alike whatever its heuristic promises.
pub fn informed_by_unknown<A: Informed>() -> Compiled {
    fn erased(heuristic: &dyn Any) -> Erased<false, false> {
        Erased(Arc::clone(&known::<TileHeuristic>(heuristic).0))
    }
    Compiled {
        search: |algorithm, heuristic, problem, meter| {
            search::<AsTiles<A>, _, { Shape::MAX_CELLS }>(
                algorithm,
                &erased(heuristic),
                problem,
                meter,
            )
        },
        set_up: |algorithm, heuristic, problem| {
            set_up::<AsTiles<A>, _>(algorithm, &erased(heuristic), problem)
        },
    }
}

/// The same for a search of any graph.
pub fn graph_informed_by_any<A: graph::Informed>() -> Compiled {
    Compiled::new(|algorithm, heuristic, problem, meter| {
        let (search, puzzle) = (InformedSearch(known::<A>(algorithm), meter), puzzle(problem)?);
        let heuristic = known::<TileHeuristic>(heuristic);
        with_state!(puzzle.shape(), S => search.run(&Problem::<S>::new(puzzle), heuristic))
    })
}

/// The search `A`.
pub fn blind<A: Blind>() -> Compiled {
    Compiled::new(|algorithm, _, problem, meter| {
        let (algorithm, puzzle) = (known::<A>(algorithm), puzzle(problem)?);
        with_state!(puzzle.shape(), S => algorithm.search(&Problem::<S>::new(puzzle), meter))
            .map(solution)
    })
}

/// The same for a search of any graph.
pub fn graph_blind<A: graph::Blind>() -> Compiled {
    Compiled::new(|algorithm, _, problem, meter| {
        let (algorithm, puzzle) = (known::<A>(algorithm), puzzle(problem)?);
        with_state!(puzzle.shape(), S => algorithm.search(&Problem::<S>::new(puzzle), meter))
            .map(|moves| solution(moves.into()))
    })
}

fn search<R: Route, H: Heuristic, const CELLS: usize>(
    algorithm: &dyn Any,
    heuristic: &H,
    problem: &dyn domain::Problem,
    meter: &mut Meter,
) -> Solved {
    let puzzle = puzzle(problem)?;
    if puzzle.shape().area() > CELLS {
        return Err(Stop::Unsupported(format!("this heuristic serves up to {CELLS} cells")));
    }
    with_state!(puzzle.shape(), CELLS, S => {
        R::search(known(algorithm), &Problem::<S>::new(puzzle), heuristic, meter)
    })
}

fn set_up<R: Route, H: Heuristic>(
    algorithm: &dyn Any,
    heuristic: &H,
    problem: &dyn domain::Problem,
) -> Result<Option<AnyAlgorithm>, Stop> {
    let copy = R::set_up_for(known(algorithm), puzzle(problem)?.goal(), heuristic)?;
    Ok(copy.map(|copy| Box::new(copy) as AnyAlgorithm))
}

fn puzzle(problem: &dyn domain::Problem) -> Result<&Puzzle, Stop> {
    Ok(&typed::<TileProblem>(problem)?.puzzle)
}

fn solution(answer: Answer) -> Option<Solution> {
    answer.moves().map(Solution::from)
}
