//! Compare search algorithms on sliding-tile puzzles.
//!
//! # Solving a board
//!
//! ```
//! use npuz::{Board, Limits, NamedGoal, Puzzle, Registry};
//! let start = Board::new("3x3".parse()?, [8, 6, 7, 2, 5, 4, 3, 0, 1])?;
//! let puzzle = Puzzle::new(start.clone(), NamedGoal::BlankLast.board(start.shape()))?;
//! let outcome = Registry::new().solve("astar:manhattan", &puzzle, Limits::NONE)?;
//! assert_eq!(outcome.answer.moves().map(|moves| moves.len()), Some(31));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! For many boards with one goal, get a [`Solver`] from [`Registry::solver`] and
//! [prepare](Solver::prepare) it once.
//!
//! # Adding a search or a heuristic
//!
//! | To add | Implement | Register with |
//! |---|---|---|
//! | A search with a heuristic | [`Algorithm`] and [`Informed`] | [`Registry::with_informed`] |
//! | A search without one | [`Algorithm`] and [`Blind`] | [`Registry::with_blind`] |
//! | A heuristic | [`Heuristic`] | [`Registry::with_heuristic`] |
//!
//! A program that hands its registry to [`main`] has every command of npuz, and its own parts can be
//! named in specs like the built-in ones. [`store`] has the open and closed lists of the built-in
//! searches, and [`conformance`] checks a newcomer against exact distances. The `examples` folder
//! holds a search and a heuristic.

mod cli;

pub use cli::main;

// Boards and their solutions.
pub use npuz_core::{
    Board, BoardError, Cell, Cost, Move, Moves, MovesError, NamedGoal, Puzzle, Shape, ShapeError,
    ShapeMismatch, Tile,
};

// Running a solver.
pub use npuz_core::{
    Answer, Counts, Guarantee, Layer, Limits, Measurement, Meter, Prepared, Solver, SpecError,
    Stop, Watch,
};
pub use npuz_registry::{
    AlgorithmInfo, AnyHeuristic, HeuristicInfo, Outcome, Registry, SolveError,
};

// Writing a search.
pub use npuz_core::{
    About, Algorithm, Blind, Budget, Claim, Direction, Expansion, Informed, Node, OptionDoc,
    Options, Problem, Pulse, Slide, State, Step, Tagged,
};

// Writing a heuristic.
pub use npuz_core::{Child, Estimate, Heuristic, Listener, Notice, Properties, TileCosts};

pub mod conformance {
    //! Checks that a solver does what it declares, against distances found by exhaustive search.
    //!
    //! ```
    //! let solver = npuz::Registry::new().solver("astar:weight=2")?;
    //! let summary = npuz::conformance::Kit::default().with_nodes(500).check(solver)?;
    //! assert!(summary.answered > 0);
    //! # Ok::<(), Box<dyn std::error::Error>>(())
    //! ```

    pub use npuz_conformance::{Fault, Kit, Rule, Summary, check};
}

pub mod store {
    //! The open and closed lists of the built-in searches. They charge their memory to the run's
    //! [`Budget`](crate::Budget), so a search that uses them obeys its memory limit.

    pub use npuz_store::{Buckets, Buffer, End, Priority, Table};
}
