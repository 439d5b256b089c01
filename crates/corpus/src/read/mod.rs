//! Reads puzzles as people keep them.
//!
//! Text with named fields goes to `json`, `table` or `labelled`, and the rest to `plain`, which tells
//! `grids` from a `listing` and a `stream`. All of them have `scan` cut text into tokens and `board`
//! make boards of those, so a way of writing a board that works in one layout works in all. `goals`
//! then turns their entries into instances.

mod board;
mod digits;
mod entry;
pub(crate) mod files;
mod goals;
mod grids;
mod heading;
mod json;
mod labelled;
mod layout;
mod listing;
mod plain;
mod record;
mod scan;
mod stream;
mod table;
mod token;

use std::io::Read;
use std::path::Path;

use npuz_core::{Board, Instance, Shape};

use self::board::Shapes;
use self::entry::{Entries, Fault};
use self::goals::Goalless;
pub use self::layout::{Layout, Lists};
use self::scan::{Line, Scanner};
use self::table::Header;
use crate::error::{counted, printable};
use crate::{Goal, MAX_INSTANCES, ReadError, join, text};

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

/// What one text holds.
struct Part {
    instances: Vec<Instance>,
    notes: Vec<String>,
    goalless: Goalless,
    has_own_ids: bool,
}

impl Reader {
    /// Reads files and folders as one corpus.
    ///
    /// In a folder or among several files, boards without ids are called after their files.
    pub fn read_paths(&self, paths: &[impl AsRef<Path>]) -> Result<Corpus, ReadError> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let all =
            paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
        match paths[..] {
            [] => return Err(ReadError::new("input", None, "no file was named")),
            [file] if !file.is_dir() => return self.read_stream(&all, text::open(file)?),
            _ => {}
        }
        let (sources, left_out) = files::list(&paths)?;
        let (mut parts, mut goalless, mut count) = (Vec::new(), Goalless::default(), 0);
        // A hundred files of one kind get one note: its text, its first file, and how many more.
        let mut notes: Vec<(String, String, usize)> = Vec::new();
        for files::Source { path, name } in sources {
            let place = path.display().to_string();
            let mut part = self.part(&place, &self.decode(&place, text::open(&path)?)?)?;
            count += part.instances.len();
            if count > MAX_INSTANCES {
                return Err(ReadError::new(&all, None, Fault::too_many_instances(0).cause));
            }
            match &mut part.instances[..] {
                _ if part.has_own_ids => {}
                [only] => only.id.clone_from(&name),
                many => many.iter_mut().for_each(|one| one.id = format!("{name}:{}", one.id)),
            }
            for note in part.notes {
                match notes.iter_mut().find(|(text, ..)| *text == note) {
                    Some((.., more)) => *more += 1,
                    None => notes.push((note, printable(&place), 0)),
                }
            }
            goalless.absorb(part.goalless, &name);
            parts.push((name, part.instances));
        }
        self.check_assumption(&all, &goalless)?;
        let notes = notes.into_iter().map(|(text, first, more)| match more {
            0 => format!("{first}: {text}"),
            _ => format!("{first} and {}: {text}", counted(more, "other file")),
        });
        let notes =
            left_out.into_iter().chain(notes).chain(goalless.notes(self.goal.as_ref(), count));
        Ok(Corpus { instances: join(parts), notes: notes.collect() })
    }

    /// Reads a stream of bytes to its end. Errors call it `name`.
    pub fn read_stream(&self, name: &str, stream: impl Read) -> Result<Corpus, ReadError> {
        self.read_decoded(name, &self.decode(name, stream)?)
    }

    /// Reads a text. Errors call it `name`.
    pub fn read_text(&self, name: &str, text: &str) -> Result<Corpus, ReadError> {
        self.read_decoded(name, &text::plain_lines(text.to_owned()))
    }

    fn decode(&self, name: &str, stream: impl Read) -> Result<String, ReadError> {
        text::read_checked(name, stream, |head| match self.entries(head) {
            Err(fault) if fault.is_past_limit => Err(fault.in_file(name)),
            _ => Ok(()),
        })
    }

    fn read_decoded(&self, name: &str, text: &str) -> Result<Corpus, ReadError> {
        let Part { instances, mut notes, goalless, .. } = self.part(name, text)?;
        notes.extend(goalless.notes(self.goal.as_ref(), instances.len()));
        Ok(Corpus { instances, notes })
    }

    fn part(&self, name: &str, text: &str) -> Result<Part, ReadError> {
        let placed = |fault: Fault| fault.in_file(name);
        let mut entries = self.entries(text).map_err(placed)?;
        if entries.list.is_empty() {
            let cause =
                if text.trim().is_empty() { "the input is empty" } else { "there is no board" };
            return Err(ReadError::new(name, None, cause));
        }
        let has_own_ids = entries.list.iter().any(|entry| entry.id.is_some());
        entries.fill_in_ids();
        let Entries { list, notes, .. } = entries;
        let mut goalless = Goalless::default();
        let instances = list.into_iter().map(|entry| goalless.settle(entry, self.goal.as_ref()));
        let instances = instances.collect::<Result<_, _>>().map_err(placed)?;
        self.check_assumption(name, &goalless)?;
        Ok(Part { instances, notes, goalless, has_own_ids })
    }

    fn entries(&self, text: &str) -> Result<Entries, Fault> {
        let (scanner, shapes) = (Scanner::new(text), self.shapes());
        let may_be = |layout| self.layout.is_none_or(|forced| forced == layout);
        let entries =
            if self.layout.map_or_else(|| json::is_next(text), |only| only == Layout::Json) {
                json::read(text, shapes)?
            } else if let Some(header) = may_be(Layout::Csv).then(|| Header::find(text)).flatten() {
                header.read(shapes)?
            } else if !{ scanner }.next(&mut Line::default())? {
                return Ok(Entries::default());
            } else if self.layout == Some(Layout::Csv) {
                return Err(Fault::new(1, "--layout csv needs a header with a column named start"));
            } else if may_be(Layout::Labelled)
                && (self.layout.is_some() || labelled::is_next(scanner))
            {
                return labelled::read(scanner, shapes, self.lists);
            } else {
                plain::read(scanner, self)?
            };
        match (self.lists, entries.list.first()) {
            (Some(Lists::Cells), Some(first)) => Err(Fault::new(
                first.line,
                "--lists cells is for boards under labels, and this has none",
            )),
            _ => Ok(entries),
        }
    }

    fn check_assumption(&self, name: &str, goalless: &Goalless) -> Result<(), ReadError> {
        let verdict = if self.goal.is_none() { goalless.check_assumption() } else { Ok(()) };
        verdict.map_err(|cause| ReadError::new(name, None, cause))
    }

    fn shapes(&self) -> Shapes {
        Shapes { required: self.shape, likely: self.goal.as_ref().and_then(Goal::shape) }
    }
}

/// The one board in `text`, as one row if it is a flat list; or what is wrong with it.
pub(crate) fn lone_board(text: &str) -> Result<Board, String> {
    let text = text::plain_lines(text.to_owned());
    let board = board::lone_tokens(&text).and_then(|tokens| Shapes::row_or_board(&tokens));
    board.map_err(|fault| fault.cause)
}
