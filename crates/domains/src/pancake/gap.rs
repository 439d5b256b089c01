//! The gap heuristic (Helmert, 2010), and GAP-K as HOG2 defines it.
//!
//! There is a gap between two pancakes that touch if they do not touch in the goal, and under the
//! bottom one if it is not the goal's. A flip changes only what lies on the pancake under the
//! spatula, so it closes at most one gap, and the number of gaps is a consistent heuristic.

use npuz_core::Properties;
use npuz_core::graph::{Cost, Estimate, Heuristic};

use super::graph::{Flip, PancakeGraph, Stack};
use super::problem::{MAX_PANCAKES, PancakeProblem};

/// The number of gaps. It may ignore some, or all.
#[derive(Clone, Debug)]
pub struct Gap {
    height: usize,
    /// How many of the goal's top pancakes have no gaps beside them. `None` ignores every gap.
    ignored: Option<usize>,
    /// For each size, the set of the sizes that it may touch without a gap.
    fits: Box<[u128; MAX_PANCAKES]>,
    /// The set of the sizes that may lie on the plate without a gap.
    fits_plate: u128,
}

/// Where a stack's gaps are: bit i is set if there is one under the pancake at place i.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(4))]
pub struct Gaps {
    places: u128,
    count: u32,
}

impl Estimate for Gaps {
    #[inline]
    fn value(&self) -> Cost {
        self.count.into()
    }
}

impl Gap {
    /// The gaps on the way to the goal of `problem`, but for those between two pancakes of which one
    /// is among the goal's top `ignored`. A gap above the plate always counts.
    pub fn new(problem: &PancakeProblem, ignored: usize) -> Self {
        Self::towards(&problem.goal, Some(ignored))
    }

    /// Always 0. It is of this type so that each search is compiled once for both.
    pub fn zero(problem: &PancakeProblem) -> Self {
        Self::towards(&problem.goal, None)
    }

    fn towards(goal: &[u8], ignored: Option<usize>) -> Self {
        let height = goal.len();
        let mut fits = Box::new([u128::MAX; MAX_PANCAKES]);
        let Some(top) = ignored.map(|ignored| ignored.min(height)) else {
            return Self { height, ignored, fits, fits_plate: u128::MAX };
        };
        let set = |sizes: &[u8]| sizes.iter().fold(0, |set, size| set | 1_u128 << size);
        for (place, &size) in goal.iter().enumerate().skip(top) {
            let neighbours = &goal[place.saturating_sub(1)..height.min(place + 2)];
            fits[usize::from(size)] = (set(neighbours) | set(&goal[..top])) & !set(&[size]);
        }
        Self { height, ignored, fits, fits_plate: set(&goal[height - 1..]) }
    }

    /// Whether a pancake of this size would leave a gap on what lies at `place` in `stack`.
    #[inline]
    fn is_gap<const N: usize>(&self, size: u8, stack: &Stack<N>, place: usize) -> bool {
        let fits = match place < self.height {
            true => self.fits[usize::from(stack.0[place % N]) % MAX_PANCAKES],
            false => self.fits_plate,
        };
        fits >> size & 1 == 0
    }
}

impl<const N: usize> Heuristic<PancakeGraph<'_, N>> for Gap {
    type Estimate = Gaps;

    fn properties(&self) -> Properties {
        Properties::CONSISTENT
    }

    fn estimate(&self, _: &PancakeGraph<N>, stack: &Stack<N>) -> Gaps {
        let gaps = (0..self.height).filter(|&place| self.is_gap(stack.0[place], stack, place + 1));
        let places = gaps.fold(0, |places, place| places | 1_u128 << place);
        Gaps { places, count: places.count_ones() }
    }

    #[inline]
    fn estimate_child(
        &self,
        _: &PancakeGraph<N>,
        parent: &Stack<N>,
        &Gaps { places, count }: &Gaps,
        Flip(flipped): Flip,
    ) -> Gaps {
        // The gaps inside the flipped part turn over with it, and the top lands on what lay below.
        let spatula = u32::from(flipped) - 1;
        let inside = places.reverse_bits() >> (u128::BITS - spatula);
        let below = places >> spatula;
        let opens = self.is_gap(parent.0[0], parent, flipped.into());
        Gaps {
            places: (below & !1 | u128::from(opens)) << spatula | inside,
            count: count + u32::from(opens) - (below & 1) as u32,
        }
    }

    fn aimed_at(&self, _: &PancakeGraph<N>, target: &Stack<N>) -> Option<Self> {
        Some(Self::towards(&target.0[..self.height], self.ignored))
    }
}
