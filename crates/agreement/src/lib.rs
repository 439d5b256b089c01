//! Checks that the stored results of a run agree, for npuz.
//!
//! The check reads rows and nothing else. Each domain's referee replays paths, adds up their costs
//! and decides solvability, so that a fault in the moves that the searches share cannot hide itself.

mod instance;
mod reproduce;
mod verdict;

use std::collections::HashMap;

use npuz_core::domain::Instance;
use npuz_record::{Manifest, Results, Row, SolverRecord};

pub use verdict::{Failure, Verdict};

use instance::Case;

/// Checks every instance of `run`, or of its shard.
///
/// Each path must lead to the goal, each length must keep its solver's guarantee against the known
/// distance and the shortest path found, and each planned run must have its row. A run that a limit
/// stopped is no failure. A solver that the manifest does not list is held to optimal lengths.
pub fn check(run: &Results) -> Verdict {
    let mut rows_by_id: HashMap<&str, Vec<&Row>> = HashMap::with_capacity(run.instances.len());
    for row in &run.rows {
        rows_by_id.entry(&row.instance).or_default().push(row);
    }
    let mut verdict = Verdict::default();
    let mut missing = Vec::new();
    for (position, instance) in run.instances.iter().enumerate() {
        let rows = rows_by_id.remove(instance.id.as_str()).unwrap_or_default();
        if run.manifest.holds(position) {
            missing.extend(Case::new(&run.manifest, position, instance, rows).judge(&mut verdict));
        } else {
            verdict.distances.push(instance.distance);
        }
    }
    // Missing runs come last, so that thousands of them do not bury one wrong answer.
    verdict.failures.append(&mut missing);
    verdict
}

/// Checks the rows of one instance that are not stored, as [`check`] would.
pub fn check_instance(instance: &Instance, solvers: &[SolverRecord], rows: &[Row]) -> Verdict {
    let manifest = Manifest { solvers: solvers.to_vec(), ..Manifest::default() };
    let mut verdict = Verdict::default();
    Case::new(&manifest, 0, instance, rows.iter().collect()).judge(&mut verdict);
    verdict
}

#[cfg(test)]
mod tests;
