//! The order in which items leave a queue.

/// An item's place in a queue: the lowest `cost` comes first, and among those the lowest `tie`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority {
    /// What the search minimises, such as f.
    pub cost: u64,
    /// What decides between equal costs.
    pub tie: u32,
}

/// Which items of a bucket leave first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    /// First in, first out.
    Oldest,
    /// Last in, first out.
    Newest,
}

/// A [`Priority`] whose tie can hold any cost of a graph, such as g under real costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank {
    /// What the search minimises, such as f.
    pub cost: u64,
    /// What decides between equal costs. `!g` puts the deepest first.
    pub tie: u64,
}

impl Rank {
    /// `self < other` in one subtraction, since a branch on each part would be mispredicted.
    #[inline(always)]
    pub(crate) fn precedes(self, other: Self) -> bool {
        self.cost.borrowing_sub(other.cost, self.tie < other.tie).1
    }
}
