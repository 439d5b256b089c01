//! Which shards are finished, which are in the queue, and which are neither.

use std::fmt;
use std::path::Path;

use npuz_harness::{Backlog, Experiment};
use npuz_record::Shard;

use crate::queue::Queue;
use crate::submission::Submission;
use crate::{Error, Request};

/// How far the shards of a submission are. It displays as the three counts.
#[derive(Debug)]
pub struct Progress {
    finished: usize,
    queued: usize,
    /// The numbers of the shards that are neither finished nor queued, in order.
    pub(crate) missing: Vec<usize>,
    /// Whether the folder holds the whole merged run and its report.
    pub(crate) is_merged: bool,
}

impl Progress {
    /// `queue` must have been read before this reads the rows: a task that ends between the two then
    /// counts as queued, and never as missing.
    pub(crate) fn of(
        experiment: &Experiment,
        request: &Request,
        submission: &Submission,
        queue: &Queue,
    ) -> Result<Self, Error> {
        let mut conditions = request.conditions.clone();
        // This machine's memory says nothing of the nodes'. If the options do not tell either, no run
        // that stopped for the lack of it is taken to have more now.
        conditions.memory = Some(request.options.memory().map_or(0, usable));
        let mut is_finished = |folder: &Path, shard: Option<Shard>| -> Result<bool, Error> {
            conditions.shard = shard;
            Ok(folder.exists() && Backlog::of(experiment, folder, &conditions)?.due() == 0)
        };
        // Once the merged run is whole, its shards may have been deleted.
        let is_whole = is_finished(submission.folder(), None)?;
        let (mut finished, mut queued, mut missing) = (0, 0, Vec::new());
        for shard in submission.shards() {
            if queue.holds(shard) {
                queued += 1;
            } else if is_whole || is_finished(&submission.shard_folder(shard), Some(shard))? {
                finished += 1;
            } else {
                missing.push(shard.index());
            }
        }
        Ok(Self { finished, queued, missing, is_merged: is_whole && is_report_current(submission) })
    }
}

/// What a task has for its runs of the `bytes` that it asks for, at least.
fn usable(bytes: u64) -> u64 {
    (bytes - bytes / 64).saturating_sub(64 << 20)
}

/// A run that was made again has a row in the merged folder too, but an old one.
fn is_report_current(submission: &Submission) -> bool {
    let written = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
    let rows = |shard| written(&submission.shard_folder(shard).join("results.csv"));
    written(&submission.report()) >= submission.shards().filter_map(rows).max()
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (finished, queued, missing) = (self.finished, self.queued, self.missing.len());
        let all = finished + queued + missing;
        write!(
            f,
            "of {all} shards, {finished} finished, {queued} in the queue, {missing} to submit"
        )
    }
}
