//! Turns a solver spec into a solver for npuz.

/// The algorithms and heuristics that specs can name.
#[derive(Default)]
pub struct Registry {}

impl Registry {
    /// The built-in algorithms and heuristics.
    pub fn new() -> Self {
        Self {}
    }
}
