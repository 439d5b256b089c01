//! The weight of weighted A*.

use npuz_core::Guarantee;

/// The factor on h, as a fraction, so that equal f-values are equal on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    given: f64,
    pub numerator: u64,
    pub denominator: u64,
}

impl Weight {
    pub const MOST: f64 = 1000.0;

    /// Rounds down to a millionth, which keeps the promise of `given`.
    pub fn new(given: f64) -> Self {
        // Without the allowance, 1.15 would come out a millionth short.
        let (mut numerator, mut denominator) = ((given * 1e6 + 1e-6) as u64, 1_000_000);
        for factor in [2, 5] {
            while numerator % factor == 0 && denominator % factor == 0 {
                (numerator, denominator) = (numerator / factor, denominator / factor);
            }
        }
        Self { given, numerator, denominator }
    }

    pub fn guarantee(self) -> Guarantee {
        if self.given == 1.0 { Guarantee::Optimal } else { Guarantee::Within(self.given) }
    }
}

impl Default for Weight {
    fn default() -> Self {
        Self::new(1.0)
    }
}
