//! Reads puzzles as people keep them.

mod layout;

use std::io::Read;
use std::path::Path;

use npuz_core::{Board, Instance, Puzzle, Shape};

pub use self::layout::{Layout, Lists};
use crate::{Goal, ReadError, join, stored, text};

/// Reads puzzles in any [`Layout`]. Its fields settle what an input leaves open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reader {
    /// The goal of boards that bring none. One that contradicts the input's own is an error.
    pub goal: Option<Goal>,
    /// The shape of every board. A flat list that is not a square needs it.
    pub shape: Option<Shape>,
    /// The layout, where it is not to be recognised from the content.
    pub layout: Option<Layout>,
    /// What labelled lists hold.
    pub lists: Option<Lists>,
}

/// What was read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corpus {
    /// At least one instance, in the order of the input, with unique ids.
    pub instances: Vec<Instance>,
    /// All that was assumed or left out, one sentence each. Show them to the user.
    pub notes: Vec<String>,
}

impl Reader {
    /// Reads files and folders as one corpus.
    pub fn read_paths(&self, paths: &[impl AsRef<Path>]) -> Result<Corpus, ReadError> {
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        for path in paths {
            let name = path.as_ref().display().to_string();
            let corpus = self.read_text(&name, &text::read_file(path.as_ref())?)?;
            notes.extend(corpus.notes);
            parts.push((name, corpus.instances));
        }
        Ok(Corpus { instances: join(parts), notes })
    }

    /// Reads a stream of bytes to its end. Errors and notes call it `name`.
    pub fn read_stream(&self, name: &str, stream: impl Read) -> Result<Corpus, ReadError> {
        self.read_text(name, &text::read(name, stream)?)
    }

    /// Reads a text. Errors and notes call it `name`.
    pub fn read_text(&self, name: &str, text: &str) -> Result<Corpus, ReadError> {
        if text.starts_with("id,") {
            return Ok(Corpus { instances: stored::read(name, text.as_bytes())?, notes: vec![] });
        }
        let read = |(line, number): (&str, usize)| -> Result<_, Box<dyn std::error::Error>> {
            let row = lone_board(line)?;
            let side = row.tiles().len().isqrt();
            let shape = self.shape.map_or(Shape::new(side, side), Ok)?;
            let start = Board::new(shape, row.tiles().iter().map(|tile| tile.index()))?;
            let goal = self.goal.clone().unwrap_or_default().board(shape)?;
            Ok(Instance::new(number.to_string(), Puzzle::new(start, goal)?, None))
        };
        let instances = text.lines().zip(1..).map(read).collect::<Result<_, _>>();
        let instances = instances.map_err(|cause| ReadError::new(name, None, cause))?;
        let notes = self.goal.is_none().then(|| "assuming the goal blank-last".to_owned());
        Ok(Corpus { instances, notes: notes.into_iter().collect() })
    }
}

/// The one board in `text`; a flat list comes as one row.
pub(crate) fn lone_board(text: &str) -> Result<Board, String> {
    let tiles: Vec<usize> =
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|tile| tile.parse().ok()).collect();
    let shape = Shape::new(1, tiles.len()).map_err(|error| error.to_string())?;
    Board::new(shape, tiles).map_err(|error| error.to_string())
}
