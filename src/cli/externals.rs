//! The flags for outside solvers that `solve` and `run` share.

use std::path::Path;

use anyhow::{Context, bail};
use npuz_core::{Guarantee, SpecError};
use npuz_harness::{ListedSolver, parse_guarantee};

use crate::Registry;

/// Programs to run as solvers.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExternalArgs {
    /// Also run a program as the solver NAME; it reads a line of JSON and prints one
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<String>,
    /// Hold an external solver to `optimal` lengths (the default), to a factor such as 1.5, or
    /// only to `valid` paths
    #[arg(long, value_name = "NAME=PROMISE")]
    guarantee: Vec<String>,
}

impl ExternalArgs {
    /// The solvers, in the order given. None is started.
    pub(super) fn solvers(&self, registry: &Registry) -> anyhow::Result<Vec<ListedSolver>> {
        let mut programs: Vec<(&str, &str, Guarantee)> = Vec::new();
        for given in &self.external {
            let (name, command) = given.split_once('=').with_context(|| {
                format!("--external {given:?} has no name; write --external 'mine=python3 mine.py'")
            })?;
            if programs.iter().any(|&(known, ..)| known == name.trim()) {
                bail!("two external solvers are named {:?}; rename one", name.trim());
            }
            programs.push((name.trim(), command, Guarantee::Optimal));
        }
        let names: Vec<&str> = programs.iter().map(|&(name, ..)| name).collect();
        for given in &self.guarantee {
            let (name, promise) = given.split_once('=').with_context(|| {
                format!("--guarantee {given:?} names no solver; write --guarantee mine=1.5")
            })?;
            let position = names.iter().position(|&known| known == name.trim());
            let unknown = || SpecError::unknown("--external solver", name, &names);
            programs[position.ok_or_else(unknown)?].2 = parse_guarantee(promise)?;
        }
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let solver = |(name, command, guarantee)| {
            Ok(ListedSolver::external(name, command, guarantee, Path::new(""), &resolve)?)
        };
        programs.into_iter().map(solver).collect()
    }
}
