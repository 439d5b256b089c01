//! The flags that say what becomes of stored rows, which `run` and `submit` share.

use npuz_harness::{Conditions, Experiment, solvers_named};

use super::this_build;
use crate::{Program, Registry};

/// What is made again in a folder that holds a run.
#[derive(Clone, Debug, clap::Args)]
#[command(about = None, long_about = None)]
pub struct AgainArgs {
    /// Run again the stored runs that have no answer, and all those of an outside program or a learned
    /// heuristic that has changed
    #[arg(long)]
    pub(in crate::cli) retry: bool,
    /// Replace all the stored rows of this solver, for example after you have fixed it
    #[arg(long, value_name = "SPEC")]
    pub(in crate::cli) redo: Vec<String>,
    /// Add to rows that another build of the program wrote
    #[arg(long)]
    pub(in crate::cli) mix_builds: bool,
}

impl AgainArgs {
    /// The conditions of a run of `experiment` by this program, as far as these flags say.
    pub(in crate::cli) fn conditions(
        &self,
        experiment: &Experiment,
        registry: &Registry,
        program: &Program,
    ) -> anyhow::Result<Conditions> {
        let records: Vec<_> = experiment.solvers.iter().map(|it| it.record.clone()).collect();
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let mut conditions = Conditions::default();
        conditions.redo = solvers_named(&self.redo, &records, &experiment.instances, &resolve)?;
        (conditions.retry, conditions.mix_builds) = (self.retry, self.mix_builds);
        conditions.build = this_build(program);
        Ok(conditions)
    }
}
