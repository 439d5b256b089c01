//! The registry with a user's parts in it, and the commands.

use std::ffi::OsString;
use std::fs::File;
use std::io::BufWriter;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use npuz::commands::{self, Checked, RunWith};
use npuz::domain::Fields;
use npuz::lab::{self, Input};
use npuz::{Program, Registry};
use pyo3::prelude::*;

use crate::errors::{bad_input, detached};
use crate::instance::Instance;
use crate::solving::Ready;
use crate::{domain, heuristic, solver};

/// Stops a run from another thread.
#[pyclass(frozen, module = "npuz._native")]
pub struct Cancel(Arc<AtomicBool>);

#[pymethods]
impl Cancel {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }

    fn set(&self) {
        self.0.store(true, Relaxed);
    }
}

/// An `Invocation` of `_main.py`, which has the fields of a [`Program`].
#[derive(FromPyObject)]
struct Invocation {
    name: Vec<String>,
    arguments: Vec<OsString>,
    executable: PathBuf,
    script: Vec<String>,
    code: PathBuf,
}

impl Invocation {
    fn program(self) -> Program {
        let mut program = Program::current();
        (program.name, program.arguments, program.script) =
            (self.name, self.arguments, self.script);
        (program.executable, program.code) = (Some(self.executable), Some(self.code));
        program
    }
}

/// Whether a check passed, its text, and its JSON if it has any.
type Verdict = (bool, String, Option<String>);

fn verdict(Checked { passed, text, json, .. }: Checked) -> Verdict {
    (passed, text, json)
}

fn wrapped(instances: Vec<lab::Instance>) -> Vec<Instance> {
    instances.into_iter().map(Instance).collect()
}

fn unwrapped(instances: Vec<Py<Instance>>) -> Vec<lab::Instance> {
    instances.iter().map(|instance| instance.get().0.clone()).collect()
}

/// A registry. It never changes: Python makes a new one when a part is added.
#[pyclass(frozen, module = "npuz._native")]
pub struct Lab(Registry);

#[pymethods]
impl Lab {
    #[new]
    fn new(
        domains: Vec<Bound<PyAny>>,
        heuristics: Vec<heuristic::Heuristic>,
        solvers: Vec<solver::Function>,
    ) -> PyResult<Self> {
        let mut registry = Registry::new().with_listener(commands::notices_on_standard_error());
        for rules in domains {
            let domain = domain::Domain::new(rules)?;
            let has_unit_costs = domain.has_unit_costs;
            registry = registry
                .with_dynamic_domain::<domain::Problem, domain::NumberedGraph>(
                    domain,
                    has_unit_costs,
                )
                .map_err(bad_input)?;
        }
        for heuristic in heuristics {
            let domain = heuristic.domain.clone();
            registry = registry.with_batch_heuristic(&domain, heuristic).map_err(bad_input)?;
        }
        for function in solvers {
            let (summary, domains) = (function.summary.clone(), function.domains.clone());
            let solver = solver::Solver::new(function).map_err(bad_input)?;
            registry = registry.with_solver(solver, &summary, domains).map_err(bad_input)?;
        }
        Ok(Self(registry))
    }

    /// The spec of a domain as results spell it.
    fn domain_spec(&self, domain: &str) -> PyResult<String> {
        Ok(self.0.domain(domain).map_err(bad_input)?.spec().to_owned())
    }

    fn state_of_numbers(&self, domain: &str, numbers: Vec<u32>) -> PyResult<String> {
        self.0.domain(domain).map_err(bad_input)?.state_of_numbers(&numbers).map_err(bad_input)
    }

    /// The instances in a text, which is read as the command line reads its arguments.
    fn read_text(
        &self,
        text: &str,
        domain: Option<String>,
        shape: Option<String>,
        goal: Option<String>,
    ) -> PyResult<Vec<Instance>> {
        domain.as_deref().map(|spec| self.domain_spec(spec)).transpose()?;
        let mut input = Input::default();
        (input.domain, input.shape, input.goal) = (domain, shape, goal);
        let read = input.read_argument(text, &|spec| self.0.domain(spec));
        Ok(wrapped(read.map_err(bad_input)?.instances))
    }

    /// The instance with exactly these fields, which no reader of layouts has to recognise.
    fn pose(
        &self,
        start: &str,
        domain: &str,
        shape: Option<&str>,
        goal: Option<&str>,
    ) -> PyResult<Instance> {
        let domain = self.0.domain(domain).map_err(bad_input)?;
        domain.problem(Fields::new(shape, start, goal)).map(Instance::of).map_err(bad_input)
    }

    fn read(
        &self,
        py: Python,
        paths: Vec<PathBuf>,
        flags: Vec<OsString>,
    ) -> PyResult<Vec<Instance>> {
        detached(py, || commands::read(&self.0, &paths, &flags).map(wrapped).map_err(bad_input))
    }

    fn corpus(&self, py: Python, flags: Vec<OsString>) -> PyResult<Vec<Instance>> {
        detached(py, || commands::corpus(&self.0, &flags).map(wrapped).map_err(bad_input))
    }

    #[staticmethod]
    fn write_corpus(instances: Vec<Py<Instance>>, path: PathBuf) -> PyResult<()> {
        let mut file = BufWriter::new(File::create(path)?);
        lab::write_corpus(&mut file, &unwrapped(instances)).map_err(bad_input)
    }

    /// Whether the solver of `spec` promises optimal solutions.
    fn is_optimal(&self, spec: Option<&str>, domain: &str) -> PyResult<bool> {
        let solver = self.0.solver_in(domain, spec.unwrap_or(lab::default_solver(domain)));
        Ok(solver.map_err(bad_input)?.guarantee() == npuz::Guarantee::Optimal)
    }

    /// The solver of `spec`, set up for `instance`. An `earlier` one of that spec may have tables for
    /// the whole map, which are then not built again.
    fn prepare(
        &self,
        py: Python,
        spec: Option<&str>,
        instance: &Instance,
        earlier: Option<&Ready>,
    ) -> PyResult<Ready> {
        let problem = &instance.0.problem;
        let spec = spec.unwrap_or(lab::default_solver(problem.domain()));
        let resolve = |domain: &str, spec: &str| self.0.solver_in(domain, spec);
        let resolve = lab::resolver_for(std::slice::from_ref(&instance.0), &resolve);
        let solver = match earlier {
            Some(earlier) => earlier.solver().clone(),
            None => resolve(problem.domain(), spec).map_err(bad_input)?.into(),
        };
        detached(py, || Ok(Ready::new(solver, problem.clone())))
    }

    /// The folder and the verdict, unless the run is cancelled.
    fn run(
        &self,
        py: Python,
        invocation: Invocation,
        instances: Option<Vec<Py<Instance>>>,
        command: Option<String>,
        cancel: &Cancel,
    ) -> PyResult<Option<(PathBuf, Verdict)>> {
        let mut with = RunWith::default();
        (with.instances, with.command) = (instances.map(unwrapped), command);
        with.cancelled = cancel.0.clone();
        detached(py, || {
            let ended = commands::run(&self.0, &invocation.program(), with).map_err(bad_input)?;
            Ok(ended.map(|(folder, checked)| (folder, verdict(checked))))
        })
    }

    fn verify(&self, py: Python, folder: PathBuf) -> PyResult<Verdict> {
        detached(py, || commands::verify(&self.0, &folder).map(verdict).map_err(bad_input))
    }

    fn check_heuristic(&self, py: Python, flags: Vec<OsString>) -> PyResult<Verdict> {
        detached(py, || commands::check_heuristic(&self.0, &flags).map(verdict).map_err(bad_input))
    }

    fn check_solver(&self, py: Python, flags: Vec<OsString>) -> PyResult<Verdict> {
        detached(py, || commands::check_solver(&self.0, &flags).map(verdict).map_err(bad_input))
    }

    /// The whole command line. It gives the exit status.
    fn main(&self, py: Python, invocation: Invocation) -> PyResult<u8> {
        detached(py, || Ok(invocation.program().main(&self.0)))
    }
}
