//! The solvers of an experiment, each once however it is spelt.

use npuz_core::{SpecError, closest};

use crate::{Entrant, Resolver};

pub struct Roster<'a> {
    resolve: Resolver<'a>,
    /// In the order of their first use.
    pub entrants: Vec<Entrant>,
    /// Outside programs that are declared and not yet used.
    reserve: Vec<Entrant>,
}

impl<'a> Roster<'a> {
    pub fn new(resolve: Resolver<'a>) -> Self {
        Self { resolve, entrants: Vec::new(), reserve: Vec::new() }
    }

    /// Makes an outside program known by its name, in place of any earlier one of that name.
    pub fn declare(&mut self, external: Entrant) {
        self.reserve.retain(|earlier| earlier.record.name != external.record.name);
        self.reserve.push(external);
    }

    /// Takes the solver of `spec` into the experiment, and returns its name in results.
    pub fn enlist(&mut self, spec: &str) -> Result<String, SpecError> {
        if self.has(spec) {
            return Ok(spec.to_owned());
        }
        let entrant = match self.reserve.iter().position(|it| it.record.name == spec) {
            Some(position) => self.reserve.remove(position),
            None => Entrant::new((self.resolve)(spec).map_err(|error| self.improve(spec, error))?),
        };
        let name = entrant.record.name.clone();
        if !self.has(&name) {
            self.entrants.push(entrant);
        }
        Ok(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.entrants.iter().any(|entrant| entrant.record.name == name)
    }

    /// The name in results of `spec`, if it is a solver at all.
    pub fn spell(&self, spec: &str) -> Result<String, SpecError> {
        if self.external_names().any(|name| name == spec) {
            return Ok(spec.to_owned());
        }
        let solver = (self.resolve)(spec).map_err(|error| self.improve(spec, error))?;
        Ok(solver.name().to_owned())
    }

    fn external_names(&self) -> impl Iterator<Item = &str> {
        let all = self.entrants.iter().chain(&self.reserve);
        all.filter(|it| it.solver.is_external()).map(|it| it.record.name.as_str())
    }

    /// The registry suggests its own solvers, and knows nothing of the outside ones.
    fn improve(&self, spec: &str, error: SpecError) -> SpecError {
        match closest(spec, self.external_names()) {
            Some(near) => SpecError::new(format!("{error} (or the external solver `{near}`?)")),
            None => error,
        }
    }
}
