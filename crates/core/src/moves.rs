//! Moves of the blank.

use std::fmt::{self, Write};
use std::ops::Deref;
use std::str::FromStr;

/// The direction in which the blank moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// To the row above.
    #[default]
    Up,
    /// To the column before.
    Left,
    /// To the column after.
    Right,
    /// To the row below.
    Down,
}

impl Move {
    /// Every move, in the order in which the searches try them. Node counts depend on it.
    pub const ALL: [Self; 4] = [Self::Up, Self::Left, Self::Right, Self::Down];

    /// The move whose place in [`Move::ALL`] is the lowest two bits of `bits`.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        match bits & 3 {
            0 => Self::Up,
            1 => Self::Left,
            2 => Self::Right,
            _ => Self::Down,
        }
    }

    /// The move that undoes this one.
    #[inline]
    pub const fn opposite(self) -> Self {
        Self::from_bits(3 - self as u8)
    }

    /// `U`, `L`, `R` or `D`.
    pub const fn letter(self) -> char {
        ['U', 'L', 'R', 'D'][self as usize]
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

/// A sequence of the blank's moves, written as in `ULDR`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Moves(Vec<Move>);

/// A character that is not one of `U`, `D`, `L` and `R`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {position} is {found:?}, not one of U, D, L and R")]
pub struct MovesError {
    position: usize,
    found: char,
}

impl Moves {
    /// The moves that walk the same path from its other end.
    pub fn reversed(&self) -> Self {
        self.iter().rev().map(|step| step.opposite()).collect()
    }

    /// These moves, and then `rest`.
    pub fn then(mut self, rest: &[Move]) -> Self {
        self.0.extend_from_slice(rest);
        self
    }
}

impl Deref for Moves {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl From<Vec<Move>> for Moves {
    fn from(moves: Vec<Move>) -> Self {
        Self(moves)
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.iter().map(|step| step.letter()).collect::<String>())
    }
}

impl FromStr for Moves {
    type Err = MovesError;

    fn from_str(text: &str) -> Result<Self, MovesError> {
        let read = |(found, position)| {
            let named = Move::ALL.into_iter().find(|step| step.letter() == found);
            named.ok_or(MovesError { position, found })
        };
        text.chars().zip(1..).map(read).collect()
    }
}
