//! A run that is made to be watched.

use std::sync::{Arc, mpsc};

use npuz_core::domain::Problem;
use npuz_core::{Limits, Meter, Visit, Watch};

use crate::{Run, Runner};

impl Runner<'_> {
    /// Runs the textbook version for at most `most` expansions, and gives those that it showed.
    pub fn first_visits(
        &self,
        problem: &dyn Problem,
        most: usize,
        limits: Limits,
        watch: Watch,
    ) -> (Vec<Visit>, Run) {
        let limits = limits.with_nodes(limits.nodes.unwrap_or(u64::MAX).min(most as u64));
        let (sender, visits) = mpsc::channel();
        let meter = Meter::new(limits).watched(Arc::new(watch));
        let run = self.measure(problem, || meter.followed(move |visit| drop(sender.send(visit))));
        (visits.try_iter().take(most).collect(), run)
    }
}
