//! Counting a run's nodes, and holding it to its limits.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use crate::measurement::Unknown;
use crate::{Budget, Cost, Counts, Expansion, Layer, Limits, Measurement, Pulse, Stop, Watch};

/// Expansions between two looks at the clock: a few milliseconds of the slowest search.
const CHECK_INTERVAL: u64 = 1024;

type Tracer = Box<dyn FnMut(Expansion) + Send>;

/// Counts a run's nodes and holds it to its limits. The clock starts when it is made.
pub struct Meter {
    counts: Counts,
    /// The number of expansions past which the limits are looked at again.
    next_check: u64,
    limits: Limits,
    started: Instant,
    pulse: Pulse,
    budget: Budget,
    /// Each layer's bound, and the counts when it began.
    layer_starts: Vec<(Cost, Counts)>,
    h_start: Option<Cost>,
    kernel: Option<&'static str>,
    tracer: Option<Tracer>,
    unknown: Unknown,
}

impl Meter {
    /// Starts a run under `limits`.
    pub fn new(limits: Limits) -> Self {
        let started = Instant::now();
        let deadline = limits.time.and_then(|time| started.checked_add(time));
        Self {
            counts: Counts::default(),
            next_check: 0,
            limits,
            started,
            pulse: Pulse { deadline, watch: None },
            budget: Budget::new(limits.memory),
            layer_starts: Vec::new(),
            h_start: None,
            kernel: None,
            tracer: None,
            unknown: Unknown::default(),
        }
    }

    /// Lets `watch` follow and stop this run.
    pub fn watched(mut self, watch: Arc<Watch>) -> Self {
        watch.bound.store(0, Relaxed);
        watch.expanded.store(0, Relaxed);
        self.pulse.watch = Some(watch);
        self
    }

    /// Asks for the textbook version of the search, and hands each of its expansions to `tracer`.
    pub fn traced(self, tracer: impl FnMut(Expansion) + Send + 'static) -> Self {
        Self { tracer: Some(Box::new(tracer)), ..self }
    }

    /// Counts one expansion, unless a limit forbids it.
    #[inline]
    pub fn expand(&mut self) -> Result<(), Stop> {
        self.add(Counts { expanded: 1, generated: 0 })
    }

    /// Counts one root or child.
    #[inline]
    pub fn generate(&mut self) {
        self.counts.generated += 1;
    }

    /// Counts a batch of nodes, unless a limit forbids it.
    #[inline]
    pub fn add(&mut self, counts: Counts) -> Result<(), Stop> {
        if self.counts.expanded.saturating_add(counts.expanded) > self.next_check {
            self.check(counts.expanded)?;
        }
        self.counts += counts;
        Ok(())
    }

    #[cold]
    fn check(&mut self, more: u64) -> Result<(), Stop> {
        if more > self.expansions_left() {
            return Err(Stop::NodeLimit);
        }
        self.pulse.check()?;
        let expanded = self.counts.expanded + more;
        if let Some(watch) = &self.pulse.watch {
            watch.expanded.store(expanded, Relaxed);
        }
        let node_limit = self.limits.nodes.unwrap_or(u64::MAX);
        self.next_check = expanded.saturating_add(CHECK_INTERVAL).min(node_limit);
        Ok(())
    }

    /// Takes the counts that an outside program gives for its whole run; `None` is not known.
    /// Fails if they are past the node limit.
    pub fn report(&mut self, expanded: Option<u64>, generated: Option<u64>) -> Result<(), Stop> {
        self.unknown = Unknown { expanded: expanded.is_none(), generated: generated.is_none() };
        self.counts = Counts { expanded: expanded.unwrap_or(0), generated: generated.unwrap_or(0) };
        let allowed = self.limits.nodes.unwrap_or(u64::MAX);
        if self.counts.expanded > allowed { Err(Stop::NodeLimit) } else { Ok(()) }
    }

    /// Begins a depth, f-value or iteration. What came before is `expanded_before_last` so far.
    pub fn begin_layer(&mut self, bound: Cost) {
        self.layer_starts.push((bound, self.counts));
        if let Some(watch) = &self.pulse.watch {
            watch.bound.store(bound, Relaxed);
        }
    }

    /// Begins a layer if `bound` is above the current one's.
    #[inline]
    pub fn reach_layer(&mut self, bound: Cost) {
        if self.layer_starts.last().is_none_or(|&(current, _)| bound > current) {
            self.begin_layer(bound);
        }
    }

    /// Notes the heuristic's value at the start.
    pub fn note_h_start(&mut self, value: Cost) {
        self.h_start = Some(value);
    }

    /// Notes which of a search's code paths runs.
    pub fn note_kernel(&mut self, name: &'static str) {
        self.kernel = Some(name);
    }

    /// Whether the run should use the textbook version and call [`Meter::trace`].
    #[inline]
    pub fn is_traced(&self) -> bool {
        self.tracer.is_some()
    }

    /// Shows an expansion to the tracer, if there is one.
    #[inline]
    pub fn trace(&mut self, expansion: impl FnOnce() -> Expansion) {
        if let Some(tracer) = &mut self.tracer {
            tracer(expansion());
        }
    }

    /// The nodes so far.
    #[inline]
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// How many more expansions the node limit allows.
    #[inline]
    pub fn expansions_left(&self) -> u64 {
        self.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.counts.expanded)
    }

    /// The limits of this run.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The memory that this run may claim.
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    /// The clock and the watch, for work that expands nothing for a while.
    pub fn pulse(&self) -> &Pulse {
        &self.pulse
    }

    /// Stops the clock.
    pub fn finish(self) -> Measurement {
        let elapsed = self.started.elapsed();
        let ends = self.layer_starts.iter().skip(1).map(|&(_, start)| start).chain([self.counts]);
        let layer = |(&(bound, start), end)| Layer { bound, counts: end - start };
        Measurement {
            counts: self.counts,
            expanded_before_last: self.layer_starts.last().map(|(_, start)| start.expanded),
            layers: self.layer_starts.iter().zip(ends).map(layer).collect(),
            h_start: self.h_start,
            kernel: self.kernel,
            elapsed,
            peak_bytes: self.budget.peak(),
            unknown: self.unknown,
        }
    }
}
