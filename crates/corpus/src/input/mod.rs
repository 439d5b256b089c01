//! Reads a corpus of any domain.
//!
//! Boards go to the [`Reader`](crate::Reader), which knows their many layouts. The other domains have three: a
//! `table` with named columns, a `scenario` of Moving AI, and a `list` with a start on each line.

mod list;
mod maps;
mod reading;
mod scenario;
mod table;

use std::io::{Cursor, Read};
use std::path::Path;

use npuz_core::domain::Catalogue;

pub(crate) use self::maps::Maps;
use self::reading::{File, Reading};
pub use self::reading::{Input, Loaded, has_goal};
use self::table::Table;
use crate::read::files;
use crate::{MAX_INSTANCES, ReadError, join, posed, text};

/// Enough of a file to hold its header.
const HEAD_BYTES: u64 = 4096;

impl Input {
    /// Reads files and folders as one corpus.
    pub fn read_paths(
        &self,
        paths: &[impl AsRef<Path>],
        catalogue: Catalogue,
    ) -> Result<Loaded, ReadError> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let reading = Reading::new(self, catalogue)?;
        if let [file] = paths[..]
            && !file.is_dir()
        {
            return reading.stream(file, text::open(file)?);
        }
        let (mut sources, left_out) = files::list(&paths)?;
        let mut are_boards = true;
        for source in sources.iter().filter(|source| source.path.is_file()) {
            are_boards &=
                reading.holds_boards(&head(&source.path, &mut text::open(&source.path)?)?);
        }
        if let Some(tiles) = reading.tiles().filter(|_| are_boards) {
            let corpus = reading.reader()?.read_paths(&paths)?;
            return Ok(Loaded { instances: posed(corpus.instances, tiles), notes: corpus.notes });
        }
        // A folder of scenarios holds their maps too.
        sources.retain(|source| !maps::is_map(&source.path));
        let (mut parts, mut notes) = (Vec::new(), Vec::from_iter(left_out));
        for files::Source { path, name } in sources {
            let mut part = reading.stream(&path, text::open(&path)?)?;
            part.instances.iter_mut().for_each(|it| it.id = format!("{name}:{}", it.id));
            notes.extend(part.notes.iter().map(|note| format!("{}: {note}", path.display())));
            parts.push((name, part.instances));
        }
        checked(&paths[0].display().to_string(), Loaded { instances: join(parts), notes })
    }

    /// Reads a stream of bytes to its end. Errors call it `name`.
    pub fn read_stream(
        &self,
        name: &str,
        stream: impl Read,
        catalogue: Catalogue,
    ) -> Result<Loaded, ReadError> {
        Reading::new(self, catalogue)?.stream(name.as_ref(), stream)
    }
}

fn head(path: &Path, stream: &mut impl Read) -> Result<Vec<u8>, ReadError> {
    let mut head = Vec::new();
    let read = stream.take(HEAD_BYTES).read_to_end(&mut head);
    read.map(|_| head).map_err(|error| ReadError::new(&path.display().to_string(), None, error))
}

fn checked(name: &str, loaded: Loaded) -> Result<Loaded, ReadError> {
    let cause = match loaded.instances.len() {
        0 => "there is no instance".to_owned(),
        1..=MAX_INSTANCES => return Ok(loaded),
        _ => format!("the corpus is past the limit of {MAX_INSTANCES} instances; split it up"),
    };
    Err(ReadError::new(name, None, cause))
}

impl Reading<'_> {
    /// Whether a file that begins with `head` names no domain of its own.
    fn holds_boards(&self, head: &[u8]) -> bool {
        let head = text::plain_lines(encoding_rs::UTF_8.decode(head).0.into_owned());
        !scenario::is_next(&head)
            && !maps::is_next(&head)
            && !Table::find(&head).is_some_and(|table| table.names_domains())
    }

    fn stream(&self, path: &Path, mut stream: impl Read) -> Result<Loaded, ReadError> {
        let name = &path.display().to_string();
        let head = head(path, &mut stream)?;
        let tiles = self.tiles().filter(|_| self.holds_boards(&head));
        // A terminal that is read past its end waits for another.
        let rest = stream.take(if head.len() as u64 == HEAD_BYTES { u64::MAX } else { 0 });
        let stream = Cursor::new(head).chain(rest);
        if let Some(tiles) = tiles {
            let corpus = self.reader()?.read_stream(name, stream)?;
            return Ok(Loaded { instances: posed(corpus.instances, tiles), notes: corpus.notes });
        }
        let text = text::read(name, stream)?;
        let file = File { name, reading: self, maps: Maps::new(self.input.maps.as_deref(), path) };
        let loaded = if scenario::is_next(&text) {
            Loaded { instances: scenario::read(&text, &file)?, notes: Vec::new() }
        } else if maps::is_next(&text) {
            let cause = "this is a map; give its .scen file, or a start as in \
                         `--domain grid --shape THIS.map '1 2' --goal '3 4'`";
            return Err(ReadError::new(name, None, cause));
        } else if let Some(table) = Table::find(&text) {
            table.read(&file)?
        } else {
            Loaded { instances: list::read(&text, &file)?, notes: Vec::new() }
        };
        checked(name, loaded)
    }
}
