//! What it costs to move a tile.

use npuz_core::graph::{Cost, ONE, real};

/// What it costs to move tile t on a board of n cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Costs {
    /// 1.
    #[default]
    Unit,
    /// t.
    Heavy,
    /// 1/t.
    Inverse,
    /// √t.
    Sqrt,
    /// n − t.
    Reverse,
    /// 1 + 1/(1 + t).
    Fractional,
}

impl Costs {
    /// Every kind.
    pub const ALL: [Self; 6] =
        [Self::Unit, Self::Heavy, Self::Inverse, Self::Sqrt, Self::Reverse, Self::Fractional];

    /// The spec of the domain with these costs.
    pub const fn spec(self) -> &'static str {
        match self {
            Self::Unit => "tiles",
            Self::Heavy => "tiles:heavy",
            Self::Inverse => "tiles:inverse",
            Self::Sqrt => "tiles:sqrt",
            Self::Reverse => "tiles:reverse",
            Self::Fractional => "tiles:fractional",
        }
    }

    /// Whether they are parts of [`ONE`], and not whole numbers.
    pub const fn are_real(self) -> bool {
        matches!(self, Self::Inverse | Self::Sqrt | Self::Fractional)
    }

    /// What each tile costs to move on a board of this many cells. The blank's entry is 0.
    pub fn by_tile(self, cells: usize) -> Box<[Cost]> {
        let cells = cells as Cost;
        let cost = |tile: Cost| match self {
            _ if tile == 0 => 0,
            Self::Unit => 1,
            Self::Heavy => tile,
            Self::Inverse => real(1.0 / tile as f64),
            Self::Sqrt => square_root(tile),
            Self::Reverse => cells - tile,
            Self::Fractional => ONE + real(1.0 / (1 + tile) as f64),
        };
        (0..cells).map(cost).collect()
    }
}

/// Rounds √8 as twice the rounded √2, so that sums that are equal on paper tie in a search.
fn square_root(number: Cost) -> Cost {
    let divides = |root: &Cost| number.is_multiple_of(root * root);
    let whole = (1..=number.isqrt()).rfind(divides).unwrap_or(1);
    whole * real(((number / (whole * whole)) as f64).sqrt())
}
