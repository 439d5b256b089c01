//! Reads files, folders and streams as one corpus.

use std::io::Read;
use std::path::{Path, PathBuf};

use npuz_core::domain::{Catalogue, Instance};
use npuz_core::one_line;

use crate::error::counted;
use crate::read::{Fault, Reader};
use crate::text::plain_lines;
use crate::{Encoding, Layout, Lists, MAX_INSTANCES, ReadError, files, join, maps};

/// What the flags say about a corpus. They settle what its files leave open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The domain of instances that name none; `tiles` without it.
    pub domain: Option<String>,
    /// The shape of those that bring none: the size of a board or a stack, or a map.
    pub shape: Option<String>,
    /// The goal of those that bring none. One that contradicts the input's own is an error.
    pub goal: Option<String>,
    /// The layout, where it is not to be recognised from the content.
    pub layout: Option<Layout>,
    /// What labelled lists hold.
    pub lists: Option<Lists>,
    /// Where maps are looked for, before the folder of the file that names them.
    pub maps: Option<PathBuf>,
    /// The encoding of files without a byte-order mark.
    pub encoding: Encoding,
}

/// The instances of some files, and what was assumed or left out in reading them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// At least one instance, with unique ids.
    pub instances: Vec<Instance>,
    /// One sentence each. Show them to the user.
    pub notes: Vec<String>,
}

impl Input {
    /// Reads files and folders. Among several files, instances without ids are called after theirs.
    pub fn read_paths(
        &self,
        paths: &[impl AsRef<Path>],
        catalogue: Catalogue,
    ) -> Result<Loaded, ReadError> {
        let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
        let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        let (all, mut reader) = (names.join(", "), Reader::new(self, catalogue)?);
        if let [file] = paths[..]
            && !file.is_dir()
        {
            let a_graph = || {
                let cause = "this is a graph; give a file of queries, or two nodes as in \
                             `--domain graph --shape THIS START GOAL`";
                ReadError::new(&all, None, cause)
            };
            if maps::is_graph(file) {
                return Err(a_graph());
            }
            let text = self.encoding.read_file(file)?;
            let is_edge_list = self.shape.is_none() && maps::is_edge_list(&text);
            let loaded = reader
                .read(file, None, &text)
                .map_err(|it| if is_edge_list { a_graph() } else { it })?;
            return reader.finish(&all, loaded);
        }
        let (sources, left_out) = files::list(&paths)?;
        let (mut parts, mut count) = (Vec::new(), 0);
        // A hundred files of one kind get one note: its text, its first file, and how many more.
        let mut notes: Vec<(String, String, usize)> = Vec::new();
        let mut refused = Vec::new();
        for files::Source { path, name } in sources {
            // A folder of scenarios or queries holds their maps too.
            let shape = self.shape.as_deref().and_then(|shape| Path::new(shape).file_name());
            if maps::is_graph(&path) || path.file_name() == shape {
                continue;
            }
            let text = self.encoding.read_file(&path)?;
            if maps::is_map(&text) {
                continue;
            }
            let part = match reader.read(&path, Some(&name), &text) {
                // A table may be the edges of a graph, which only another file can tell by naming it.
                Err(error) if path.extension().is_some_and(|ending| ending == "csv") => {
                    refused.push((path, error));
                    continue;
                }
                part => part?,
            };
            count += part.instances.len();
            if count > MAX_INSTANCES {
                return Err(ReadError::new(&all, None, Fault::too_many_instances(0).cause));
            }
            parts.push((name, part.instances));
            for note in part.notes {
                match notes.iter_mut().find(|(text, ..)| *text == note) {
                    Some((.., more)) => *more += 1,
                    None => notes.push((note, one_line(&path.to_string_lossy()).into(), 0)),
                }
            }
        }
        if let Some((_, error)) = refused.into_iter().find(|(path, _)| !reader.has_opened(path)) {
            return Err(error);
        }
        let notes = notes.into_iter().map(|(text, first, more)| match more {
            0 => format!("{first}: {text}"),
            _ => format!("{first} and {}: {text}", counted(more, "other file")),
        });
        let notes = left_out.into_iter().chain(notes).collect();
        reader.finish(&all, Loaded { instances: join(parts), notes })
    }

    /// Reads a stream of bytes to its end. Errors call it `name`.
    pub fn read_stream(
        &self,
        name: &str,
        stream: impl Read,
        catalogue: Catalogue,
    ) -> Result<Loaded, ReadError> {
        self.read_text(name, &self.encoding.read(name, stream)?, catalogue)
    }

    /// Reads what was given in a call or on the command line. Errors name a place only if it has
    /// several lines.
    pub fn read_argument(&self, text: &str, catalogue: Catalogue) -> Result<Loaded, ReadError> {
        self.read_text(if text.trim().contains('\n') { "argument" } else { "" }, text, catalogue)
    }

    /// Reads a text. Errors call it `name`.
    pub fn read_text(
        &self,
        name: &str,
        text: &str,
        catalogue: Catalogue,
    ) -> Result<Loaded, ReadError> {
        let mut reader = Reader::new(self, catalogue)?;
        let loaded = reader.read(name.as_ref(), None, &plain_lines(text))?;
        reader.finish(name, loaded)
    }
}
