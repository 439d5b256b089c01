//! The work of the first job: the solvers' set-up, which leaves their tables where the shards find them.
//!
//! Only a solver knows whether it keeps anything on disk, so every one gets its turn.

use std::collections::BTreeSet;

use npuz_core::Stop;
use npuz_harness::{Experiment, ListedSolver};
use npuz_record::corpus_hash;

use crate::Error;

/// Prepares each solver for each goal that it will meet, and tells `ready` the name of both.
pub fn set_up(experiment: &Experiment, mut ready: impl FnMut(&str, &str)) -> Result<(), Error> {
    let mut failure = None;
    for ListedSolver { solver, .. } in own_solvers(experiment) {
        let takes_part = |solvers: &[String]| solvers.iter().any(|name| name == solver.name());
        let batches = experiment.plan.iter().filter(|batch| takes_part(&batch.solvers));
        let instances = batches.flat_map(|batch| &experiment.instances[batch.instances.clone()]);
        let problems = instances.map(|instance| &*instance.problem);
        let mut prepared = BTreeSet::new();
        for problem in
            problems.filter(|it| !it.is_known_unsolvable() && prepared.insert(it.setup_key()))
        {
            match solver.prepare(problem) {
                Ok(_) => ready(solver.name(), &problem.goal()),
                // Its rows will say so.
                Err(Stop::Unsupported(_)) => {}
                // The other solvers still get their tables.
                Err(source) => {
                    failure
                        .get_or_insert(Error::Setup { solver: solver.name().to_owned(), source });
                }
            }
        }
    }
    failure.map_or(Ok(()), Err)
}

/// A text that changes when the experiment needs another set-up; `None` if it needs none.
pub(crate) fn identity(experiment: &Experiment) -> Option<String> {
    let names: Vec<_> = own_solvers(experiment).map(|it| it.solver.name()).collect();
    (!names.is_empty())
        .then(|| format!("{} {}", corpus_hash(&experiment.instances), names.join(" ")))
}

/// An outside program starts afresh for each run.
fn own_solvers(experiment: &Experiment) -> impl Iterator<Item = &ListedSolver> {
    experiment.solvers.iter().filter(|it| !it.solver.is_external())
}
