//! The jobs of one folder that Slurm has not finished.

use std::collections::BTreeSet;
use std::fmt;

use npuz_record::Shard;

use crate::{Depot, Error, tools};

/// What a job does. It displays as the end of the job's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Tables,
    /// An array whose task `i` runs shard `offset + i`.
    Shards {
        offset: usize,
    },
    Merge,
}

impl Stage {
    /// The stem of its script and its logs.
    pub fn word(self) -> &'static str {
        match self {
            Self::Tables => "tables",
            Self::Shards { .. } => "shards",
            Self::Merge => "merge",
        }
    }

    fn parse(text: &str) -> Option<Self> {
        let offset = text.split_once('+').map_or(Some(0), |(_, offset)| offset.parse().ok())?;
        let stages = [Self::Tables, Self::Shards { offset }, Self::Merge];
        stages.into_iter().find(|stage| stage.to_string() == text)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shards { offset: offset @ 1.. } => write!(f, "{}+{offset}", self.word()),
            _ => f.write_str(self.word()),
        }
    }
}

/// The jobs of one [`Depot`] that are waiting or running.
#[derive(Debug, Default)]
pub struct Queue {
    jobs: BTreeSet<(Stage, u64)>,
    shards: BTreeSet<usize>,
}

impl Queue {
    /// Asks Slurm, unless nothing was ever submitted for the folder.
    pub fn of(depot: &Depot) -> Result<Self, Error> {
        let mut queue = Self::default();
        if depot.is_new() {
            return Ok(queue);
        }
        let arguments = ["--me", "--all", "--array", "--noheader", "--format=%F %K %j"];
        for line in tools::call("squeue", &arguments)?.lines() {
            let [id, task, name] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            let stage = name.strip_prefix(depot.tag()).and_then(|rest| rest.strip_prefix('-'));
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

    /// Whether Slurm has no job for the folder.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// Whether a task for `shard` is waiting or running.
    pub fn holds(&self, shard: Shard) -> bool {
        self.shards.contains(&shard.index())
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = (Stage, u64)> {
        self.jobs.iter().copied()
    }
}
