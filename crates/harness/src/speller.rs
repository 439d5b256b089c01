//! From specs as people write them to the names that a folder has.

use std::collections::BTreeSet;

use npuz_core::domain::Instance;
use npuz_record::{ReportSettings, SolverRecord, solver_identity};

use crate::{Resolver, sweep};

/// Finds the solvers of a run by short specs and sweeps: `astar` is `astar:gap` on pancakes.
pub struct Speller<'a> {
    /// Each name, after its identity.
    names: Vec<(String, String)>,
    domains: BTreeSet<String>,
    resolve: Resolver<'a>,
}

impl<'a> Speller<'a> {
    /// For a run of these solvers on these instances.
    pub fn new(solvers: &[SolverRecord], instances: &[Instance], resolve: Resolver<'a>) -> Self {
        let domains: BTreeSet<&str> = instances.iter().map(|it| it.problem.domain()).collect();
        Self {
            names: solvers.iter().map(|it| (solver_identity(&it.name), it.name.clone())).collect(),
            domains: domains.into_iter().map(str::to_owned).collect(),
            resolve,
        }
    }

    /// The solvers that `spec` stands for. One that the run lacks stays as it is written, for the
    /// caller to refuse.
    pub fn names(&self, spec: &str) -> Vec<String> {
        let stored = |name: &str| {
            let identity = solver_identity(name);
            self.names.iter().find(|(own, _)| *own == identity).map(|(_, name)| name.clone())
        };
        if let Some(name) = stored(spec) {
            return vec![name];
        }
        let mut names = Vec::new();
        for spec in sweep(spec, self.resolve).unwrap_or_else(|_| vec![spec.to_owned()]) {
            let solvers =
                self.domains.iter().filter_map(|domain| (self.resolve)(domain, &spec).ok());
            let found: BTreeSet<String> = solvers.filter_map(|it| stored(it.name())).collect();
            names.extend(if found.is_empty() { [spec].into() } else { found });
        }
        names
    }

    /// `settings` with its specs spelt out.
    pub fn settings(&self, mut settings: ReportSettings) -> ReportSettings {
        settings.solvers = settings.solvers.iter().flat_map(|spec| self.names(spec)).collect();
        settings.baseline = settings.baseline.and_then(|spec| self.names(&spec).into_iter().next());
        let each = |(spec, shown): (String, String)| {
            self.names(&spec).into_iter().map(move |name| (name, shown.clone()))
        };
        settings.names = settings.names.into_iter().flat_map(each).collect();
        settings
    }
}
