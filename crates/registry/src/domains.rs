//! The domains that specs can name, and solvers for them.

use std::sync::Arc;

use npuz_core::SpecError;
use npuz_core::domain::{Domain, Solver};
use npuz_domains::tiles::{Costs, Tiles, UnitTileSolver};

use crate::Registry;

impl Registry {
    /// The domain that `spec` names, such as `tiles:heavy`.
    pub fn domain(&self, spec: &str) -> Result<Arc<dyn Domain>, SpecError> {
        let named = Costs::ALL.into_iter().find(|it| it.spec().eq_ignore_ascii_case(spec.trim()));
        let unknown = || SpecError::unknown("domain", spec, &Costs::ALL.map(Costs::spec));
        Ok(Arc::new(Tiles(named.ok_or_else(unknown)?)))
    }

    /// The solver that `spec` names, with the default heuristic of the domain `domain` if it names
    /// none. One name in results is one solver, which may be given problems of any domain.
    pub fn solver_in(&self, domain: &str, spec: &str) -> Result<Box<dyn Solver>, SpecError> {
        self.domain(domain)?;
        Ok(Box::new(UnitTileSolver(self.solver(spec)?)))
    }
}
