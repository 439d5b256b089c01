//! Shows how far a run has got, and the bound and speed of a long search.

use std::fmt::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use npuz_core::Watch;
use npuz_harness::Observer;
use npuz_record::one_line;

use super::note;

const TICK: Duration = Duration::from_millis(200);
/// A search is shown once it has taken this long.
const LONG_SEARCH: Duration = Duration::from_secs(1);
/// Where standard error is a log, the gaps between its lines grow from the first to the last.
const FIRST_LOG_GAP: Duration = Duration::from_secs(5);
const LAST_LOG_GAP: Duration = Duration::from_secs(600);

/// A bar on a terminal and an occasional line elsewhere, until it is dropped.
pub(super) struct Progress {
    board: Arc<Scoreboard>,
    /// The ticker ends when its sender is dropped.
    ticker: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
}

struct Scoreboard {
    bar: ProgressBar,
    done: AtomicU64,
    jobs: Vec<Job>,
}

struct Job {
    watch: Arc<Watch>,
    search: Mutex<Search>,
}

#[derive(Default)]
struct Search {
    name: String,
    started: Option<Instant>,
}

impl Progress {
    /// Follows one search at a time. Setting `cancelled` stops it.
    pub(super) fn of_searches(cancelled: &Arc<AtomicBool>) -> Self {
        Self::start(ProgressBar::no_length(), "{wide_msg}", 1, cancelled)
    }

    /// Follows `total` runs, `jobs` at a time.
    pub(super) fn of_runs(total: u64, jobs: usize, cancelled: &Arc<AtomicBool>) -> Self {
        let template = "{elapsed_precise} {bar:12} {pos}/{len} {wide_msg}";
        Self::start(ProgressBar::new(total), template, jobs, cancelled)
    }

    fn start(bar: ProgressBar, template: &str, jobs: usize, cancelled: &Arc<AtomicBool>) -> Self {
        let style = ProgressStyle::with_template(template).expect("the template is well formed");
        let job = |_| Job { watch: Watch::new(cancelled.clone()).into(), search: Mutex::default() };
        let board = Arc::new(Scoreboard {
            bar: bar.with_style(style).with_finish(ProgressFinish::AndClear),
            done: AtomicU64::new(0),
            jobs: (0..jobs).map(job).collect(),
        });
        let (sender, receiver) = mpsc::channel();
        let shown = Arc::clone(&board);
        // With no thread to spare, the run goes on unseen.
        let ticker = thread::Builder::new().spawn(move || shown.show_until(&receiver)).ok();
        Self { board, ticker: ticker.map(|ticker| (sender, ticker)) }
    }

    /// Runs `print` with the bar out of its way.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        self.board.bar.suspend(print)
    }
}

impl Observer for Progress {
    fn setting_up(&self, set_up: &mut dyn FnMut()) {
        self.suspend(set_up);
    }

    fn started(&self, job: usize, instance: &str, solver: &str) -> Arc<Watch> {
        let job = &self.board.jobs[job];
        let mut search = job.search();
        search.name.clear();
        let _ = write!(search.name, "{solver} on {instance}");
        search.started = Some(Instant::now());
        Arc::clone(&job.watch)
    }

    fn finished(&self, job: usize) {
        self.board.jobs[job].search().started = None;
        self.board.done.fetch_add(1, Relaxed);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((sender, ticker)) = self.ticker.take() {
            drop(sender);
            let _ = ticker.join();
        }
    }
}

impl Scoreboard {
    fn show_until(&self, end: &mpsc::Receiver<()>) {
        let is_log = self.bar.is_hidden();
        let mut gap = if is_log { FIRST_LOG_GAP } else { TICK };
        while end.recv_timeout(gap) == Err(RecvTimeoutError::Timeout) {
            let (done, search) = (self.done.load(Relaxed), self.longest_search());
            if is_log {
                let runs = self.bar.length().map(|total| format!("{done} of {total} runs done"));
                let parts: Vec<String> = runs.into_iter().chain(search).collect();
                if !parts.is_empty() {
                    note(parts.join("; "));
                }
                gap = LAST_LOG_GAP.min(gap * 2);
            } else {
                self.bar.set_position(done);
                self.bar.set_message(search.unwrap_or_default());
            }
        }
    }

    fn longest_search(&self) -> Option<String> {
        let running = self.jobs.iter().filter_map(|job| {
            let search = job.search();
            Some((search.started?.elapsed(), search.name.clone(), &job.watch))
        });
        let (time, name, watch) =
            running.max_by_key(|&(time, ..)| time).filter(|&(time, ..)| time >= LONG_SEARCH)?;
        let (name, expanded) = (one_line(&name), watch.expanded() as f64);
        if expanded == 0.0 {
            return Some(format!("{} s: {name}", time.as_secs()));
        }
        let (speed, total) = (in_short(expanded / time.as_secs_f64()), in_short(expanded));
        // A narrow terminal cuts the end off, so the numbers come before the name.
        Some(format!("bound {}, {speed} nodes/s, {total} nodes: {name}", watch.bound()))
    }
}

impl Job {
    fn search(&self) -> MutexGuard<'_, Search> {
        self.search.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A count such as `31.4 M`.
fn in_short(count: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    match units.into_iter().find(|&(size, _)| count >= size) {
        Some((size, unit)) => format!("{:.1} {unit}", count / size),
        None => format!("{count:.0}"),
    }
}
