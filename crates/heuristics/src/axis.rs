//! Rows and columns, for code that treats them alike.

use npuz_core::{Cell, Shape, Slide};

/// One way to cut a board into parallel lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Rows, Self::Columns];

    /// The axis on which `slide` takes its tile from one line to the next.
    #[inline]
    pub fn crossed_by(slide: Slide, shape: Shape) -> Self {
        let vertical = usize::from(slide.from.0.abs_diff(slide.to.0)) == shape.cols();
        if vertical { Self::Rows } else { Self::Columns }
    }

    /// The number of lines.
    pub fn lines(self, shape: Shape) -> usize {
        [shape.rows(), shape.cols()][self as usize]
    }

    /// The number of cells in a line.
    pub fn width(self, shape: Shape) -> usize {
        [shape.cols(), shape.rows()][self as usize]
    }

    /// The line of `cell`.
    pub fn line(self, shape: Shape, cell: Cell) -> usize {
        [shape.row(cell), shape.col(cell)][self as usize]
    }

    /// How far along its line `cell` is.
    pub fn place(self, shape: Shape, cell: Cell) -> usize {
        [shape.col(cell), shape.row(cell)][self as usize]
    }

    /// The cells of `line`, in order.
    pub fn cells(self, shape: Shape, line: usize) -> impl Iterator<Item = Cell> {
        (0..self.width(shape)).map(move |place| match self {
            Self::Rows => shape.cell(line, place),
            Self::Columns => shape.cell(place, line),
        })
    }
}
