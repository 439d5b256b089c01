//! Makes the runs that are due, and stores each row as its run ends.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use npuz_core::Meter;
use npuz_core::domain::Problem;
use npuz_record::Journal;

use crate::{Error, Experiment, Observer, Runner, default_memory};

const SYNC_INTERVAL: Duration = Duration::from_secs(1);
/// Goals join a stage until their set-up has taken this long, which large tables do at once.
const STAGE_SETUP: Duration = Duration::from_millis(20);
/// As much as a main thread has, so that a deep recursion works with any number of jobs.
const STACK_BYTES: usize = 8 << 20;

/// A run that has no row yet.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub position: usize,
    pub repeat: u32,
    pub solver: usize,
    pub batch: usize,
}

/// The runs that share a goal, with each solver's tables for it.
type Group<'t, 'a> = (&'t [Task], Vec<Runner<'a>>);

pub struct Execution<'a> {
    experiment: &'a Experiment,
    journal: &'a Journal,
    jobs: usize,
    observer: &'a dyn Observer,
    cancelled: &'a AtomicBool,
    failure: OnceLock<Error>,
}

impl<'a> Execution<'a> {
    /// Setting `cancelled` must stop the watches of `observer`. A row that cannot be stored sets it.
    pub fn new(
        experiment: &'a Experiment,
        journal: &'a Journal,
        jobs: usize,
        observer: &'a dyn Observer,
        cancelled: &'a AtomicBool,
    ) -> Self {
        Self { experiment, journal, jobs, observer, cancelled, failure: OnceLock::new() }
    }

    pub fn run(self, mut tasks: Vec<Task>) -> Result<(), Error> {
        let first_alike = self.first_alike();
        tasks.sort_by_key(|task| first_alike[task.position]);
        let by_goal = tasks.chunk_by(|a, b| first_alike[a.position] == first_alike[b.position]);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).stack_size(STACK_BYTES);
        let pool = (self.jobs > 1).then(|| pool.build()).transpose().map_err(Error::threads)?;
        let (running, ended) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let this = &self;
            let sync = move || {
                while ended.recv_timeout(SYNC_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    this.stop_on_error(this.journal.sync());
                }
            };
            // Moved in, so that a panic here ends the syncing thread too.
            let _running = running;
            thread::Builder::new().spawn_scoped(scope, sync).map_err(Error::threads)?;
            self.run_stages(by_goal, pool.as_ref());
            Ok::<(), Error>(())
        })?;
        self.stop_on_error(self.journal.sync());
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn problem(&self, task: &Task) -> &'a dyn Problem {
        &*self.experiment.instances[task.position].problem
    }

    /// For each instance, the first that has its domain, shape and goal, and so shares its set-up.
    fn first_alike(&self) -> Vec<usize> {
        let mut firsts = HashMap::new();
        let keys = self.experiment.instances.iter().map(|instance| instance.problem.setup_key());
        keys.zip(0..).map(|(key, position)| *firsts.entry(key).or_insert(position)).collect()
    }

    /// Alternates between set-up, which may use every core, and searches, which are being timed.
    fn run_stages<'t>(
        &self,
        by_goal: impl Iterator<Item = &'t [Task]>,
        pool: Option<&rayon::ThreadPool>,
    ) {
        let mut by_goal = by_goal.peekable();
        while by_goal.peek().is_some() && !self.cancelled.load(Relaxed) {
            let mut stage = Vec::new();
            self.observer.setting_up(&mut || {
                let started = Instant::now();
                for tasks in by_goal.by_ref() {
                    stage.push(self.set_up(tasks));
                    if started.elapsed() > STAGE_SETUP {
                        break;
                    }
                }
            });
            // Asked for now that the tables have taken their share.
            let memory = default_memory(self.jobs);
            let runs =
                stage.iter().flat_map(|(tasks, all)| tasks.iter().map(move |task| (task, all)));
            let runs = Mutex::new(runs);
            // Jobs take runs from one queue. With rayon's own splitting, a job that waits for a
            // solver's threads could steal a run and make it inside the other's timer.
            let work = |job| {
                let next = || runs.lock().unwrap_or_else(PoisonError::into_inner).next();
                while let Some((task, all)) = next().filter(|_| !self.cancelled.load(Relaxed)) {
                    self.make(job, task, &all[task.solver], memory);
                }
            };
            match pool {
                Some(pool) => drop(pool.broadcast(|context| work(context.index()))),
                None => work(0),
            }
        }
    }

    fn set_up<'t>(&self, tasks: &'t [Task]) -> Group<'t, 'a> {
        let solvers = self.experiment.solvers.iter();
        let mut all: Vec<_> = solvers.map(|solver| Runner::new(&*solver.solver)).collect();
        for task in tasks.iter().take_while(|_| !self.cancelled.load(Relaxed)) {
            all[task.solver].prepare(self.problem(task));
        }
        (tasks, all)
    }

    fn make(&self, job: usize, task: &Task, runner: &Runner, memory: Option<u64>) {
        let instance = &self.experiment.instances[task.position];
        let mut limits = self.experiment.plan[task.batch].limits;
        limits.memory = limits.memory.or(memory);
        let watch = self.observer.started(job, &instance.id, runner.solver().name());
        let outcome = runner.measure(&*instance.problem, || Meter::new(limits).watched(watch));
        self.observer.finished(job);
        // The signal that stops this program may also be what broke an outside one.
        let is_suspect = outcome.result.is_err() && self.cancelled.load(Relaxed);
        if let Some(row) = runner.row(instance, task.repeat, &outcome).filter(|_| !is_suspect) {
            self.stop_on_error(self.journal.append(&row));
        }
    }

    fn stop_on_error(&self, stored: Result<(), npuz_record::Error>) {
        if let Err(error) = stored {
            let _ = self.failure.set(error.into());
            self.cancelled.store(true, Relaxed);
        }
    }
}
