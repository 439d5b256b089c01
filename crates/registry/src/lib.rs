//! Turns specs into domains and solvers for npuz.
//!
//! A [`Registry`] holds domains, searches and heuristics with their types hidden (`entries.rs`), and
//! the compiled copies of the searches (`routes.rs`). `adding.rs` fills it, `built_in.rs` names the
//! parts of npuz, and `compiled.rs` decides which copies there are.
//!
//! The words of a spec are looked up by `lookup.rs`, and made a solver by `resolve.rs`. That solver
//! (`solver.rs`) builds its heuristic for a goal (`built.rs`), and picks the fastest copy that takes it.
//!
//! Parts that are made at run time, as in Python, are added by `function.rs` and `dynamic.rs`.

mod adding;
mod boxed;
mod built;
mod built_in;
mod choice;
mod compiled;
mod dynamic;
mod entries;
mod erased;
mod estimator;
mod fingerprint;
mod function;
mod lender;
mod listing;
mod lookup;
mod maximum;
mod move_check;
mod puzzles;
mod resolve;
mod routes;
mod setup;
mod solver;
mod tour;

use std::sync::Arc;

use npuz_core::{Listener, Notice};

pub use dynamic::SolverInfo;
pub use estimator::{ChildValue, Estimator};
pub use function::{Batch, BatchHeuristic};
pub use listing::{AlgorithmInfo, HeuristicInfo};
pub use puzzles::{Outcome, SolveError};
pub use setup::Setup;
pub use tour::NumberedPath;

use dynamic::SolverEntry;
use entries::{AlgorithmEntry, DomainEntry, HeuristicEntry};
use routes::Route;

/// The domains, algorithms and heuristics that specs can name.
///
/// A part that is added under a name already in use replaces the earlier one, so a program keeps
/// working when a later npuz has a built-in of the same name. A heuristic replaces only one of its
/// own domain.
///
/// # Panics
/// Adding an algorithm or a heuristic panics if its name is empty or holds a space, `:` or `=`.
pub struct Registry {
    domains: Vec<DomainEntry>,
    algorithms: Vec<AlgorithmEntry>,
    heuristics: Vec<HeuristicEntry>,
    solvers: Vec<SolverEntry>,
    routes: Vec<Route>,
    listener: Arc<Listener>,
}

impl Registry {
    /// The built-in domains, algorithms and heuristics.
    pub fn new() -> Self {
        let empty = Self {
            domains: Vec::new(),
            algorithms: Vec::new(),
            heuristics: Vec::new(),
            solvers: Vec::new(),
            routes: Vec::new(),
            listener: Arc::new(|_: Notice| ()),
        };
        empty.with_built_ins()
    }

    /// Tells `listener` of the progress and the warnings of heuristics that build tables. Without
    /// one they work in silence.
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}
