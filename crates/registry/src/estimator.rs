//! Asking a heuristic of any domain for its values.

use npuz_core::domain::Problem;
use npuz_core::{Properties, Stop};

use crate::entries::Built;

/// A heuristic of a [`Registry`](crate::Registry), built for one problem. It must be asked only about
/// problems with the domain, shape and goal of that one.
pub struct Estimator {
    pub(crate) name: String,
    pub(crate) properties: Properties,
    pub(crate) built: Box<dyn Built>,
}

impl Estimator {
    /// Its spec, with its options.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it promises.
    pub fn properties(&self) -> Properties {
        self.properties
    }

    /// Its value at the start of `problem`, computed afresh.
    pub fn value(&self, problem: &dyn Problem) -> Result<f64, Stop> {
        Ok(self.values_along(problem, &[])?[0])
    }

    /// That value, and then the value as a search updates it after each of `moves`, up to the first
    /// that cannot be made.
    pub fn values_along(&self, problem: &dyn Problem, moves: &[&str]) -> Result<Vec<f64>, Stop> {
        self.built.values_along(problem, moves)
    }

    /// Each move from the start of `problem`, with the value that a search updates it to.
    pub fn child_values(&self, problem: &dyn Problem) -> Result<Vec<(String, f64)>, Stop> {
        self.built.child_values(problem)
    }
}
