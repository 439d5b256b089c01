//! The three ways in which people write a solution.

use npuz_core::{Board, Move, Moves, Tile};

use crate::error::{named_choice, quoted};

/// What the steps of a written solution name.
///
/// ```
/// # use npuz_core::Board;
/// use npuz_corpus::Notation;
///
/// let start = Board::new("2x2".parse()?, [0, 1, 3, 2])?;
/// let moves = Notation::Numbers.read(&start, "1, 2")?;
/// assert_eq!(Notation::Blank.write(&start, &moves), "RD");
/// assert_eq!(Notation::Tiles.write(&start, &moves), "LU");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// The direction in which the blank moves.
    #[default]
    Blank,
    /// The direction in which the tile slides, which is the opposite.
    Tiles,
    /// The number of the tile that slides.
    Numbers,
}

named_choice!(Notation);

/// Why a text is not a path from a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// The text is not in this notation at all.
    #[error("{0}")]
    Malformed(String),
    /// The text is well formed, but one of its moves cannot be made.
    #[error("move {} is impossible: {cause}", before.len() + 1)]
    Impossible {
        /// The moves up to it, which can be made.
        before: Moves,
        /// What stands in its way.
        cause: String,
    },
}

/// One written step, before it is tried on the board.
#[derive(Clone, Copy)]
enum Step {
    Direction(Move),
    Tile(usize),
}

const WORDS: [(&str, char, Move); 4] = [
    ("up", '↑', Move::Up),
    ("left", '←', Move::Left),
    ("right", '→', Move::Right),
    ("down", '↓', Move::Down),
];

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] = &[Self::Blank, Self::Tiles, Self::Numbers];

    /// The most moves that [`Notation::read`] takes.
    pub const MAX_MOVES: usize = 1_000_000;

    /// The name that `--notation` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Blank => "blank",
            Self::Tiles => "tiles",
            Self::Numbers => "numbers",
        }
    }

    /// What the steps are, in words: "the blank's directions".
    pub const fn meaning(self) -> &'static str {
        match self {
            Self::Blank => "the blank's directions",
            Self::Tiles => "the tiles' directions",
            Self::Numbers => "the tiles' numbers",
        }
    }

    /// The blank's `moves` from `start` in this notation.
    ///
    /// A move off the board slides no tile, so it has no number and is written `?`.
    pub fn write(self, start: &Board, moves: &[Move]) -> String {
        match self {
            Self::Blank => moves.iter().map(|step| step.letter()).collect(),
            Self::Tiles => moves.iter().map(|step| step.opposite().letter()).collect(),
            Self::Numbers => {
                let mut board = start.clone();
                let number = |&step: &Move| match board.after(step) {
                    Some(next) => {
                        std::mem::replace(&mut board, next).tile(board.blank()).to_string()
                    }
                    None => "?".to_owned(),
                };
                moves.iter().map(number).collect::<Vec<_>>().join(" ")
            }
        }
    }

    /// The blank's moves that `text` stands for, each checked to be possible from `start`.
    ///
    /// Directions are letters, words or arrows in any letter case, each with an optional number of
    /// times right after it (`R3`). Spaces and the punctuation of lists may stand between steps.
    pub fn read(self, start: &Board, text: &str) -> Result<Moves, NotationError> {
        let (mut board, mut moves) = (start.clone(), Vec::new());
        for step in self.steps(text).map_err(NotationError::Malformed)? {
            match self.make(&board, step) {
                Ok((step, next)) => {
                    moves.push(step);
                    board = next;
                }
                Err(cause) => {
                    return Err(NotationError::Impossible { before: moves.into(), cause });
                }
            }
        }
        Ok(moves.into())
    }

    fn steps(self, text: &str) -> Result<Vec<Step>, String> {
        let is_between = |c: char| c.is_whitespace() || ",;，、[]()'\"->".contains(c);
        let mut steps = Vec::new();
        for mut rest in text.split(is_between) {
            while !rest.is_empty() {
                let Some((step, times, after)) = self.step(rest) else {
                    let wanted =
                        if self == Self::Numbers { "a tile's number" } else { "U, D, L or R" };
                    return Err(format!(
                        "move {} is {}, not {wanted}",
                        steps.len() + 1,
                        quoted(rest)
                    ));
                };
                if times > Self::MAX_MOVES - steps.len() {
                    return Err(format!(
                        "the solution is past the limit of {} moves",
                        Self::MAX_MOVES
                    ));
                }
                steps.extend(std::iter::repeat_n(step, times));
                rest = after;
            }
        }
        Ok(steps)
    }

    /// The step that `text` begins with, how many times it is made, and the text after it.
    fn step(self, text: &str) -> Option<(Step, usize, &str)> {
        if self == Self::Numbers {
            return Some((Step::Tile(text.parse().ok()?), 1, ""));
        }
        let (direction, rest) = WORDS.into_iter().find_map(|(word, arrow, direction)| {
            let after = |name: &str| {
                let (head, rest) = text.split_at_checked(name.len())?;
                head.eq_ignore_ascii_case(name).then_some(rest)
            };
            Some((direction, after(word).or(after(&word[..1])).or(text.strip_prefix(arrow))?))
        })?;
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let times = match &rest[..rest.len() - after.len()] {
            "" => 1,
            digits => digits.parse().unwrap_or(usize::MAX),
        };
        (times > 0).then_some((Step::Direction(direction), times, after))
    }

    /// The blank's move for `step`, and the board after it.
    fn make(self, board: &Board, step: Step) -> Result<(Move, Board), String> {
        let after = |step| Some((step, board.after(step)?));
        let word = |direction: Move| WORDS[direction as usize].0;
        match step {
            Step::Direction(way) if self == Self::Tiles => {
                after(way.opposite()).ok_or_else(|| format!("no tile can slide {}", word(way)))
            }
            Step::Direction(way) => {
                after(way).ok_or_else(|| format!("the blank cannot move {}", word(way)))
            }
            Step::Tile(number)
                if number == Tile::BLANK.index() || number >= board.shape().area() =>
            {
                Err(format!("there is no tile {number}"))
            }
            Step::Tile(number) => (Move::ALL.into_iter().filter_map(after))
                .find(|(_, next)| next.tile(board.blank()).index() == number)
                .ok_or_else(|| format!("tile {number} is not next to the blank")),
        }
    }
}
