//! What a slow set-up tells whoever waits for it.

/// News from the building or loading of a heuristic's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice<'a> {
    /// A task has come this far. It is over when `done` reaches `total`.
    Progress {
        /// What is being done, as in `building pdb-7-8`.
        task: &'a str,
        /// The work so far, in any unit.
        done: u64,
        /// All the work, in the same unit.
        total: u64,
    },
    /// Something is amiss, but the work goes on.
    Warning(&'a str),
}

/// Hears [`Notice`]s, from any thread.
pub type Listener = dyn Fn(Notice) + Send + Sync;
