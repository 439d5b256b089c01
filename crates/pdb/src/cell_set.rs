//! Sets of cells as bits.

use npuz_core::{Cell, Move, Shape};

use crate::MAX_CELLS;

/// Some cells of a board of at most [`MAX_CELLS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet(pub u32);

/// Pascal's triangle: the ways to choose the second index from the first.
pub const CHOOSE: [[u32; 32]; 32] = {
    let mut choose = [[0; 32]; 32];
    let mut n = 0;
    while n <= MAX_CELLS {
        choose[n][0] = 1;
        let mut k = 1;
        while k <= n {
            choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    choose
};

impl CellSet {
    /// Every set of `size` of the first `cells` cells, in the order of [`CellSet::rank`].
    pub fn all(cells: usize, size: usize) -> impl Iterator<Item = Self> {
        // Gosper's rule for the next number with as many bits.
        let next = |&bits: &u32| {
            let carried = bits + (bits & bits.wrapping_neg());
            Some(carried | (bits ^ carried).checked_shr(bits.trailing_zeros() + 2)?)
        };
        let sets = std::iter::successors(Some((1 << size) - 1), next);
        sets.take(CHOOSE[cells][size] as usize).map(Self)
    }

    /// The number of smaller sets of the same size.
    #[inline]
    pub fn rank(self) -> usize {
        self.iter().zip(1..).map(|(cell, nth)| CHOOSE[cell.index() % 32][nth % 32] as usize).sum()
    }

    #[inline]
    pub fn contains(self, cell: Cell) -> bool {
        self.0 >> cell.0 & 1 == 1
    }

    /// The set with `cell` put in if it was out, and out if it was in.
    #[inline]
    pub fn toggled(self, cell: Cell) -> Self {
        Self(self.0 ^ 1 << cell.0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many of the cells come before `cell`.
    #[inline]
    pub fn before(self, cell: Cell) -> u8 {
        (self.0 & ((1 << cell.0) - 1)).count_ones() as u8
    }

    /// The cells, in rising order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Cell> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let lowest = (bits != 0).then(|| Cell(bits.trailing_zeros() as u8));
            bits &= bits.wrapping_sub(1);
            lowest
        })
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        Self(cells.into_iter().fold(0, |bits, cell| bits | 1 << cell.0))
    }
}

/// The neighbours of each cell of one shape.
pub struct Adjacency(Vec<CellSet>);

impl Adjacency {
    pub fn new(shape: Shape) -> Self {
        let around = |cell| Move::ALL.iter().filter_map(|&to| shape.neighbour(cell, to)).collect();
        Self(shape.cells().map(around).collect())
    }

    /// The cells of `among` that touch `cell`.
    pub fn neighbours(&self, cell: Cell, among: CellSet) -> CellSet {
        CellSet(self.0[cell.index()].0 & among.0)
    }

    /// The regions into which `occupied` divides the other cells.
    pub fn regions(&self, occupied: CellSet) -> impl Iterator<Item = CellSet> {
        let mut unclaimed = CellSet(((1 << self.0.len()) - 1) & !occupied.0);
        std::iter::from_fn(move || {
            let region = self.region(unclaimed.iter().next()?, occupied);
            unclaimed.0 &= !region.0;
            Some(region)
        })
    }

    /// The cells that a blank in `start` reaches without moving a tile out of `occupied`.
    pub fn region(&self, start: Cell, occupied: CellSet) -> CellSet {
        let (mut region, mut edge) = (0, 1 << start.0);
        while edge != 0 {
            region |= edge;
            let around = CellSet(edge).iter().fold(0, |bits, cell| bits | self.0[cell.index()].0);
            edge = around & !region & !occupied.0;
        }
        CellSet(region)
    }
}
