//! Reads a corpus of any domain.
//!
//! Boards go to the [`Reader`], which knows their many layouts. The other domains have three: a
//! `table` with named fields, a `scenario` of Moving AI, and a `list` with a start on each line.

mod list;
mod maps;
mod reading;
mod scenario;
mod table;

use std::io::Read;
use std::path::Path;

use npuz_core::domain::{self, Catalogue};
use npuz_core::one_line;
use npuz_domains::tiles::Tiles;

pub(crate) use self::maps::Maps;
use self::reading::{File, Reading};
pub use self::reading::{Input, Loaded, has_goal};
use crate::read::{Fault, Rows, files};
use crate::{Corpus, MAX_INSTANCES, ReadError, Reader, join, text};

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
            return reading.stream(file, None, text::open(file)?);
        }
        let (mut sources, left_out) = files::list(&paths)?;
        let mut tiles = reading.tiles();
        // A pipe can be read only once, so it is taken to hold what the other files hold.
        for files::Source { path, .. } in sources.iter().filter(|source| source.path.is_file()) {
            if tiles.is_some() {
                let text = reading.text(&path.display().to_string(), text::open(path)?)?.0;
                tiles = tiles.filter(|_| reading.holds_boards(&text));
            }
        }
        if let Some(tiles) = tiles {
            return Ok(reading.boards(reading.reader(tiles)?.read_paths(&paths)?, tiles));
        }
        // A folder of scenarios holds their maps too.
        sources.retain(|source| !maps::is_map(&source.path));
        let (mut parts, mut notes) = (Vec::new(), Vec::from_iter(left_out));
        for files::Source { path, name } in sources {
            let part = reading.stream(&path, Some(&name), text::open(&path)?)?;
            let place = one_line(&path.to_string_lossy()).into_owned();
            notes.extend(part.notes.iter().map(|note| format!("{place}: {note}")));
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
        Reading::new(self, catalogue)?.stream(name.as_ref(), None, stream)
    }
}

fn checked(name: &str, loaded: Loaded) -> Result<Loaded, ReadError> {
    let cause = match loaded.instances.len() {
        0 => "there is no instance".to_owned(),
        1..=MAX_INSTANCES => return Ok(loaded),
        _ => Fault::too_many_instances(0).cause,
    };
    Err(ReadError::new(name, None, cause))
}

impl Reading<'_> {
    fn text(&self, name: &str, stream: impl Read) -> Result<(String, Option<String>), ReadError> {
        match self.tiles() {
            Some(_) => Reader { layout: self.input.layout, ..Reader::default() }.text(name, stream),
            None => text::read_checked(name, stream, |_| Ok(())),
        }
    }

    /// Whether a text names no domain of its own. Few have the word, and only those are read twice.
    fn holds_boards(&self, text: &str) -> bool {
        let names_domains = || table::names_domains(&Rows::read(text), self.catalogue);
        let has_word = text.contains("omain") || text.contains("OMAIN");
        !(scenario::is_next(text) || maps::is_next(text) || (has_word && names_domains()))
    }

    /// Boards that name no domain, in that of the flag.
    fn boards(&self, mut corpus: Corpus, tiles: Tiles) -> Loaded {
        let has_distances = corpus.instances.iter().any(|it| it.distance.is_some());
        if has_distances && self.domain.spec() != domain::DEFAULT {
            corpus.notes.push(format!(
                "took the known distances for costs in {}; if they count moves, leave them out",
                self.domain.spec()
            ));
        }
        Loaded::of(corpus, tiles)
    }

    /// Among several files, instances without ids are called after the file's `stem`.
    fn stream(
        &self,
        path: &Path,
        stem: Option<&str>,
        stream: impl Read,
    ) -> Result<Loaded, ReadError> {
        let name = &path.display().to_string();
        let (text, encoding) = self.text(name, stream)?;
        let maps = Maps::new(self.input.maps.as_deref(), path);
        let mut loaded = match self.tiles().filter(|_| self.holds_boards(&text)) {
            Some(tiles) => self.boards(self.reader(tiles)?.read_lines(name, &text)?, tiles),
            None => other_domains(&text, &File { name, stem, reading: self, maps })?,
        };
        loaded.notes.splice(..0, encoding);
        checked(name, loaded)
    }
}

fn other_domains(text: &str, file: &File) -> Result<Loaded, ReadError> {
    if maps::is_next(text) {
        let cause = "this is a map; give its .scen file, or a start as in \
                     `--domain grid --shape THIS.map '1 2' --goal '3 4'`";
        return Err(ReadError::new(file.name, None, cause));
    }
    let Input { layout, lists, .. } = file.reading.input;
    let instances = if scenario::is_next(text) {
        scenario::read(text, file)?
    } else {
        match Rows::read(text) {
            rows if !rows.list.is_empty() || rows.fault.is_some() => {
                return table::read(rows, file);
            }
            _ if layout.is_some() || lists.is_some() => {
                return Err(ReadError::new(file.name, None, "--layout and --lists are for boards"));
            }
            _ => list::read(text, file)?,
        }
    };
    Ok(Loaded { instances, notes: Vec::new() })
}
