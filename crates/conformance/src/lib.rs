//! Checks that a solver does what it declares, against distances found by exhaustive search.
//!
//! [`check`] gives a solver boards at every distance, on lines, rectangles and squares of each size
//! of [`State`](npuz_core::State), towards several goals, and unsolvable ones too. It then tries each
//! limit. It cannot see memory that a search takes without asking its budget.

mod cases;
mod trial;

use std::fmt;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use npuz_core::{Puzzle, Shape, Solver};

use trial::{Event, Trial};

/// What a solver that passed was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The puzzles that it answered rightly, and the same way twice.
    pub answered: usize,
    /// The puzzles that were left out because it had given up on an easier one.
    pub too_hard: usize,
    /// The puzzles whose shape or goal it does not support.
    pub unsupported: usize,
}

/// The rule that a solver broke.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// It must not panic or fail, and must answer something.
    Works,
    /// Its moves must turn the start into the goal.
    Path,
    /// Its lengths must keep its [`Guarantee`](npuz_core::Guarantee).
    Length,
    /// It must call unsolvable only what is.
    Solvability,
    /// It must count its nodes, and give the same counts and moves each time.
    Counts,
    /// It must stop at each limit, and say which it was.
    Limits,
}

/// The first thing that a solver got wrong.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The rule that it broke.
    pub rule: Rule,
    /// The puzzle that shows it, where one does.
    pub puzzle: Option<Puzzle>,
    message: String,
}

impl Fault {
    fn new(rule: Rule, puzzle: &Puzzle, message: impl Into<String>) -> Self {
        Self { rule, puzzle: Some(puzzle.clone()), message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(puzzle) = &self.puzzle {
            let (shape, start, goal) = (puzzle.shape(), puzzle.start(), puzzle.goal());
            write!(f, "on the {shape} board '{start}' with the goal '{goal}', ")?;
        }
        f.write_str(&self.message)
    }
}

// A test that unwraps a fault should read the sentence, not a list of tiles.
impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.rule)
    }
}

impl std::error::Error for Fault {}

/// How hard a check tries.
#[derive(Clone, Copy, Debug)]
pub struct Kit {
    boards_per_distance: u64,
    nodes: u64,
    patience: Duration,
    shape: Option<Shape>,
}

impl Default for Kit {
    fn default() -> Self {
        Self {
            boards_per_distance: 3,
            nodes: 200_000,
            patience: Duration::from_secs(30),
            shape: None,
        }
    }
}

impl Kit {
    /// Tries boards of this shape alone, towards each named goal.
    #[must_use]
    pub fn with_shape(self, shape: Shape) -> Self {
        Self { shape: Some(shape), ..self }
    }

    /// Tries this many boards at each distance from each goal, or all where there are fewer.
    /// The default is 3.
    #[must_use]
    pub fn with_boards_per_distance(self, boards_per_distance: u64) -> Self {
        Self { boards_per_distance, ..self }
    }

    /// Allows each run this many expansions, after which the harder boards of its goal are left
    /// out. The default is 200,000.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }

    /// Takes a run that lasts this long for one that will never end. Each is told to stop after a
    /// tenth of it. The default is 30 seconds.
    #[must_use]
    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Checks `solver`, on a thread of its own, which is left behind if the solver never returns.
    pub fn check(self, solver: Box<dyn Solver>) -> Result<Summary, Fault> {
        // As much as a main thread has, since searches recurse.
        const STACK_BYTES: usize = 8 << 20;
        let broken = |message: String| Fault { rule: Rule::Works, puzzle: None, message };
        let (events, inbox) = mpsc::channel();
        let trial = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || Trial::new(self, &*solver, events).run())
            .map_err(|error| broken(format!("no thread could be started for it: {error}")))?;
        let mut running = None;
        loop {
            match (inbox.recv_timeout(self.patience), &running) {
                (Ok(Event::Began(puzzle)), _) => running = Some(puzzle),
                (Ok(Event::Ended), _) => running = None,
                // Tables may take any time to build.
                (Err(RecvTimeoutError::Timeout), None) => {}
                (Err(RecvTimeoutError::Timeout), Some(puzzle)) => {
                    let message =
                        "it ran on long past its limit; call `meter.expand()?` for each node";
                    return Err(Fault::new(Rule::Limits, puzzle, message));
                }
                (Err(RecvTimeoutError::Disconnected), _) => break,
            }
        }
        trial
            .join()
            .unwrap_or_else(|_| Err(Fault { puzzle: running, ..broken("it panicked".into()) }))
    }
}

/// Checks `solver` with the default [`Kit`].
pub fn check(solver: Box<dyn Solver>) -> Result<Summary, Fault> {
    Kit::default().check(solver)
}
