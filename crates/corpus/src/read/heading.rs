//! The size line or count line above boards.

use npuz_core::Shape;

use super::board::Shapes;
use super::entry::{Entry, Fault};
use super::grids;
use super::scan::{Line, Scanner};
use super::token::{Token, Value, size};

/// A line such as `3`, `2 3` or `2x3`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Heading {
    pub line: usize,
    pub rows: usize,
    pub cols: usize,
    /// Whether it is one number, which may count the boards.
    pub is_one_number: bool,
}

impl Heading {
    /// The heading that `line` would be, wherever it stands.
    pub(super) fn of(line: &Line) -> Option<Self> {
        // No count is as long as the digits of an 8-puzzle.
        let digits = line.run_together.as_ref().filter(|_| line.tokens.len() < 8);
        let tokens = digits.map_or(&line.tokens[..], std::slice::from_ref);
        let (rows, cols) = size(tokens).filter(|_| !tokens[0].is_framed && line.is_plain())?;
        let is_one_number = tokens.len() == 1 && tokens[0].value != Value::Word;
        (rows > 0 && cols > 0).then_some(Self { line: line.number(), rows, cols, is_one_number })
    }

    /// Takes the next line if it is a heading, and not a row or a board that looks like one.
    pub(super) fn take(scanner: &mut Scanner) -> Option<Self> {
        let (mut ahead, mut line) = (*scanner, Line::default());
        ahead.next(&mut line).ok()?;
        let heading = Self::of(&line).filter(|heading| heading.heads(&line, *scanner, ahead))?;
        *scanner = ahead;
        Some(heading)
    }

    pub(super) fn is_next(mut scanner: Scanner) -> bool {
        Self::take(&mut scanner).is_some()
    }

    fn heads(self, line: &Line, here: Scanner, below: Scanner) -> bool {
        let next = below.peek(2);
        let Some(first) = next.first() else { return line.tokens.len() == 1 };
        let width = first.tokens.len();
        match &line.tokens[..] {
            [word] if word.value == Value::Word => true,
            // This line or the next may be a row with an empty cell.
            cells @ ([_] | [_, _]) if width.abs_diff(cells.len()) == 1 && grids::is_next(here) => {
                false
            }
            // Or it is the top of a column of tiles.
            [_] => next.iter().any(|line| line.tokens.len() > 1 || line.tokens[0].is_framed),
            // No row holds a tile twice.
            [_, _] if self.rows == self.cols => true,
            [_, _] if width == 2 => self.heads_two_columns(below),
            [_, _] if width == 1 => next.len() == 2 && next[1].tokens.len() == 1,
            // Or it is a first row that has lost a tile.
            [_, _] => {
                let cells = self.rows.saturating_mul(self.cols);
                let tiles = next.iter().flat_map(|line| &line.tokens).filter_map(Token::tile);
                width > cells.max(3) || tiles.filter(|&tile| tile >= cells).count() <= 1
            }
            // A count such as 1023 has the digits of a board.
            digits => first.run_together.is_none() || width != digits.len(),
        }
    }

    /// `3 2` may be the size of the rows below it, or the first of them. As a size, it has a whole
    /// board below it, and then a gap or the end.
    fn heads_two_columns(self, below: Scanner) -> bool {
        let height = if self.cols == 2 { self.rows } else { self.cols };
        let lines = below.peek(height.min(Shape::MAX_CELLS) + 1);
        lines.get(..height).is_some_and(is_board)
            && lines.get(height).is_none_or(|after| after.follows_gap)
    }

    /// The shape that it states, unless that is past the limit.
    pub(super) fn shape(self) -> Result<Shape, Fault> {
        Shape::new(self.rows, self.cols).map_err(|error| Fault::new(self.line, error))
    }

    /// Whether it is the size of `entry`. Some programs put the width first; the rows show which.
    pub(super) fn fits(self, entry: &Entry) -> bool {
        let sides = (entry.start.shape().rows(), entry.start.shape().cols());
        sides == (self.rows, self.cols) || sides == (self.cols, self.rows)
    }

    /// Checks that it is the size of all of `entries`.
    pub(super) fn check_size(self, entries: &[Entry]) -> Result<(), Fault> {
        if entries.is_empty() {
            return Err(self.has_no_board());
        }
        let shape = self.shape()?;
        match entries.iter().find(|entry| !self.fits(entry)) {
            None => Ok(()),
            Some(other) => {
                let (line, found) = (self.line, other.start.shape());
                let cause =
                    format!("this board is {found}, but line {line} gives the size {shape}");
                Err(Fault::new(other.line, cause))
            }
        }
    }

    pub(super) fn has_no_board(self) -> Fault {
        Fault::new(self.line, "this is no board, and as a size or a count it has no board below it")
    }
}

fn is_board(lines: &[Line]) -> bool {
    let tokens: Vec<Token> = lines.iter().flat_map(|line| &line.tokens).copied().collect();
    !tokens.is_empty() && Shapes::default().board(&tokens).is_ok()
}
