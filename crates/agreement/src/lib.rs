//! Checks that the stored results of a run agree, for npuz.

use npuz_core::Distance;

/// What the check of a run found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Instances that at least two solvers finished, with no failure.
    pub agreed: usize,
    /// Instances that one solver finished, matching the corpus's known distance.
    pub matched_known: usize,
    /// Instances that one solver finished, with nothing to compare its length with.
    pub unconfirmed: usize,
    /// Instances that no solver finished.
    pub unfinished: usize,
    /// Everything that is wrong.
    pub failures: Vec<Failure>,
    /// Each instance's distance, in corpus order: known beforehand, or found by an optimal solver.
    pub distances: Vec<Option<Distance>>,
}

/// One thing that is wrong with a run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// The instance's id.
    pub instance: String,
    /// What is wrong, naming the solvers.
    pub message: String,
    /// The `npuz solve` command that shows it again.
    pub reproduce: String,
}

impl Verdict {
    /// Whether nothing is wrong.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        format!("{} instances agreed, {} failures", self.agreed, self.failures.len())
    }
}
