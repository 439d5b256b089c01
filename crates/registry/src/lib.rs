//! Turns specs into domains and solvers for npuz.
//!
//! A [`Registry`] holds domains, searches and heuristics with their types put away (`entries.rs`),
//! and one compiled function for each search and heuristic that go together (`tiles.rs` and
//! `graphs.rs`). So a spec costs one indirect call per problem, and none per node.
//!
//! `adding.rs` fills it, and `built_in.rs` is the one place that names the parts of npuz. A spec is
//! split by `spec.rs`, looked up by `lookup.rs`, and made a solver by `resolve.rs`.

mod adding;
mod built_in;
mod entries;
mod erased;
mod estimator;
mod families;
mod graphs;
mod listing;
mod lookup;
mod maximum;
mod puzzles;
mod resolve;
mod solver;
mod spec;
mod tile_heuristic;
mod tiles;

use std::collections::HashMap;
use std::sync::Arc;

use npuz_core::{Listener, Notice};

pub use estimator::Estimator;
pub use listing::{AlgorithmInfo, HeuristicInfo};
pub use npuz_ida_star::fastest_kernel;
pub use puzzles::{Outcome, SolveError};
pub use tile_heuristic::AnyHeuristic;

use entries::{AlgorithmEntry, Combination, Compiled, DomainEntry, HeuristicEntry};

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
    compiled: HashMap<Combination, Compiled>,
    listener: Arc<Listener>,
}

impl Registry {
    /// The built-in domains, algorithms and heuristics.
    pub fn new() -> Self {
        let empty = Self {
            domains: Vec::new(),
            algorithms: Vec::new(),
            heuristics: Vec::new(),
            compiled: HashMap::new(),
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
