//! Boards with one row a line.

use super::board::{Shapes, not_a_tile};
use super::entry::{Entries, Entry, Fault};
use super::heading::Heading;
use super::scan::{Line, Scanner};
use super::token::{Token, Value, repeats};

use npuz_core::{Board, Shape};

/// Reads grids up to the next size line or the end. With `is_forced`, a lone row is a 1xN board and
/// not a flat list, and there are no size lines.
pub(super) fn read(
    scanner: &mut Scanner,
    shapes: Shapes,
    is_forced: bool,
    entries: &mut Entries,
) -> Result<(), Fault> {
    let mut grid = Grid::default();
    let mut previous: Option<Shape> = None;
    while let Some(start) = grid.read(scanner, shapes, is_forced)? {
        let line = grid.tokens[0].line;
        // With nothing between them, a board of another shape is more likely what is left of one.
        if let Some(shape) = previous.filter(|&shape| shape != start.shape() && !grid.follows_gap) {
            let cause = format!(
                "this board is {} but the one above it is {shape}; is a row missing, or an empty line?",
                start.shape()
            );
            return Err(Fault::new(line, cause));
        }
        previous = Some(start.shape());
        entries.push(Entry::new(line, start))?;
        if !is_forced && Heading::is_next(*scanner) {
            break;
        }
    }
    Ok(())
}

/// Whether the next lines are the rows of a board without a fault.
pub(super) fn is_next(mut scanner: Scanner) -> bool {
    Grid::default().read(&mut scanner, Shapes::default(), false).is_ok()
}

/// The rows of one board, as they are gathered.
#[derive(Default)]
struct Grid<'a> {
    tokens: Vec<Token<'a>>,
    follows_gap: bool,
    row: Line<'a>,
}

impl<'a> Grid<'a> {
    /// Takes rows for as long as they belong to one board. No height is needed: every tile in the
    /// next board's first row has been seen before.
    fn read(
        &mut self,
        scanner: &mut Scanner<'a>,
        shapes: Shapes,
        is_forced: bool,
    ) -> Result<Option<Board>, Fault> {
        self.tokens.clear();
        let (mut rows, mut width, mut is_double_spaced) = (0, 0, false);
        let mut ahead = *scanner;
        while ahead.next(&mut self.row)? {
            let Line { tokens: row, follows_gap, .. } = &mut self.row;
            if rows == 0 {
                self.follows_gap = *follows_gap;
                row[0].is_framed |= is_forced;
            } else {
                is_double_spaced |= rows == 1 && *follows_gap;
                let is_repeat = repeats(&self.tokens, row);
                // A row with an empty cell is one short.
                let is_set_apart =
                    *follows_gap && (!is_double_spaced || row.len().abs_diff(width) > 1);
                if is_repeat || is_set_apart || (row.len() == 1 && width > 2) {
                    let board = shapes.board(&self.tokens);
                    // A faulty board ends here too once it has all the rows that it is likely to get.
                    let height = shapes.required.map_or(width, Shape::rows);
                    if board.is_ok() || (is_repeat && (rows >= height || *follows_gap)) {
                        return board.map(Some);
                    }
                }
            }
            if let Some(word) = row.iter().find(|token| token.value == Value::Word) {
                return Err(not_a_tile(word));
            }
            self.tokens.extend_from_slice(row);
            if self.tokens.len() > Shape::MAX_CELLS {
                return Err(Fault::too_many_cells(self.tokens[0].line));
            }
            (rows, width, *scanner) = (rows + 1, width.max(row.len()), ahead);
        }
        *scanner = ahead;
        (rows > 0).then(|| shapes.board(&self.tokens)).transpose()
    }
}
