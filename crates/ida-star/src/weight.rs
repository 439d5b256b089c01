//! f = g + W·h in integers.

use npuz_core::graph::{self, Cost, Graph, ONE};

/// How f is made of g and h in one graph.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Weight {
    /// f = g + h.
    One,
    /// Real costs are fine enough to round W·h to one of them.
    OfRealCosts(f64),
    /// Whole costs are not, so f is counted in parts of [`ONE`], as is this weight.
    OfWholeCosts(Cost),
}

impl Weight {
    /// The greatest weight that a spec may ask for.
    pub const MOST: f64 = 1000.0;

    pub fn new(graph: &impl Graph, weight: f64) -> Self {
        match (weight == 1.0, graph.has_real_costs()) {
            (true, _) => Self::One,
            (false, true) => Self::OfRealCosts(weight),
            (false, false) => Self::OfWholeCosts(graph::real(weight)),
        }
    }

    #[inline]
    pub fn f(self, g: Cost, h: Cost) -> Cost {
        match self {
            Self::One => g.saturating_add(h),
            Self::OfRealCosts(weight) => g.saturating_add((weight * h as f64) as Cost),
            Self::OfWholeCosts(weight) => {
                g.saturating_mul(ONE).saturating_add(h.saturating_mul(weight))
            }
        }
    }

    /// The f that stands for the number 1.
    pub fn unit(self, graph: &impl Graph) -> Cost {
        if self == Self::One && !graph.has_real_costs() { 1 } else { ONE }
    }
}
