//! The turns and mirrorings that map a board onto itself.

use npuz_core::{Cell, Shape};

use crate::cell_set::CellSet;

/// The image of each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry(Vec<Cell>);

impl Symmetry {
    fn mirror(shape: Shape, top_to_bottom: bool, left_to_right: bool) -> Self {
        let flip = |flips, line, lines| if flips { lines - 1 - line } else { line };
        let image = |cell| {
            shape.cell(
                flip(top_to_bottom, shape.row(cell), shape.rows()),
                flip(left_to_right, shape.col(cell), shape.cols()),
            )
        };
        Self(shape.cells().map(image).collect())
    }

    /// The identity, and then the other three that keep rows as rows.
    fn mirrors(shape: Shape) -> impl Iterator<Item = Self> {
        (0..4).map(move |flips| Self::mirror(shape, flips & 2 != 0, flips & 1 != 0))
    }

    fn transposition(shape: Shape) -> Option<Self> {
        let image = |cell| shape.cell(shape.col(cell), shape.row(cell));
        (shape.rows() == shape.cols()).then(|| Self(shape.cells().map(image).collect()))
    }

    /// The eight of a square, or the four of another rectangle.
    pub fn all(shape: Shape) -> impl Iterator<Item = Self> {
        let turned = Self::mirrors(shape)
            .filter_map(move |mirror| Some(mirror.then(&Self::transposition(shape)?)));
        Self::mirrors(shape).chain(turned)
    }

    /// The mirroring that swaps `cell` with cell 0 if it is a corner, and otherwise the identity.
    pub fn to_first_corner(shape: Shape, cell: Cell) -> Self {
        let found = Self::mirrors(shape).find(|mirror| mirror.image(cell) == Cell(0));
        found.unwrap_or_else(|| Self::mirror(shape, false, false))
    }

    /// The reflection in a diagonal that runs through `cell`, if there is one.
    pub fn diagonal_through(shape: Shape, cell: Cell) -> Option<Self> {
        let main = Self::transposition(shape)?;
        let other = main.then(&Self::mirror(shape, true, true));
        [main, other].into_iter().find(|reflection| reflection.image(cell) == cell)
    }

    /// This symmetry followed by `next`.
    pub fn then(&self, next: &Self) -> Self {
        Self(self.0.iter().map(|&cell| next.image(cell)).collect())
    }

    #[inline]
    pub fn image(&self, cell: Cell) -> Cell {
        self.0[cell.index()]
    }

    pub fn images(&self, cells: CellSet) -> CellSet {
        cells.iter().map(|cell| self.image(cell)).collect()
    }

    /// The cell whose image is `cell`.
    pub fn source(&self, cell: Cell) -> Cell {
        Cell(self.0.iter().take_while(|&&image| image != cell).count() as u8)
    }
}
