//! A checked arrangement of tiles.

use std::fmt;

use crate::{Cell, Move, Shape};

/// The number on a tile; 0 is the blank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tile(pub u8);

impl Tile {
    /// The gap that tiles slide into.
    pub const BLANK: Self = Self(0);

    /// The tile's number, for indexing.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Every tile of a [`Shape`], once each. It displays as its tiles row by row: `1 2 3 0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Board {
    shape: Shape,
    tiles: Box<[Tile]>,
}

/// Why some numbers are not a [`Board`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// There are more or fewer numbers than cells.
    #[error("a {shape} board has {} cells, but there are {found} tiles", shape.area())]
    WrongCount {
        /// The shape asked for.
        shape: Shape,
        /// How many numbers were given.
        found: usize,
    },
    /// A number is too large for the shape.
    #[error("tile {tile} is out of range: a {shape} board has tiles 0 to {}", shape.area() - 1)]
    OutOfRange {
        /// The shape asked for.
        shape: Shape,
        /// The number given.
        tile: usize,
    },
    /// A tile is there more than once, so another is not there.
    #[error("{} appears twice and {} is missing", name(*repeated), name(*missing))]
    Repeated {
        /// The first tile that comes a second time.
        repeated: Tile,
        /// The lowest tile that never comes.
        missing: Tile,
    },
}

fn name(tile: Tile) -> String {
    if tile == Tile::BLANK { "the blank".to_owned() } else { format!("tile {tile}") }
}

impl Board {
    /// The board with these tile numbers, row by row.
    ///
    /// ```
    /// # use npuz_core::Board;
    /// let board = Board::new("2x2".parse()?, [1, 2, 0, 3])?;
    /// assert_eq!(board.to_string(), "1 2 0 3");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(shape: Shape, numbers: impl IntoIterator<Item = usize>) -> Result<Self, BoardError> {
        let mut tiles = Vec::with_capacity(shape.area());
        let mut seen = [false; Shape::MAX_CELLS];
        let (mut too_large, mut repeated) = (None, None);
        for number in numbers {
            let tile = Tile(number as u8);
            if number >= shape.area() {
                too_large.get_or_insert(number);
            } else if std::mem::replace(&mut seen[number], true) {
                repeated.get_or_insert(tile);
            }
            tiles.push(tile);
        }
        if tiles.len() != shape.area() {
            return Err(BoardError::WrongCount { shape, found: tiles.len() });
        }
        if let Some(tile) = too_large {
            return Err(BoardError::OutOfRange { shape, tile });
        }
        if let Some(repeated) = repeated {
            let missing = Tile(seen.iter().take_while(|&&seen| seen).count() as u8);
            return Err(BoardError::Repeated { repeated, missing });
        }
        Ok(Self { shape, tiles: tiles.into() })
    }

    /// For callers that hold a permutation by construction.
    pub(crate) fn from_fn(shape: Shape, tile: impl FnMut(Cell) -> Tile) -> Self {
        Self { shape, tiles: shape.cells().map(tile).collect() }
    }

    /// The board's rows and columns.
    #[inline]
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The tiles, row by row.
    #[inline]
    pub fn tiles(&self) -> &[Tile] {
        &self.tiles
    }

    /// The tile in `cell`.
    #[inline]
    pub fn tile(&self, cell: Cell) -> Tile {
        self.tiles[cell.index()]
    }

    /// The cell of the blank.
    pub fn blank(&self) -> Cell {
        Cell(self.tiles.iter().take_while(|&&tile| tile != Tile::BLANK).count() as u8)
    }

    /// The cell of each tile, indexed by the tile's number.
    pub fn cells_by_tile(&self) -> Vec<Cell> {
        let mut cells = vec![Cell(0); self.tiles.len()];
        for cell in self.shape.cells() {
            cells[self.tile(cell).index()] = cell;
        }
        cells
    }

    /// The board after the blank moves, unless the move leaves the board.
    pub fn after(&self, direction: Move) -> Option<Self> {
        let blank = self.blank();
        Some(self.swapped(blank, self.shape.neighbour(blank, direction)?))
    }

    /// The board after all of `moves`, unless one leaves the board.
    pub fn after_all(&self, moves: &[Move]) -> Option<Self> {
        moves.iter().try_fold(self.clone(), |board, &direction| board.after(direction))
    }

    /// The board with the contents of two cells exchanged, whether or not moves could do that.
    pub fn swapped(&self, a: Cell, b: Cell) -> Self {
        let mut board = self.clone();
        board.tiles.swap(a.index(), b.index());
        board
    }

    /// Whether some sequence of moves turns this board into `goal`.
    pub fn can_reach(&self, goal: &Self) -> bool {
        if self.shape != goal.shape {
            return false;
        }
        if self.shape.is_line() {
            return self.numbered_tiles().eq(goal.numbered_tiles());
        }
        // A move is one transposition and one step of the blank, so the two parities stay equal.
        let blank_is_odd = self.shape.distance(self.blank(), goal.blank()) % 2 == 1;
        (self.is_odd() != goal.is_odd()) == blank_is_odd
    }

    fn numbered_tiles(&self) -> impl Iterator<Item = &Tile> {
        self.tiles.iter().filter(|&&tile| tile != Tile::BLANK)
    }

    /// The parity of the number of swaps that sort the tiles, the blank included.
    fn is_odd(&self) -> bool {
        let mut tiles = self.tiles.clone();
        let mut odd = false;
        for cell in 0..tiles.len() {
            while tiles[cell].index() != cell {
                let home = tiles[cell].index();
                tiles.swap(cell, home);
                odd = !odd;
            }
        }
        odd
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Corpora of millions are written and hashed, and a `write!` per tile would take seconds.
        let mut text = String::with_capacity(4 * self.tiles.len());
        for &Tile(tile) in self.tiles.iter() {
            let places = [100, 10, 1].into_iter().filter(|&place| tile >= place || place == 1);
            text.push(' ');
            text.extend(places.map(|place| char::from(b'0' + tile / place % 10)));
        }
        f.write_str(&text[1..])
    }
}
