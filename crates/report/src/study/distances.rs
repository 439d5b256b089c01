//! A cohort's instances by distance.

use super::Cohort;
use crate::stats::Sample;
use crate::unit::brief;

/// Fewer instances than this make a median that is mostly noise.
const FEWEST: usize = 3;
/// This many distances are shown as they are, however few instances they have.
const NEVER_BINNED: usize = 5;
/// Real costs give each instance a distance of its own, and a table has room for about so many.
const MOST_BINS: usize = 64;

/// One distance, or a few that are next to each other, with the median over their instances.
/// Against a mean, the median of an admissible heuristic could lie above the distance.
pub(crate) struct Bin {
    pub least: f64,
    pub most: f64,
    pub median: f64,
}

impl Bin {
    /// `31` or `30–31`.
    pub fn label(&self) -> String {
        let [least, most] = [self.least, self.most].map(brief);
        if least == most { least } else { format!("{least}–{most}") }
    }
}

impl Cohort<'_> {
    /// The distances that are known, in bins, nearest first. One distance is never split.
    pub fn by_distance(&self) -> Vec<Bin> {
        let mut known: Vec<f64> =
            self.instances.iter().filter_map(|&i| self.study.distance(i)).collect();
        known.sort_unstable_by(f64::total_cmp);
        let equals: Vec<_> = known.chunk_by(|a, b| a == b).collect();
        let enough = match equals.len() {
            ..=NEVER_BINNED => 1,
            distances if distances <= MOST_BINS => FEWEST,
            _ => FEWEST.max(known.len().div_ceil(MOST_BINS / 2)),
        };
        let (mut bins, mut left) = (Vec::<Vec<f64>>::new(), known.len());
        for equal in equals {
            match bins.last_mut() {
                Some(last) if last.len() < enough || left < enough => last.extend(equal),
                _ => bins.push(equal.to_vec()),
            }
            left -= equal.len();
        }
        let bin = |it: Sample| Bin {
            least: it.quantile(0.0),
            most: it.quantile(1.0),
            median: it.median(),
        };
        bins.into_iter().filter_map(Sample::new).map(bin).collect()
    }
}
