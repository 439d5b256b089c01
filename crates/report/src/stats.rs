//! Averages, quantiles and intervals.

use std::f64::consts::FRAC_PI_2;

const DEEPEST: u32 = 1 << 20;
/// With fewer values than this, an interval says more about its assumptions than about the data.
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
    /// Its 95% interval, by Student's t on the logarithms, if there are enough pairs.
    pub interval: Option<(f64, f64)>,
}

impl Ratio {
    /// The ratio of the first of each pair to the second, in which 0 counts as `least`.
    pub fn of(pairs: impl IntoIterator<Item = (f64, f64)>, least: f64) -> Option<Self> {
        let logs = Sample::new(pairs.into_iter().map(|(a, b)| (a.max(least) / b.max(least)).ln()))?;
        let interval = (logs.0.len() >= FEWEST_FOR_INTERVAL).then(|| interval_of_mean(&logs));
        let interval = interval.map(|(low, high)| (low.exp(), high.exp()));
        Some(Self { estimate: logs.mean().exp(), interval })
    }
}

fn interval_of_mean(sample: &Sample) -> (f64, f64) {
    let (mean, n) = (sample.mean(), sample.0.len());
    let variance = sample.0.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1) as f64;
    let reach = t_quantile(n - 1) * (variance / n as f64).sqrt();
    (mean - reach, mean + reach)
}

/// The t within which 95% of Student's distribution lies.
///
/// With t = √freedom · tan θ, the density of θ is proportional to cos θ to the power freedom − 1,
/// on a bounded range. So the areas are summed in thin strips, until they reach 95% of the whole.
fn t_quantile(freedom: usize) -> f64 {
    const STRIPS: usize = 500;
    let root = (freedom as f64).sqrt();
    // Beyond this angle the density is below e⁻⁵⁰.
    let width = FRAC_PI_2.min(10.0 / root) / STRIPS as f64;
    let area = |strip: usize| ((strip as f64 + 0.5) * width).cos().powf(freedom as f64 - 1.0);
    let (mut left, mut strip) = (0.95 * (0..STRIPS).map(area).sum::<f64>(), 0);
    while left > area(strip) {
        left -= area(strip);
        strip += 1;
    }
    root * ((strip as f64 + left / area(strip)) * width).tan()
}

/// Runs of which some are known only to need at least so much.
pub(crate) struct Censored {
    /// Each run at the least that it can need, and at the most.
    least: Sample,
    most: Sample,
}

impl Censored {
    /// Each run is a pair of bounds, which are equal if it is known.
    pub fn new(runs: impl IntoIterator<Item = (f64, f64)>) -> Option<Self> {
        let (least, most): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        Some(Self { least: Sample::new(least)?, most: Sample::new(most)? })
    }

    pub fn runs(&self) -> usize {
        self.most.0.len()
    }

    pub fn unsolved(&self) -> usize {
        self.runs() - self.most.0.partition_point(|value| value.is_finite())
    }

    /// The quantile, or infinity if an unsolved run could change it.
    pub fn quantile(&self, share: f64) -> f64 {
        let most = self.most.quantile(share);
        if most == self.least.quantile(share) { most } else { f64::INFINITY }
    }

    /// What the quantile is at least.
    pub fn floor(&self, share: f64) -> f64 {
        let largest = self.least.0.iter().rfind(|value| value.is_finite()).unwrap_or(&0.0);
        self.least.quantile(share).min(*largest)
    }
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
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{RngCore, SeedableRng};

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
    fn students_quantiles_are_those_of_the_printed_tables() {
        for (freedom, t) in [(4, 2.776_445), (9, 2.262_157), (30, 2.042_272), (1000, 1.962_339)] {
            assert_near(t_quantile(freedom), t, 1e-4);
        }
    }

    #[test]
    fn intervals_cover_the_true_ratio_95_times_in_100() {
        const TRIALS: usize = 2000;
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut uniform = || (f64::from(random.next_u32()) + 0.5) / 2f64.powi(32);
        // The logarithms have the mean 0: they are normal, flat, and have long tails.
        let shapes: [fn(f64, f64) -> f64; 3] = [
            |u, v| (-2.0 * u.ln()).sqrt() * (std::f64::consts::TAU * v).cos(),
            |u, _| u - 0.5,
            |u, v| (u / v).ln(),
        ];
        for (shape, n) in shapes.into_iter().flat_map(|shape| [5, 10, 40].map(|n| (shape, n))) {
            let covers = |_: &usize| {
                let pairs = (0..n).map(|_| (3.0 * shape(uniform(), uniform()).exp(), 1.0));
                let (low, high) = Ratio::of(pairs, 1e-30).unwrap().interval.unwrap();
                (low..high).contains(&3.0)
            };
            let share = (0..TRIALS).filter(covers).count() as f64 / TRIALS as f64;
            assert!((0.925..0.975).contains(&share), "{share} at n = {n}");
        }
    }

    #[test]
    fn the_interval_of_a_large_sample_is_the_normal_one() {
        // The logs are ±1, so the standard error is 1/√n.
        let e = std::f64::consts::E;
        let pairs = (0..40_000).map(|i| if i % 2 == 0 { (e, 1.0) } else { (1.0, e) });
        let (low, high) = Ratio::of(pairs, 1.0).unwrap().interval.unwrap();
        assert_near(low.ln(), -1.96 / 200.0, 1e-3);
        assert_near(high.ln(), 1.96 / 200.0, 1e-3);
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
