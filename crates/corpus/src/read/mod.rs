//! Reads puzzles as people keep them.
//!
//! A text goes to `json` or `table`, whose fields `record` reads, or else to `plain`, which tells
//! `grids` from a `listing` and a `stream`, and from its first label on to `labelled`. All of them
//! look names up in `names`, and have `scan` cut text into tokens and `board` make boards of those.
//! So a name, or a way of writing a board, that works in one layout works in all. `goals` then turns
//! their entries into instances.

pub(crate) mod board;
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
pub(crate) mod names;
mod pairs;
mod plain;
pub(crate) mod record;
mod rows;
mod scan;
mod stream;
mod table;
mod token;

use std::io::Read;
use std::path::Path;

use npuz_core::domain::Instance;
use npuz_core::{Puzzle, Shape, one_line};

use self::board::Shapes;
pub(crate) use self::entry::Fault;
use self::entry::{Entries, Entry};
pub use self::layout::{Layout, Lists};
use self::record::Records;
pub(crate) use self::rows::{Row, Rows};
use self::scan::Scanner;
use self::table::Header;
use self::token::Line;
use crate::error::counted;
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
    /// Whether a known distance may have a fraction, as it may where tiles have costs.
    pub has_real_costs: bool,
}

/// What was read.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Corpus {
    /// At least one instance, in the order of the input, with unique ids.
    pub instances: Vec<Instance<Puzzle>>,
    /// All that was assumed or left out, one sentence each. Show them to the user.
    pub notes: Vec<String>,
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
        let (mut parts, mut is_goalless) = (Vec::new(), Vec::new());
        // A hundred files of one kind get one note: its text, its first file, and how many more.
        let mut notes: Vec<(String, String, usize)> = Vec::new();
        for files::Source { path, name } in sources {
            let place = path.display().to_string();
            let mut entries = self.decode(&place, text::open(&path)?)?;
            entries.fill_in_ids(Some(&name));
            let (instances, _) = self.settle(&place, entries.list, &mut is_goalless)?;
            parts.push((name, instances));
            if is_goalless.len() > MAX_INSTANCES {
                return Err(ReadError::new(&all, None, Fault::too_many_instances(0).cause));
            }
            for note in entries.notes {
                match notes.iter_mut().find(|(text, ..)| *text == note) {
                    Some((.., more)) => *more += 1,
                    None => notes.push((note, one_line(&place).into(), 0)),
                }
            }
        }
        let instances = join(parts);
        let on_goals = goals::review(&instances, &is_goalless, self.goal.as_ref());
        let on_goals = on_goals.map_err(|cause| ReadError::new(&all, None, cause))?;
        let notes = notes.into_iter().map(|(text, first, more)| match more {
            0 => format!("{first}: {text}"),
            _ => format!("{first} and {}: {text}", counted(more, "other file")),
        });
        Ok(Corpus { instances, notes: left_out.into_iter().chain(notes).chain(on_goals).collect() })
    }

    /// Reads a stream of bytes to its end. Errors call it `name`.
    pub fn read_stream(&self, name: &str, stream: impl Read) -> Result<Corpus, ReadError> {
        self.corpus(name, self.decode(name, stream)?)
    }

    /// Reads a text. Errors call it `name`.
    pub fn read_text(&self, name: &str, text: &str) -> Result<Corpus, ReadError> {
        self.read_lines(name, &text::plain_lines(text.to_owned()))
    }

    /// The same for a text whose lines end in line feeds.
    pub(crate) fn read_lines(&self, name: &str, text: &str) -> Result<Corpus, ReadError> {
        self.corpus(name, self.entries(name, text)?)
    }

    fn corpus(&self, name: &str, mut entries: Entries) -> Result<Corpus, ReadError> {
        entries.fill_in_ids(None);
        let (instances, on_goals) = self.settle(name, entries.list, &mut Vec::new())?;
        Ok(Corpus { instances, notes: [entries.notes, on_goals].concat() })
    }

    /// The instances of one text, and the notes on their goals. Adds to `is_goalless` for each.
    fn settle(
        &self,
        name: &str,
        entries: Vec<Entry>,
        is_goalless: &mut Vec<bool>,
    ) -> Result<(Vec<Instance<Puzzle>>, Vec<String>), ReadError> {
        let (given, before) = (self.goal.as_ref(), is_goalless.len());
        is_goalless.extend(entries.iter().map(|entry| entry.goal.is_none()));
        let settled = entries.into_iter().map(|entry| {
            let line = entry.line;
            goals::settle(entry, given).map_err(|cause| ReadError::new(name, Some(line), cause))
        });
        let instances = settled.collect::<Result<Vec<_>, _>>()?;
        let notes = goals::review(&instances, &is_goalless[before..], given);
        Ok((instances, notes.map_err(|cause| ReadError::new(name, None, cause))?))
    }

    /// Reads some `rows` of a text, as if it had no others.
    pub(crate) fn read_rows(
        &self,
        name: &str,
        rows: &[Row],
        likely: Option<Shape>,
    ) -> Result<Corpus, ReadError> {
        let mut records = Records::new(self);
        records.shapes.likely = likely.or(records.shapes.likely);
        let read =
            rows.iter().try_for_each(|row| records.push(row.line, &row.columns, row.cells()));
        self.corpus(name, read.and_then(|()| records.finish()).map_err(|it| it.in_file(name))?)
    }

    /// The text of a stream, and the note on its encoding. A long one that is past a limit in its
    /// beginning is refused before the rest is read.
    pub(crate) fn text(
        &self,
        name: &str,
        stream: impl Read,
    ) -> Result<(String, Option<String>), ReadError> {
        text::read_checked(name, stream, |head| match self.parse(head) {
            Err(fault) if fault.is_past_limit => Err(fault.in_file(name)),
            _ => Ok(()),
        })
    }

    fn decode(&self, name: &str, stream: impl Read) -> Result<Entries, ReadError> {
        let (text, note) = self.text(name, stream)?;
        let mut entries = self.entries(name, &text)?;
        entries.notes.splice(..0, note);
        Ok(entries)
    }

    fn shapes(&self) -> Shapes {
        Shapes { required: self.shape, likely: self.goal.as_ref().and_then(Goal::shape) }
    }

    /// At least one entry.
    fn entries(&self, name: &str, text: &str) -> Result<Entries, ReadError> {
        let cause = match self.parse(text) {
            Ok(entries) if !entries.list.is_empty() => return Ok(entries),
            Err(_) if text.contains("(define") => {
                "PDDL is not read; write the start and the goal as rows"
            }
            Err(fault) => return Err(fault.in_file(name)),
            Ok(_) if text.trim().is_empty() => "the input is empty",
            Ok(_) => "there is no board",
        };
        Err(ReadError::new(name, None, cause))
    }

    fn parse(&self, text: &str) -> Result<Entries, Fault> {
        let (mut scanner, mut records) = (Scanner::new(text), Records::new(self));
        let (mut shapes, has_goal) = (self.shapes(), self.goal.is_some());
        shapes.required = heading::take_sides(&mut scanner, self.shape)?.or(self.shape);
        let under_labels = |scanner, starts| labelled::read(scanner, shapes, self.lists, starts);
        let is = |layout, looks_so: &dyn Fn() -> bool| {
            self.layout.map_or_else(looks_so, |forced| forced == layout)
        };
        let entries = if is(Layout::Json, &|| json::is_next(text)) {
            json::read(text, &mut |line, columns, cells| records.push(line, columns, cells))?;
            records.finish()?
        } else if is(Layout::Csv, &|| true)
            && let Some(header) = Header::find(text)
        {
            let (title, shape) = header.title()?;
            records.shapes.likely = shape.or(shapes.likely);
            header.read(&mut |line, columns, cells| records.push(line, columns, cells))?;
            let mut entries = records.finish()?;
            entries.notes.splice(..0, title);
            entries
        } else if !{ scanner }.next(&mut Line::default())? {
            Entries::default()
        } else if self.layout == Some(Layout::Csv) {
            return Err(Fault::new(1, "--layout csv needs a header with a column named start"));
        } else if is(Layout::Labelled, &|| labelled::is_next(scanner)) {
            return under_labels(scanner, Entries::default());
        } else {
            scanner = scanner.until(self.layout.is_none().then_some(labelled::is_label));
            plain::read(&mut scanner, shapes, self.layout, has_goal)?
        };
        match (self.lists, entries.list.first()) {
            (Some(Lists::Cells), Some(Entry { line, .. })) => Err(Fault::new(
                *line,
                "--lists cells is for boards under labels, and this has none",
            )),
            _ if scanner.is_stopped() => under_labels(scanner.until(None), entries),
            _ => Ok(entries),
        }
    }
}
