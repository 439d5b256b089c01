//! Makes the runs that are due, and stores each row as its run ends.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use npuz_core::{Board, Meter};
use npuz_record::Journal;

use crate::{Contestant, Error, Experiment, Observer, default_memory};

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
    pub entrant: usize,
    pub batch: usize,
}

/// The runs that share a goal, with each entrant's tables for it.
type Group<'a> = (&'a [Task], Vec<Contestant<'a>>);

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
        self.sort_by_goal(&mut tasks);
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
            self.run_stages(&tasks, pool.as_ref());
            Ok::<(), Error>(())
        })?;
        self.stop_on_error(self.journal.sync());
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn goal(&self, task: &Task) -> &'a Board {
        self.experiment.instances[task.position].puzzle.goal()
    }

    /// Brings each goal's runs together, so that its tables are set up once.
    fn sort_by_goal(&self, tasks: &mut [Task]) {
        let mut first_use = HashMap::new();
        tasks.sort_by_cached_key(|task| *first_use.entry(self.goal(task)).or_insert(task.position));
    }

    /// Alternates between set-up, which may use every core, and searches, which are being timed.
    fn run_stages(&self, tasks: &'a [Task], pool: Option<&rayon::ThreadPool>) {
        let mut by_goal = tasks.chunk_by(|a, b| self.goal(a) == self.goal(b)).peekable();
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
                    self.make(job, task, &all[task.entrant], memory);
                }
            };
            match pool {
                Some(pool) => drop(pool.broadcast(|context| work(context.index()))),
                None => work(0),
            }
        }
    }

    fn set_up(&self, tasks: &'a [Task]) -> Group<'a> {
        let entrants = self.experiment.entrants.iter();
        let mut all: Vec<_> = entrants.map(|entrant| Contestant::new(&*entrant.solver)).collect();
        for task in tasks.iter().take_while(|_| !self.cancelled.load(Relaxed)) {
            all[task.entrant].prepare(&self.experiment.instances[task.position].puzzle);
        }
        (tasks, all)
    }

    fn make(&self, job: usize, task: &Task, contestant: &Contestant, memory: Option<u64>) {
        let instance = &self.experiment.instances[task.position];
        let mut limits = self.experiment.plan[task.batch].limits;
        limits.memory = limits.memory.or(memory);
        let watch = self.observer.started(job, &instance.id, contestant.solver().name());
        let outcome = contestant.measure(&instance.puzzle, || Meter::new(limits).watched(watch));
        self.observer.finished(job);
        // The signal that stops this program may also be what broke an outside one.
        let is_suspect = outcome.result.is_err() && self.cancelled.load(Relaxed);
        if let Some(row) =
            contestant.row(&instance.id, task.repeat, &outcome).filter(|_| !is_suspect)
        {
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
