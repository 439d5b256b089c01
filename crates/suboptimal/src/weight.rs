//! The option `weight`.

use npuz_core::graph::{Cost, Graph};
use npuz_core::{Guarantee, Options, Properties, SpecError};

const MILLION: u64 = 1_000_000;

/// `cost` in units that are small enough to be multiplied by a fraction and rounded: thousandths of a
/// whole cost. Real costs are in such units already.
#[inline]
pub fn fine<G: Graph>(graph: &G, cost: Cost) -> Cost {
    if graph.has_real_costs() { cost } else { cost.saturating_mul(1000) }
}

/// A factor from 1 to 1000.
#[derive(Clone, Copy, Debug)]
pub struct Weight {
    pub given: f64,
    /// Rounded down, which keeps the promise of `given`.
    millionths: u64,
}

impl Weight {
    /// The weight that `options` give, or else 2.
    pub fn of(options: &Options) -> Result<Self, SpecError> {
        let given = options.number("weight", 1.0..=1000.0)?.unwrap_or(2.0);
        // Without the allowance, 1.15 would come out a millionth short.
        Ok(Self { given, millionths: (given * MILLION as f64 + 1e-6) as u64 })
    }

    /// The weight times `cost`, rounded down.
    #[inline]
    pub fn times(self, cost: Cost) -> Cost {
        // In two parts, since a division of 128 bits is slow.
        let (millions, rest) = (cost / MILLION, cost % MILLION);
        millions.saturating_mul(self.millionths).saturating_add(rest * self.millionths / MILLION)
    }

    /// The promise of a search that stays within the weight times the least f.
    pub fn guarantee(self, heuristic: Properties) -> Guarantee {
        match heuristic.admissible {
            false => Guarantee::Valid,
            true if self.given == 1.0 => Guarantee::Optimal,
            true => Guarantee::Within(self.given),
        }
    }
}
