//! A board drawn in rows.

use std::fmt;

use npuz_core::{Board, Tile};

/// Displays a board in aligned rows with `.` for the blank, and no line end after the last row.
///
/// ```
/// # use npuz_core::NamedGoal;
/// let board = NamedGoal::Spiral.board("3x3".parse()?);
/// assert_eq!(npuz_corpus::Grid(&board).to_string(), "1 2 3\n8 . 4\n7 6 5");
/// # Ok::<(), npuz_core::ShapeError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a>(pub &'a Board);

impl Grid<'_> {
    /// The rows, all of one width, for setting boards side by side.
    pub fn rows(self) -> Vec<String> {
        let shape = self.0.shape();
        let width = (shape.area() - 1).to_string().len();
        let cell = |&tile: &Tile| match tile {
            Tile::BLANK => format!("{:>width$}", '.'),
            _ => format!("{tile:>width$}"),
        };
        let row = |tiles: &[Tile]| tiles.iter().map(cell).collect::<Vec<_>>().join(" ");
        self.0.tiles().chunks(shape.cols()).map(row).collect()
    }
}

impl fmt::Display for Grid<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}
