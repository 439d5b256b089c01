//! What the check found.

use npuz_core::domain::Distance;

/// What the check of a run found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Instances that at least two solvers finished, with no failure and a distance to hold them to.
    pub agreed: usize,
    /// Instances that one solver finished, matching the corpus's known distance.
    pub matched_known: usize,
    /// Instances that were finished, but with nothing to compare a length with.
    pub unconfirmed: usize,
    /// Instances that no solver finished.
    pub unfinished: usize,
    /// Instances with a wrong answer or a crash.
    pub failed: usize,
    /// Planned runs that have no row.
    pub missing_runs: u64,
    /// Everything that is wrong, in corpus order, with missing runs after all the rest.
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
        let tallies = [
            (self.failed, "with a wrong answer or a crash"),
            (self.agreed, "agreed"),
            (self.matched_known, "finished by one solver and true to the known distance"),
            (self.unconfirmed, "answered with no second opinion"),
            (self.unfinished, "finished by no solver"),
        ];
        let total: usize = tallies.iter().map(|&(count, _)| count).sum();
        let told = tallies.iter().filter(|&&(count, _)| count > 0);
        let told: Vec<String> = told.map(|(count, what)| format!("{count} {what}")).collect();
        let outcome = if self.passed() { "Passed" } else { "FAILED" };
        let missing = match self.missing_runs {
            0 => String::new(),
            1 => "1 run is missing; ".to_owned(),
            runs => format!("{runs} runs are missing; "),
        };
        match total {
            0 => format!("{outcome}: {missing}no instances."),
            1 => format!("{outcome}: {missing}of 1 instance, {}.", told.join(", ")),
            _ => format!("{outcome}: {missing}of {total} instances, {}.", told.join(", ")),
        }
    }
}
