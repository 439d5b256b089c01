//! Which runs a folder should hold.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use npuz_core::Limits;
use serde::{Deserialize, Serialize};

/// Some solvers on a stretch of the corpus. A folder should hold the runs of all its batches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// The positions of the instances in the corpus, from 0.
    pub instances: Range<usize>,
    /// The solvers' names.
    pub solvers: Vec<String>,
    /// How often each solver runs on each instance.
    pub repeats: u32,
    /// The limits that the user set on each run.
    #[serde(with = "stored_limits")]
    pub limits: Limits,
}

impl Batch {
    /// The most repeats that a batch may ask for.
    pub const MAX_REPEATS: u32 = 1_000_000;

    /// The same runs, once the instance at each position has moved to `positions[position]`.
    pub fn moved(&self, positions: &[usize]) -> Vec<Self> {
        let mut moved: Vec<usize> =
            positions.iter().take(self.instances.end).skip(self.instances.start).copied().collect();
        moved.sort_unstable();
        let stretches = moved.chunk_by(|a, b| a + 1 == *b).map(|it| it[0]..it[0] + it.len());
        stretches.map(|instances| Self { instances, ..self.clone() }).collect()
    }

    /// Whether every run of `other` is a run of this batch.
    pub fn covers(&self, other: &Self) -> bool {
        self.instances.start <= other.instances.start
            && self.instances.end >= other.instances.end
            && self.repeats >= other.repeats
            && other.solvers.iter().all(|solver| self.solvers.contains(solver))
    }
}

/// One of several equal parts of an experiment, written `I/N` and counted from 1.
///
/// Instances are dealt out in turn, so each shard gets its part of the easy and of the hard ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

/// A text that is not a [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a shard; write I/N, as in 2/8, with I from 1 to N and N at most {max}",
    max = Shard::MAX_COUNT
)]
pub struct ShardError(String);

impl Shard {
    /// The most shards that an experiment may be split into.
    pub const MAX_COUNT: usize = 1_000_000;

    /// Shard `index` of `count`, if there is one.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        ((1..=count).contains(&index) && count <= Self::MAX_COUNT).then_some(Self { index, count })
    }

    /// Its number, from 1.
    pub const fn index(self) -> usize {
        self.index
    }

    /// The number of shards.
    pub const fn count(self) -> usize {
        self.count
    }

    /// Whether it holds the instance at this position of the corpus, from 0.
    pub const fn holds(self, position: usize) -> bool {
        position % self.count == self.index - 1
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let read =
            |(index, count): (&str, &str)| Self::new(index.parse().ok()?, count.parse().ok()?);
        text.split_once('/').and_then(read).ok_or_else(|| ShardError(text.to_owned()))
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

/// [`Limits`] as plain numbers, with `null` for no limit.
pub(crate) mod stored_limits {
    use std::time::Duration;

    use npuz_core::Limits;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    #[derive(Serialize, Deserialize)]
    struct Stored {
        seconds: Option<f64>,
        bytes: Option<u64>,
        nodes: Option<u64>,
    }

    pub fn serialize<S: Serializer>(limits: &Limits, serializer: S) -> Result<S::Ok, S::Error> {
        let seconds = crate::Status::TimeLimit.limit_among(*limits);
        Stored { seconds, bytes: limits.memory, nodes: limits.nodes }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Limits, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        // The longest of all times is rounded up when it is written.
        let longest = |seconds: f64| seconds >= Duration::MAX.as_secs_f64();
        let time =
            |it| if longest(it) { Ok(Duration::MAX) } else { Duration::try_from_secs_f64(it) };
        let time = stored.seconds.map(time).transpose();
        let mut limits = Limits::NONE;
        limits.time = time.map_err(de::Error::custom)?;
        limits.memory = stored.bytes;
        limits.nodes = stored.nodes;
        Ok(limits)
    }
}
