//! The jobs of one folder that Slurm has not finished.

use std::collections::BTreeSet;

use npuz_record::Shard;

use crate::Error;
use crate::cluster::Cluster;
use crate::job::Stage;

/// The jobs of one submission that are waiting, running or suspended.
#[derive(Debug, Default)]
pub(crate) struct Queue {
    jobs: BTreeSet<(Stage, u64)>,
    shards: BTreeSet<usize>,
}

impl Queue {
    /// Asks `cluster` for the jobs whose names begin with `tag`.
    pub fn of(cluster: &Cluster, tag: &str) -> Result<Self, Error> {
        let mut queue = Self::default();
        let arguments = ["--me", "--all", "--array", "--noheader", "--format=%F %K %j"];
        for line in cluster.call("squeue", &arguments)?.lines() {
            let [id, task, name] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            let stage = name.strip_prefix(tag).and_then(|rest| rest.strip_prefix('-'));
            let (Some(stage), Ok(id)) = (stage.and_then(Stage::parse), id.parse()) else {
                continue;
            };
            queue.jobs.insert((stage, id));
            if let Stage::Shards { offset } = stage {
                // A job that is no array has the task `N/A`.
                queue.shards.insert(offset + task.parse().unwrap_or(1));
            }
        }
        Ok(queue)
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.jobs().any(|(queued, _)| queued == stage)
    }

    pub fn has_shards(&self) -> bool {
        !self.shards.is_empty()
    }

    pub fn holds(&self, shard: Shard) -> bool {
        self.shards.contains(&shard.index())
    }

    /// The stage and the id of each job.
    pub fn jobs(&self) -> impl Iterator<Item = (Stage, u64)> {
        self.jobs.iter().copied()
    }
}
