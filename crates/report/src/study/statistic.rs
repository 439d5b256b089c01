//! The numbers of `summary.csv`, of which every aggregate table and figure is made.

use npuz_core::{SpecError, closest};
use npuz_record::{Spread, Status};

use super::{Entry, Measure};
use crate::stats::Sample;
use crate::table::Best;
use crate::text::capitalised;
use crate::unit::Unit;

/// What the column of a solver's own counter begins with.
pub(crate) const COUNTER: &str = "counter_";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Average {
    Mean,
    Geometric,
    Median,
    /// No average, but taken where one would be.
    Greatest,
}

impl Average {
    pub const ALL: [Self; 3] = [Self::Mean, Self::Geometric, Self::Median];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Geometric => "geomean",
            Self::Median => "median",
            Self::Greatest => "max",
        }
    }

    pub fn of(self, sample: &Sample, unit: Unit) -> f64 {
        match self {
            Self::Mean => sample.mean(),
            Self::Geometric => sample.geometric_mean(unit.least()),
            Self::Median => sample.median(),
            Self::Greatest => sample.quantile(1.0),
        }
    }

    /// The ends of a `spread` around this average. Nothing that is measured is below 0, so no end is.
    fn ends(self, spread: Spread, sample: &Sample, unit: Unit) -> Option<(f64, f64)> {
        let around = |middle: f64, it: &Sample| it.deviation().map(|by| (middle - by, middle + by));
        let logs = || sample.logs(unit.least());
        let raised = |(low, high): (f64, f64)| (low.exp(), high.exp());
        let (low, high) = match (spread, self) {
            (Spread::Quartiles, _) => (sample.quantile(0.25), sample.quantile(0.75)),
            _ if self == Self::Geometric && sample.quantile(1.0) == 0.0 => (0.0, 0.0),
            (Spread::Sd, Self::Geometric) => raised(around(logs().mean(), &logs())?),
            (Spread::Sd, _) => around(self.of(sample, unit), sample)?,
            (Spread::Ci, Self::Mean) => sample.interval_of_mean()?,
            (Spread::Ci, Self::Geometric) => raised(logs().interval_of_mean()?),
            (Spread::Ci, Self::Median) => sample.interval_of_median()?,
            (Spread::Ci, Self::Greatest) => return None,
        };
        Some((low.max(0.0), high))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Statistic<'a> {
    /// The instances that a solver has rows for.
    Instances,
    Ended(Status),
    Wrong,
    /// The instances that the averages are over.
    N,
    Of(Measure, Average),
    Counter(&'a str, Average),
    Quality,
    Spread,
    Rate,
    Setup,
    /// The median over unsolved runs too, where they cannot change it.
    CensoredMedian(Measure),
    /// The share of its solutions that are as cheap as the best known.
    Cheapest,
}

impl<'a> Statistic<'a> {
    pub fn mean(measure: Measure) -> Self {
        Self::Of(measure, Average::Mean)
    }

    /// The one whose [key](Self::key) is `name`. Any counter is taken, since only a run shows which
    /// there are.
    pub fn named(name: &'a str) -> Result<Self, SpecError> {
        use Measure::*;
        let averages = || Average::ALL.into_iter().chain([Average::Greatest]);
        let counter = |average: Average| {
            let counter = name.strip_prefix(COUNTER)?.strip_suffix(average.name())?;
            Some(Self::Counter(counter.strip_suffix('_')?, average))
        };
        let measures = Measure::EFFORTS
            .into_iter()
            .chain([PeakBytes, CpuTime, Length, Cost, CostRatio, StartValue, Branching]);
        let mut known = vec![
            Self::Instances,
            Self::Wrong,
            Self::N,
            Self::Quality,
            Self::Spread,
            Self::Rate,
            Self::Setup,
        ];
        known.extend(Status::ALL.map(Self::Ended));
        // Of equally near names the last is suggested, and that should be the mean.
        known.extend(
            measures.flat_map(|measure| averages().rev().map(move |it| Self::Of(measure, it))),
        );
        known.extend(averages().filter_map(counter));
        let keys: Vec<String> = known.iter().map(|statistic| statistic.key()).collect();
        if let Some(place) = keys.iter().position(|key| key == name) {
            return Ok(known[place]);
        }
        let mean = format!("{}_mean", name.replace("time", "seconds"));
        let meant = if keys.contains(&mean) { &mean } else { name };
        let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
        let remedy = match closest(meant, keys) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "write one such as solved, expanded_mean or seconds_median".to_owned(),
        };
        Err(SpecError::new(format!("summary.csv has no number `{name:.80}`; {remedy}")))
    }

    /// The ends of a `spread` around it. A quality is at most 1, so no end of one is greater.
    pub fn ends(self, spread: Spread, sample: &Sample, unit: Unit) -> Option<(f64, f64)> {
        let (low, high) = self.average()?.ends(spread, sample, unit)?;
        Some((low, if self == Self::Quality { high.min(1.0) } else { high }))
    }

    /// Its name in CSV.
    pub fn key(self) -> String {
        match self {
            Self::Instances => "instances".to_owned(),
            Self::Ended(status) => status.name().replace('-', "_"),
            Self::Wrong => "wrong".to_owned(),
            Self::N => "n".to_owned(),
            Self::Of(measure, average) => format!("{}_{}", measure.key(), average.name()),
            Self::Counter(name, average) => format!("{COUNTER}{name}_{}", average.name()),
            Self::Quality => "quality_mean".to_owned(),
            Self::Spread => Measure::Spread.key().to_owned(),
            Self::Rate => Measure::Rate.key().to_owned(),
            Self::Setup => "setup_seconds".to_owned(),
            Self::CensoredMedian(_) => "median".to_owned(),
            Self::Cheapest => "shortest_share".to_owned(),
        }
    }

    /// Its name at the head of a column, without the kind of average.
    pub fn heading(self) -> String {
        match self {
            Self::Of(Measure::StartValue, _) => "h".to_owned(),
            Self::Of(measure, _) => measure.heading().to_owned(),
            Self::Counter(name, _) => name.to_owned(),
            Self::N => self.key(),
            Self::Quality => "Quality".to_owned(),
            Self::Spread => Measure::Spread.heading().to_owned(),
            Self::Rate => Measure::Rate.heading().to_owned(),
            Self::Setup => "Set-up".to_owned(),
            _ => capitalised(&self.key().replace('_', " ")),
        }
    }

    /// Its name along an axis, or over several columns.
    pub fn title(self) -> String {
        match self {
            Self::Of(measure, average) => format!("{}, {}", measure.title(), average.name()),
            Self::Counter(name, average) => format!("{name}, {}", average.name()),
            Self::Ended(Status::Solved) => "Instances solved".to_owned(),
            Self::Quality => "Best known / cost, mean".to_owned(),
            Self::Rate => Measure::Rate.title().to_owned(),
            Self::CensoredMedian(measure) => measure.title().to_owned(),
            _ => self.heading(),
        }
    }

    pub fn unit(self) -> Unit {
        match self {
            Self::Of(measure, _) if measure.unit() != Unit::Count => measure.unit(),
            Self::Of(_, Average::Mean | Average::Geometric)
            | Self::Counter(_, Average::Mean | Average::Geometric) => Unit::Average,
            Self::Quality => Unit::Decimals(3),
            Self::Spread | Self::Cheapest => Unit::Share,
            Self::CensoredMedian(measure) => measure.unit(),
            Self::Rate => Unit::Rate,
            Self::Setup => Unit::RoughSeconds,
            _ => Unit::Count,
        }
    }

    /// Which end of it is good, if either is.
    pub fn best(self) -> Option<Best> {
        match self {
            Self::Of(Measure::StartValue, _)
            | Self::Ended(Status::Solved)
            | Self::Quality
            | Self::Cheapest
            | Self::Rate => Some(Best::Most),
            Self::Of(..) => Some(Best::Least),
            _ => None,
        }
    }

    /// Whether it is over finished runs alone, and so over the instances that all rivals finished.
    pub fn is_over_finished(self) -> bool {
        use Statistic::*;
        matches!(self, Of(..) | Counter(..) | Spread | Rate | Cheapest)
    }

    /// The kind of average that it is, if it is one of a value on each instance.
    pub fn average(self) -> Option<Average> {
        match self {
            Self::Of(_, average) | Self::Counter(_, average) => Some(average),
            Self::Quality => Some(Average::Mean),
            _ => None,
        }
    }

    /// Those values, with their unit.
    pub fn sample(self, entry: Entry) -> Option<(Sample, Unit)> {
        match self {
            Self::Of(measure, _) => Some((entry.sample(measure)?, measure.unit())),
            Self::Counter(name, _) => Some((entry.counter(name)?, Unit::Count)),
            Self::Quality => Some((entry.quality()?, self.unit())),
            _ => None,
        }
    }

    pub fn of(self, entry: Entry) -> Option<f64> {
        match self {
            Self::Instances => Some(entry.attempts().count() as f64),
            Self::Ended(status) => Some(entry.tally(|own| own == status) as f64),
            Self::Wrong => Some(entry.wrong() as f64),
            Self::N => Some(entry.common.len() as f64),
            Self::Spread => entry.spread(),
            Self::Rate => entry.rate(),
            Self::Setup => Some(entry.setup_seconds()),
            Self::CensoredMedian(measure) => Some(entry.censored(measure)?.quantile(0.5)),
            Self::Cheapest => {
                let ratios = entry.sample(Measure::CostRatio)?;
                Some(Sample::new(ratios.values().iter().map(|&it| f64::from(it <= 1.0)))?.mean())
            }
            _ => self.sample(entry).zip(self.average()).map(|((it, unit), how)| how.of(&it, unit)),
        }
    }
}
