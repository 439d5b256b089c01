//! Averages, quantiles and intervals.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

const BOOTSTRAP_SEED: u64 = 15;
const RESAMPLES: usize = 2000;
/// The most values in one resample.
const RESAMPLE_SIZE: usize = 1000;
const DEEPEST: u32 = 1 << 20;
/// With fewer values than this, a bootstrap interval is far narrower than it should be.
pub(crate) const FEWEST_FOR_INTERVAL: usize = 5;

/// At least one value, in order. Infinity stands for a run that was stopped.
pub(crate) struct Sample(Vec<f64>);

impl Sample {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    /// The values, smallest first.
    pub fn values(&self) -> &[f64] {
        &self.0
    }

    pub fn sum(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn mean(&self) -> f64 {
        self.sum() / self.0.len() as f64
    }

    /// The geometric mean, in which 0 counts as `least` unless every value is 0.
    pub fn geometric_mean(&self, least: f64) -> f64 {
        if self.quantile(0.0) == self.quantile(1.0) {
            return self.0[0];
        }
        let logs = self.0.iter().map(|value| value.max(least).ln());
        (logs.sum::<f64>() / self.0.len() as f64).exp()
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// Interpolates between neighbours, as R and NumPy do by default.
    pub fn quantile(&self, share: f64) -> f64 {
        let place = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[place.floor() as usize], self.0[place.ceil() as usize]);
        if below == above { below } else { below + (above - below) * place.fract() }
    }
}

/// How many times one series is another, pair by pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ratio {
    /// The geometric mean of the pairs' ratios.
    pub estimate: f64,
    /// Its 95% percentile bootstrap interval, if there are enough pairs.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    /// The ratio of the first of each pair to the second, in which 0 counts as `least`.
    pub fn of(pairs: impl IntoIterator<Item = (f64, f64)>, least: f64) -> Option<Self> {
        let logs = Sample::new(pairs.into_iter().map(|(a, b)| (a.max(least) / b.max(least)).ln()))?;
        let interval = (logs.0.len() >= FEWEST_FOR_INTERVAL).then(|| bootstrap_mean(&logs));
        let interval = interval.map(|(low, high)| (low.exp(), high.exp()));
        Some(Self { estimate: logs.mean().exp(), interval })
    }
}

/// A large sample is resampled m out of n, and the deviations are shrunk by √(m/n), so that the
/// cost does not grow with the corpus.
fn bootstrap_mean(sample: &Sample) -> (f64, f64) {
    let values = sample.values();
    let size = values.len().min(RESAMPLE_SIZE);
    let (mean, shrink) = (sample.mean(), (size as f64 / values.len() as f64).sqrt());
    let mut random = ChaCha8Rng::seed_from_u64(BOOTSTRAP_SEED);
    let mut draw = || values[((u64::from(random.next_u32()) * values.len() as u64) >> 32) as usize];
    let means = (0..RESAMPLES).map(|_| (0..size).map(|_| draw()).sum::<f64>() / size as f64);
    let means = Sample::new(means).expect("there are resamples");
    let bound = |share| mean + (means.quantile(share) - mean) * shrink;
    (bound(0.025), bound(0.975))
}

/// The b for which a uniform tree of `depth` has `nodes` = 1 + b + b² + … + b^depth.
pub(crate) fn branching_factor(nodes: f64, depth: u32) -> Option<f64> {
    // A row that was edited by hand may claim any depth, and each step below costs that much.
    if !(1..=DEEPEST).contains(&depth) || nodes <= 1.0 {
        return None;
    }
    // The sum is convex, so Newton's method comes straight down from a b that is too large.
    let mut b = nodes.powf(1.0 / f64::from(depth));
    loop {
        let horner = |(sum, slope): (f64, f64), _| (sum * b + 1.0, slope * b + sum);
        let (sum, slope) = (0..depth).fold((1.0, 0.0), horner);
        let step = (sum - nodes) / slope;
        b -= step;
        if step <= b * 1e-8 {
            return Some(b);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_near(value: f64, expected: f64, tolerance: f64) {
        assert!((value / expected - 1.0).abs() <= tolerance, "{value} is not {expected}");
    }

    #[test]
    fn averages_and_quartiles_are_numpys() {
        let sample = Sample::new([3.0, 1.0, 4.0, 1.0, 5.0, 9.0, 2.0, 6.0, 5.0, 35.0]).unwrap();
        assert_near(sample.mean(), 7.1, 1e-14);
        assert_near(sample.geometric_mean(1.0), 4.031_450_256_370_361, 1e-14);
        assert_eq!([0.25, 0.5, 0.75].map(|share| sample.quantile(share)), [2.25, 4.5, 5.75]);
    }

    #[test]
    fn a_quantile_that_leans_on_a_stopped_run_is_unknown() {
        let stopped = f64::INFINITY;
        let sample = Sample::new([stopped, 1.0, 3.0, stopped, 2.0]).unwrap();
        assert_eq!([0.5, 0.6, 0.75].map(|share| sample.quantile(share)), [3.0, stopped, stopped]);
    }

    #[test]
    fn one_zero_does_not_wipe_out_a_geometric_mean() {
        assert_near(Sample::new([0.0, 100.0]).unwrap().geometric_mean(1.0), 10.0, 1e-14);
        assert_eq!(Sample::new([0.0, 0.0]).unwrap().geometric_mean(1.0), 0.0);
    }

    #[test]
    fn the_interval_is_scipys() {
        // scipy.stats.bootstrap of gmean, by percentiles, with 200,000 resamples.
        let pair =
            |i: u32| (f64::from(i * i * 7 % 31 + 1) * 10.0, f64::from(i * 13 % 17 + 1) * 3.0);
        let ratio = Ratio::of((1..=40).map(pair), 1.0).unwrap();
        assert_near(ratio.estimate, 4.388_335_658_336_494, 1e-13);
        let (low, high) = ratio.interval.unwrap();
        assert_near(low, 3.137, 0.025);
        assert_near(high, 6.130, 0.025);
    }

    #[test]
    fn the_interval_of_a_large_sample_is_the_normal_one() {
        // The logs are ±1, so the standard error is 1/√n.
        let e = std::f64::consts::E;
        let pairs = (0..40_000).map(|i| if i % 2 == 0 { (e, 1.0) } else { (1.0, e) });
        let (low, high) = Ratio::of(pairs, 1.0).unwrap().interval.unwrap();
        assert_near(low.ln(), -1.96 / 200.0, 0.1);
        assert_near(high.ln(), 1.96 / 200.0, 0.1);
    }

    #[test]
    fn four_pairs_get_no_interval() {
        assert_eq!(Ratio::of([(2.0, 1.0); 4], 1.0).unwrap().interval, None);
    }

    #[test]
    fn branching_factors_are_those_of_known_trees() {
        // Russell and Norvig's example: 52 nodes below the root, and a solution at depth 5.
        assert_near(branching_factor(53.0, 5).unwrap(), 1.92, 0.003);
        assert_near(branching_factor(2f64.powi(41) - 1.0, 40).unwrap(), 2.0, 1e-12);
        assert_near(branching_factor(501.0, 500).unwrap(), 1.0, 1e-12);
        assert_eq!(branching_factor(1.0, 0), None);
    }
}
