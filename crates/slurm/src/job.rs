//! One call of `sbatch`.

use std::fmt;

/// What a job does. It displays as the end of the job's name, by which later calls know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Setup,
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
            Self::Setup => "tables",
            Self::Shards { .. } => "shards",
            Self::Merge => "merge",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let offset = text.split_once('+').map_or(Some(0), |(_, offset)| offset.parse().ok())?;
        let stages = [Self::Setup, Self::Shards { offset }, Self::Merge];
        stages.into_iter().find(|stage| stage.to_string() == text)
    }

    /// Whether a job of this stage waits for one of the `earlier` stage.
    pub fn awaits(self, earlier: Self) -> bool {
        match self {
            Self::Setup => false,
            Self::Shards { .. } => earlier == Self::Setup,
            Self::Merge => true,
        }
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

/// A job to submit. It displays as its purpose.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub stage: Stage,
    /// The shards of an array, in order.
    pub shards: Vec<usize>,
}

impl Job {
    pub fn single(stage: Stage) -> Self {
        Self { stage, shards: Vec::new() }
    }

    /// The fewest arrays for `shards` whose task numbers are at most `size`.
    pub fn arrays(shards: &[usize], size: usize) -> impl Iterator<Item = Self> {
        let offset = move |shard: usize| (shard - 1) / size * size;
        shards.chunk_by(move |&a, &b| offset(a) == offset(b)).map(move |shards| Self {
            stage: Stage::Shards { offset: offset(shards[0]) },
            shards: shards.to_vec(),
        })
    }
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.stage, &self.shards[..]) {
            (Stage::Setup, _) => f.write_str("set up the solvers"),
            (Stage::Shards { .. }, [shard]) => write!(f, "run shard {shard}"),
            (Stage::Shards { .. }, shards) => write!(f, "run shards {}", ranges(shards)),
            (Stage::Merge, _) => f.write_str("merge, verify and report"),
        }
    }
}

/// Rising numbers as in `1-3,7`.
pub(crate) fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
