//! One search on the caller's thread, with a solver whose tables are kept from call to call.

use std::cell::Cell;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use npuz::domain::{Problem, Solver};
use npuz::lab::{self, Provenance, Runner, Status};
use npuz::{Limits, Meter, Watch};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;

use crate::errors::{bad_input, detached, failure};
use crate::instance::Instance;

/// How often a search takes the GIL to ask whether Ctrl-C was pressed.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Asking the system for its free memory takes longer than a small search, so an answer is kept.
const MEMORY_INTERVAL: Duration = Duration::from_millis(200);

self_cell::self_cell! {
    struct OwnedRunner {
        owner: Arc<dyn Solver>,
        #[covariant]
        dependent: Runner,
    }
}

/// A solver with its tables for one goal.
#[pyclass(frozen, module = "npuz._native")]
pub struct Ready {
    runner: OwnedRunner,
    prepared_for: Arc<dyn Problem>,
}

impl Ready {
    pub fn new(solver: Arc<dyn Solver>, problem: Arc<dyn Problem>) -> Self {
        let runner = OwnedRunner::new(solver, |solver| {
            // Python's other threads may be at work too.
            let mut runner = Runner::new(&**solver).beside(1);
            runner.prepare(&*problem);
            runner
        });
        *FREE_MEMORY.lock().unwrap_or_else(PoisonError::into_inner) = None;
        Self { runner, prepared_for: problem }
    }

    pub fn solver(&self) -> &Arc<dyn Solver> {
        self.runner.borrow_owner()
    }
}

#[pymethods]
impl Ready {
    /// Whether it has the tables that `instance` needs.
    fn serves(&self, instance: &Instance) -> bool {
        let (own, other) = (&*self.prepared_for, &*instance.0.problem);
        // No tables are built for a problem that needs no search.
        own.setup_key() == other.setup_key()
            && own.attachment() == other.attachment()
            && (!own.is_known_unsolvable() || other.is_known_unsolvable())
    }

    /// The row of a run on an instance that it serves, as JSON.
    fn solve(
        &self,
        py: Python,
        instance: &Instance,
        time_limit: Option<&str>,
        memory_limit: Option<&str>,
        node_limit: Option<&str>,
    ) -> PyResult<String> {
        let mut given = Limits::NONE;
        given.time = time_limit.map(lab::parse_time).transpose().map_err(bad_input)?;
        given.memory = memory_limit.map(lab::parse_memory).transpose().map_err(bad_input)?;
        given.nodes = node_limit.map(lab::parse_nodes).transpose().map_err(bad_input)?;
        detached(py, || self.checked_row(&instance.0, given))
    }
}

impl Ready {
    fn checked_row(&self, instance: &lab::Instance, given: Limits) -> PyResult<String> {
        let (runner, mut limits) = (self.runner.borrow_dependent(), given);
        limits.memory = limits.memory.or_else(free_memory);
        // A heuristic may itself call `solve`, so the outer search's time is put back.
        let outer = NEXT_LOOK.replace(Some(Instant::now() + SIGNAL_INTERVAL));
        let watch = Arc::new(Watch::asking(has_signal));
        let run = runner.measure(&*instance.problem, || Meter::new(limits).watched(watch));
        NEXT_LOOK.set(outer);
        if let Some(signal) = SIGNAL.take() {
            return Err(signal);
        }
        let mut row = runner.row(instance, 1, &run).ok_or(PyKeyboardInterrupt::new_err(()))?;
        row.provenance = Some(Provenance::new(given, None).into());
        match (row.status, &run.result) {
            (Status::Error, Err(stop)) => return Err(failure(&stop.to_string())),
            (Status::Unsupported, _) => {
                let reason = row.note.unwrap_or_default();
                return Err(bad_input(format!("{} is unsupported here: {reason}", row.solver)));
            }
            _ => {}
        }
        match lab::faults(instance, runner.solver(), &row).first() {
            Some(fault) => Err(failure(fault)),
            None => Ok(row.json()),
        }
    }
}

thread_local! {
    /// When the search that this thread was called for next asks Python. Its helper threads never do.
    static NEXT_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a handler of a signal raised then.
    static SIGNAL: Cell<Option<PyErr>> = const { Cell::new(None) };
}

/// Lets Python run its handlers of signals, and says whether one raised an exception.
fn has_signal() -> bool {
    if NEXT_LOOK.get().is_none_or(|next| Instant::now() < next) {
        return false;
    }
    NEXT_LOOK.set(Some(Instant::now() + SIGNAL_INTERVAL));
    Python::attach(|py| py.check_signals()).map_err(|error| SIGNAL.set(Some(error))).is_err()
}

static FREE_MEMORY: Mutex<Option<(Instant, Option<u64>)>> = Mutex::new(None);

fn free_memory() -> Option<u64> {
    let mut known = FREE_MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    known.take_if(|(asked, _)| asked.elapsed() > MEMORY_INTERVAL);
    known.get_or_insert_with(|| (Instant::now(), lab::default_memory(1))).1
}
