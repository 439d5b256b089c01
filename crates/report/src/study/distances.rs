//! A cohort's instances by distance.

use super::Cohort;
use crate::unit::brief;

/// Fewer instances than this make a median that is mostly noise.
const FEWEST: usize = 3;
/// This many distances are shown as they are, however few instances they have.
const NEVER_BINNED: usize = 5;
/// Real costs give each instance a distance of its own, and a table has room for about so many.
const MOST_BINS: usize = 64;

/// The instances of one distance, or of a few that are next to each other.
pub(crate) struct Bin {
    pub least: f64,
    pub most: f64,
    pub mean: f64,
    pub instances: Vec<usize>,
}

impl Bin {
    /// `31` or `30–31`.
    pub fn label(&self) -> String {
        let [least, most] = [self.least, self.most].map(brief);
        if least == most { least } else { format!("{least}–{most}") }
    }
}

impl Cohort<'_> {
    /// The instances whose distance is known, nearest first. One distance is never split.
    pub fn by_distance(&self) -> Vec<Bin> {
        let known = self.instances.iter().filter_map(|&i| Some((self.study.distance(i)?, i)));
        let mut known: Vec<(f64, usize)> = known.collect();
        known.sort_by(|a, b| a.0.total_cmp(&b.0));
        let equals: Vec<_> = known.chunk_by(|a, b| a.0 == b.0).collect();
        let enough = match equals.len() {
            ..=NEVER_BINNED => 1,
            distances if distances <= MOST_BINS => FEWEST,
            _ => FEWEST.max(known.len().div_ceil(MOST_BINS / 2)),
        };
        let (mut bins, mut left) = (Vec::<Vec<(f64, usize)>>::new(), known.len());
        for equal in equals {
            match bins.last_mut() {
                Some(last) if last.len() < enough || left < enough => last.extend(equal),
                _ => bins.push(equal.to_vec()),
            }
            left -= equal.len();
        }
        let bin = |members: Vec<(f64, usize)>| Bin {
            least: members[0].0,
            most: members[members.len() - 1].0,
            mean: members.iter().map(|member| member.0).sum::<f64>() / members.len() as f64,
            instances: members.into_iter().map(|member| member.1).collect(),
        };
        bins.into_iter().map(bin).collect()
    }
}
