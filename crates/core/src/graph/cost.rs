//! Costs as integers, so that ties, and with them node counts, are the same on every machine.

/// The cost of a move or a path, or an estimate of one: a whole number or, in a graph with
/// [real costs](super::Graph::has_real_costs), so many parts of [`ONE`].
pub type Cost = u64;

/// The real cost 1.
///
/// It is the least common multiple of 1 to 25, so that fractions up to 1/25 and hundredths are
/// exact: 1/2 + 1/3 + 1/6 ties with 1, as it does on paper. Other costs are rounded by less than
/// 2·10⁻¹¹, and a path may cost up to 689 million.
pub const ONE: Cost = 26_771_144_400;

/// The real cost that is nearest to `number`.
pub fn real(number: f64) -> Cost {
    (number * ONE as f64).round() as Cost
}
