//! Counting the runs of an iteration, on one thread or several.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;

use npuz_core::{Cost, Counts, Pulse};

/// Expansions between two looks at the clock and at the other threads.
const CHECK_INTERVAL: u64 = 1 << 14;

/// A run that has to be searched in order: it holds the goal, or a limit may fall inside it.
#[derive(Clone, Copy, Debug)]
pub struct Unsettled;

/// What counting one run gave.
#[derive(Clone, Copy, Debug)]
pub struct Tally {
    /// All its nodes if it is settled, and otherwise some of them.
    pub counts: Counts,
    /// The least f that it pruned.
    pub next_bound: Result<Cost, Unsettled>,
}

/// Counts the run with this number, and gives the least f that it pruned.
pub type Counter<'a> = Box<dyn FnMut(usize, &mut Gauge) -> Result<Cost, Unsettled> + Send + 'a>;

struct Progress<'a> {
    next_run: AtomicUsize,
    first_unsettled: AtomicUsize,
    expanded: AtomicU64,
    node_limit: u64,
    pulse: &'a Pulse,
}

/// The counts of one run, and the word on whether it is still worth counting.
pub struct Gauge<'a> {
    run: usize,
    counts: Counts,
    reported: u64,
    progress: &'a Progress<'a>,
}

impl Gauge<'_> {
    #[inline]
    pub fn add(&mut self, counts: Counts) -> Result<(), Unsettled> {
        self.counts += counts;
        if self.counts.expanded - self.reported < CHECK_INTERVAL { Ok(()) } else { self.check() }
    }

    #[cold]
    fn check(&mut self) -> Result<(), Unsettled> {
        let Progress { first_unsettled, expanded, node_limit, pulse, .. } = self.progress;
        let more =
            self.counts.expanded - std::mem::replace(&mut self.reported, self.counts.expanded);
        pulse.advance(more);
        let goes_on = expanded.fetch_add(more, Relaxed) + more <= *node_limit
            && self.run < first_unsettled.load(Relaxed)
            && pulse.check().is_ok();
        if goes_on { Ok(()) } else { Err(Unsettled) }
    }
}

/// Counts runs in order, with a thread for each counter, until one is unsettled. The runs after
/// that one may be unsettled too, for want of counting.
pub fn count(runs: usize, counters: Vec<Counter>, node_limit: u64, pulse: &Pulse) -> Vec<Tally> {
    let (next_run, first_unsettled, expanded) = (0.into(), runs.into(), 0.into());
    let progress = &Progress { next_run, first_unsettled, expanded, node_limit, pulse };
    let tallies = vec![OnceLock::new(); runs];
    let work = |mut counter: Counter| {
        loop {
            let run = progress.next_run.fetch_add(1, Relaxed);
            if run >= progress.first_unsettled.load(Relaxed) {
                break;
            }
            let mut gauge = Gauge { run, counts: Counts::default(), reported: 0, progress };
            let next_bound = counter(run, &mut gauge);
            if next_bound.is_err() || gauge.check().is_err() {
                progress.first_unsettled.fetch_min(run, Relaxed);
            }
            tallies[run].get_or_init(|| Tally { counts: gauge.counts, next_bound });
        }
    };
    let mut counters = counters.into_iter();
    let own = counters.next();
    thread::scope(|scope| {
        for counter in counters {
            // Where the system refuses a thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, || work(counter));
        }
        own.map(work);
    });
    let uncounted = Tally { counts: Counts::default(), next_bound: Err(Unsettled) };
    tallies.into_iter().map(|tally| tally.into_inner().unwrap_or(uncounted)).collect()
}
