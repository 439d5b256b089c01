//! What a heuristic may use while it is built.

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use npuz_core::domain::{Attachment, Problem};
use npuz_core::{Listener, Stop};
use npuz_domains::grid::GridProblem;

/// What a heuristic may use while it is built for a problem.
pub struct Setup<'a> {
    pub(crate) listener: &'a Listener,
    pub(crate) problem: &'a dyn Problem,
    pub(crate) kept: &'a KeptTables,
}

/// The tables of one heuristic, for the last shape that it was built for. Those of two shapes may not
/// fit in memory together. The second place is for a map's trees, which are a graph of their own.
#[derive(Default)]
pub struct KeptTables([Mutex<Option<(ShapeKey, AnyTables)>>; 2]);

type AnyTables = Arc<dyn Any + Send + Sync>;

/// A domain, a shape and its file.
type ShapeKey = (String, String, Option<Arc<Attachment>>);

impl Setup<'_> {
    /// Whom to tell of the progress of a long build, and of warnings.
    pub fn listener(&self) -> &Listener {
        self.listener
    }

    /// Tables that depend on the shape or map, and not on the goal. `build` is called for a solver's
    /// first problem, and again only when the shape changes. A heuristic has one such value, so put
    /// all its tables in it. A map with problems among its trees gets a second value for those.
    pub fn tables<T: Any + Send + Sync>(
        &self,
        build: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<Arc<T>, Stop> {
        let key =
            (self.problem.domain().to_owned(), self.problem.shape(), self.problem.attachment());
        let is_in_forest = self.problem.downcast().is_some_and(GridProblem::is_in_forest);
        let kept = || {
            self.kept.0[usize::from(is_in_forest)].lock().unwrap_or_else(PoisonError::into_inner)
        };
        let last = kept().take().filter(|(shape, _)| *shape == key);
        let tables = match last.and_then(|(_, tables)| tables.downcast().ok()) {
            Some(tables) => tables,
            None => Arc::new(build()?),
        };
        *kept() = Some((key, tables.clone()));
        Ok(tables)
    }
}
