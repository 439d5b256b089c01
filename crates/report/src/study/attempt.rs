//! What one solver made of one instance, over all its repeats.

use std::ops::Range;

use npuz_record::{Row, Status};

use crate::stats::{Sample, branching_factor};
use crate::unit::Unit;

/// Any other value is from no search, and would overflow a ratio or stretch an axis to nothing.
const PLAUSIBLE: Range<f64> = 1e-12..1e30;

#[derive(Clone, Copy)]
pub(crate) struct Attempt<'a> {
    /// The first repeat that ended as the attempt does. Finished repeats have the same counts.
    pub row: &'a Row,
    /// Whether the numbers are those of a whole search, and so may be aggregated. An answer by
    /// parity is no search.
    pub is_complete: bool,
    seconds: f64,
    spread: Option<f64>,
    pub setup_seconds: f64,
}

impl<'a> Attempt<'a> {
    /// Repeats that were stopped rank as the slowest, so the attempt is finished if most are.
    pub fn of(repeats: impl Iterator<Item = &'a Row> + Clone, is_solvable: bool) -> Option<Self> {
        let time = |row: &Row| if row.status.is_finished() { row.seconds } else { f64::INFINITY };
        let times = Sample::new(repeats.clone().map(time))?;
        let seconds = times.median();
        let first =
            |wanted: &dyn Fn(Status) -> bool| repeats.clone().find(|row| wanted(row.status));
        let row = first(&|status| status == Status::Error)
            .or_else(|| first(&|status| status.is_finished() == seconds.is_finite()))
            .or_else(|| first(&|_| true))?;
        let is_complete = seconds.is_finite()
            && match row.status {
                Status::Solved => is_solvable,
                Status::Unsolvable => !is_solvable && row.expanded.is_some_and(|nodes| nodes > 0),
                _ => false,
            };
        let range = times.quantile(1.0) - times.quantile(0.0);
        let spread = Some(range / seconds).filter(|s| times.values().len() > 1 && s.is_finite());
        let setup_seconds = repeats.map(|row| row.setup_seconds).sum();
        Some(Self { row, is_complete, seconds, spread, setup_seconds })
    }

    /// The value of `measure`, if the search was complete and has one.
    pub fn value(&self, measure: Measure) -> Option<f64> {
        let row = self.is_complete.then_some(self.row)?;
        let count = |nodes: Option<u64>| nodes.map(|nodes| nodes as f64);
        let value = match measure {
            Measure::Expanded => count(row.expanded),
            // A search that starts at the goal may end before its first layer.
            Measure::BeforeLast => {
                count(row.expanded_before_last.or(row.expanded.filter(|&n| n == 0)))
            }
            Measure::Generated => count(row.generated),
            Measure::Time => Some(self.seconds),
            Measure::Spread => self.spread,
            Measure::Memory => Some(row.peak_bytes as f64),
            Measure::Rate => Some(count(row.generated)? / self.seconds),
            Measure::Branching => branching_factor(count(row.generated)?, row.length?),
            Measure::StartValue => row.h_start,
            Measure::Length => row.length.map(f64::from),
        };
        value.filter(|&value| value == 0.0 || PLAUSIBLE.contains(&value))
    }
}

/// A number that a run has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    Expanded,
    BeforeLast,
    Generated,
    /// The median over the repeats.
    Time,
    /// The range of the repeats' times, as a share of their median.
    Spread,
    Memory,
    Rate,
    Branching,
    StartValue,
    Length,
}

impl Measure {
    /// What a search costs.
    pub const COSTS: [Self; 5] =
        [Self::Expanded, Self::BeforeLast, Self::Generated, Self::Time, Self::Memory];

    /// Its name in CSV, which is that of `results.csv` where it is there.
    pub fn key(self) -> &'static str {
        self.describe().0
    }

    /// Its name at the head of a column.
    pub fn heading(self) -> &'static str {
        self.describe().1
    }

    /// Its name along an axis.
    pub fn title(self) -> &'static str {
        self.describe().2
    }

    pub fn unit(self) -> Unit {
        self.describe().3
    }

    /// Its name in the names of files and macros.
    pub fn slug(self) -> String {
        self.heading().to_lowercase().replace(' ', "-")
    }

    fn describe(self) -> (&'static str, &'static str, &'static str, Unit) {
        use Unit::*;
        match self {
            Self::Expanded => ("expanded", "Expanded", "Nodes expanded", Count),
            Self::BeforeLast => {
                ("expanded_before_last", "Before last layer", "Expanded before last layer", Count)
            }
            Self::Generated => ("generated", "Generated", "Nodes generated", Count),
            Self::Time => ("seconds", "Time", "Time", Seconds),
            Self::Spread => ("seconds_spread", "Spread", "Spread of repeats", Share),
            Self::Memory => ("peak_bytes", "Memory", "Peak memory", Bytes),
            Self::Rate => ("generated_per_second", "Speed", "Nodes generated per second", Rate),
            Self::Branching => {
                ("branching_factor", "Branching factor", "Effective branching factor", Decimals(2))
            }
            Self::StartValue => ("h_start", "Start value", "Heuristic value", Decimals(2)),
            Self::Length => ("length", "Length", "Solution length", Count),
        }
    }
}
