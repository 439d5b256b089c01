//! The order in which open states are expanded.

use npuz_core::{Cost, Guarantee};
use npuz_store::{End, Priority};

/// The factor on h, as a fraction, so that equal f-values are equal on every machine.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    given: f64,
    numerator: u64,
    denominator: u64,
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

/// Which of the states with the least f goes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tie {
    /// The deepest, and of those the newest.
    #[default]
    HighG,
    /// The shallowest, and of those the newest.
    LowG,
    /// The oldest.
    Fifo,
    /// The newest.
    Lifo,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Order {
    pub weight: Weight,
    pub tie: Tie,
}

impl Order {
    #[inline]
    pub fn priority(&self, g: Cost, h: Cost) -> Priority {
        let cost = u64::from(g) * self.weight.denominator + u64::from(h) * self.weight.numerator;
        let tie = match self.tie {
            Tie::HighG => !g,
            Tie::LowG => g,
            Tie::Fifo | Tie::Lifo => 0,
        };
        Priority { cost, tie }
    }

    /// Which of the states of one priority goes first.
    pub fn end(&self) -> End {
        if self.tie == Tie::Fifo { End::Oldest } else { End::Newest }
    }

    /// f, rounded down.
    pub fn f(&self, priority: Priority) -> Cost {
        Cost::try_from(priority.cost / self.weight.denominator).unwrap_or(Cost::MAX)
    }

    /// Whether [`Order::g`] holds.
    pub fn implies_g(&self) -> bool {
        matches!(self.tie, Tie::HighG | Tie::LowG)
    }

    #[inline]
    pub fn g(&self, priority: Priority) -> Cost {
        if self.tie == Tie::HighG { !priority.tie } else { priority.tie }
    }

    #[inline]
    pub fn h(&self, priority: Priority, g: Cost) -> Cost {
        ((priority.cost - u64::from(g) * self.weight.denominator) / self.weight.numerator) as Cost
    }
}
