//! What it costs to move a tile.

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
}
