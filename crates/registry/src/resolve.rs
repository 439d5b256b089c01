//! From a spec to a domain, a solver or a heuristic.

use std::any::TypeId;
use std::sync::Arc;

use npuz_core::domain::{Domain, Problem, Solver};
use npuz_core::graph::Scope;
use npuz_core::{About, Properties, SpecError, Stop};

use crate::Registry;
use crate::entries::{AlgorithmEntry, Combination, Compiled, DomainEntry};
use crate::estimator::Estimator;
use crate::families::UnitTiles;
use crate::lookup::without_value;
use crate::maximum::Named;
use crate::solver::{Plan, SpecSolver};
use crate::spec::Spec;

impl Registry {
    /// The domain that `spec` names, such as `tiles:heavy`.
    pub fn domain(&self, spec: &str) -> Result<Arc<dyn Domain>, SpecError> {
        Ok(Arc::clone(&self.domain_named(spec)?.domain))
    }

    /// The solver that `spec` names, with the default heuristic of the domain `domain` if it names
    /// none. Nothing else depends on that domain: one name in results is one solver, which may be
    /// given problems of any domain, and says in [`Solver::prepare`] which it does not serve.
    pub fn solver_in(&self, domain: &str, spec: &str) -> Result<Box<dyn Solver>, SpecError> {
        let default = self.domain_named(domain)?.default_heuristic;
        Ok(Box::new(self.resolve(spec, default, &self.domains)?))
    }

    /// The heuristic that `HEURISTIC[:KEY=VALUE]…` names in the domain of `problem`, built for its
    /// shape and goal.
    pub fn heuristic_for(&self, spec: &str, problem: &dyn Problem) -> Result<Estimator, SpecError> {
        let (spec, domain) = (Spec::parse(spec)?, self.domain_named(problem.domain())?);
        let named = self.first_heuristics(spec.head)?;
        let named = self.namesakes_in(domain, &named).map_err(SpecError::new)?;
        self.check_words(&spec, &spec.names, &Vec::from_iter(named.abouts()))?;
        let (name, build) = (named.name(), named.configure(&spec)?);
        let refusal = |stop: Stop| SpecError::new(format!("{name}: {stop}"));
        let built = build(problem, &*self.listener).map_err(refusal)?;
        let properties = built.properties(problem).map_err(refusal)?;
        Ok(Estimator { name: spec.spelt_with([name]), properties, built })
    }

    /// The solver of `spec`, with a plan for each of `domains`.
    pub(crate) fn resolve(
        &self,
        spec: &str,
        default_heuristic: &str,
        domains: &[DomainEntry],
    ) -> Result<SpecSolver, SpecError> {
        let spec = Spec::parse(spec)?;
        let algorithm = self.algorithm_named(spec.head)?;
        let (heuristic, stray) = if algorithm.informed {
            let (&name, stray) = spec.names.split_first().unwrap_or((&default_heuristic, &[]));
            let explained = |unknown| without_value(name, &[algorithm.about]).unwrap_or(unknown);
            (Some(self.first_heuristics(name).map_err(explained)?), stray)
        } else {
            (None, &spec.names[..])
        };
        let heuristic = heuristic.as_ref();
        self.check_words(&spec, stray, &parts(algorithm, heuristic))?;

        check_aim(algorithm.bidirectional, algorithm, heuristic)?;
        let options = spec.options_of(&algorithm.about);
        let properties = heuristic.map_or(Properties::CONSISTENT, Named::properties);
        let configured = (algorithm.configure)(&options, properties)?;
        check_aim(configured.aims_at_start, algorithm, heuristic)?;
        // A bad value is a fault of the spec, and not a reason to leave out a domain.
        heuristic.map(|named| named.configure(&spec)).transpose()?;

        let names = [Some(algorithm.about.name.to_owned()), heuristic.map(Named::name)];
        let name = spec.spelt_with(names.into_iter().flatten());
        let plan_in = |domain: &DomainEntry| {
            let plan = check_scope(&name, configured.scope, domain)
                .and_then(|()| self.plan(&spec, algorithm, heuristic, domain));
            (domain.domain.spec().to_owned(), plan)
        };
        Ok(SpecSolver {
            plans: domains.iter().map(plan_in).collect(),
            name,
            configured,
            configure: (algorithm.configure, options, properties),
            listener: Arc::clone(&self.listener),
        })
    }

    /// How `algorithm` searches `domain`, with the heuristic there that has the name of `heuristic`.
    fn plan(
        &self,
        spec: &Spec,
        algorithm: &AlgorithmEntry,
        heuristic: Option<&Named>,
        domain: &DomainEntry,
    ) -> Result<Plan, String> {
        let own = heuristic.map(|it| self.namesakes_in(domain, it)).transpose()?;
        let own = own.as_ref();
        let compiled = self.compiled_for(algorithm, domain, own.and_then(Named::type_id));
        let compiled = compiled.ok_or_else(|| {
            let (name, domain) = (algorithm.about.name, domain.domain.spec());
            match (self.domains_served(algorithm, Scope::Any), own) {
                (served, Some(own)) if served.contains(&domain) => {
                    format!("{name} is not paired with {} in {domain}", own.name())
                }
                (served, _) => format!("{name} serves {}, and not {domain}", served.join(", ")),
            }
        })?;
        let build = own.map(|named| {
            self.check_words(spec, &[], &parts(algorithm, own))?;
            named.configure(spec)
        });
        Ok(Plan { compiled, build: build.transpose().map_err(|error| error.to_string())? })
    }

    /// The search that is compiled for just these or, failing that, for any heuristic of `domain`.
    fn compiled_for(
        &self,
        algorithm: &AlgorithmEntry,
        domain: &DomainEntry,
        heuristic: Option<TypeId>,
    ) -> Option<Compiled> {
        let any =
            Combination { algorithm: algorithm.type_id, family: domain.family, heuristic: None };
        let exact = Combination { heuristic, ..any };
        self.compiled.get(&exact).or_else(|| self.compiled.get(&any)).copied()
    }

    /// The specs of the domains within `scope` that `algorithm` is compiled for.
    pub(crate) fn domains_served(&self, algorithm: &AlgorithmEntry, scope: Scope) -> Vec<&str> {
        let is_served = |domain: &&DomainEntry| {
            let own = self.heuristics.iter().filter(|entry| entry.family == domain.family);
            let mut heuristics = own.map(|entry| Some(entry.type_id)).chain([None]);
            check_scope("", scope, domain).is_ok()
                && heuristics
                    .any(|heuristic| self.compiled_for(algorithm, domain, heuristic).is_some())
        };
        self.domains.iter().filter(is_served).map(|entry| entry.domain.spec()).collect()
    }
}

fn parts(algorithm: &AlgorithmEntry, heuristic: Option<&Named>) -> Vec<About> {
    [algorithm.about].into_iter().chain(heuristic.into_iter().flat_map(Named::abouts)).collect()
}

fn check_scope(solver: &str, scope: Scope, domain: &DomainEntry) -> Result<(), String> {
    let served = match scope {
        Scope::UnitCosts if !domain.has_unit_costs => "domains in which every move costs 1",
        Scope::UnitTiles if domain.family != TypeId::of::<UnitTiles>() => "tiles with unit costs",
        _ => return Ok(()),
    };
    Err(format!("{solver} serves only {served}, and not {}", domain.domain.spec()))
}

/// Refuses a pattern database to a search that aims its heuristic at the start.
fn check_aim(
    aims_at_start: bool,
    algorithm: &AlgorithmEntry,
    heuristic: Option<&Named>,
) -> Result<(), SpecError> {
    match heuristic.and_then(|named| named.0.iter().find(|entry| entry.one_way)) {
        Some(heuristic) if aims_at_start => Err(SpecError::new(format!(
            "{} needs its heuristic aimed at the start too, and {} would need a new database \
             for each start; use manhattan or another that `npuz list` calls consistent",
            algorithm.about.name, heuristic.about.name
        ))),
        _ => Ok(()),
    }
}
