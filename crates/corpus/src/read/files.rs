//! The files that some paths stand for.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::ReadError;
use crate::error::{counted, printable};

/// A file of a corpus.
pub(crate) struct Source {
    pub path: PathBuf,
    /// What its boards are called after: its path within the folder that was given, or its name.
    pub name: String,
}

/// The files and the folders' files, with a note on those that were left out.
pub(crate) fn list(paths: &[&Path]) -> Result<(Vec<Source>, Option<String>), ReadError> {
    let mut walk = Walk::default();
    for &path in paths {
        let before = walk.files.len();
        if path.is_dir() {
            walk.entered.clear();
            walk.folder(path, "").map_err(|(path, error)| refused(&path, error))?;
        } else {
            let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
            walk.files.push(Source { path: path.to_owned(), name });
        }
        if walk.files.len() == before {
            return Err(refused(path, "the folder has no files"));
        }
    }
    let note = walk.left_out.first().map(|first| {
        let (count, first) = (counted(walk.left_out.len(), "file"), first.display().to_string());
        format!(
            "left out {count} that are hidden or not plain files, such as {}",
            printable(&first)
        )
    });
    Ok((walk.files, note))
}

fn refused(path: &Path, cause: impl ToString) -> ReadError {
    ReadError::new(&path.display().to_string(), None, cause)
}

#[derive(Default)]
struct Walk {
    files: Vec<Source>,
    left_out: Vec<PathBuf>,
    /// A link may lead back to a folder above it.
    entered: HashSet<PathBuf>,
}

impl Walk {
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), (PathBuf, std::io::Error)> {
        let unreadable = |error| (folder.to_owned(), error);
        if !self.entered.insert(folder.canonicalize().map_err(unreadable)?) {
            return Ok(());
        }
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let mut entries = entries.map_err(unreadable)?;
        entries.sort_by_cached_key(|entry| natural_order(&entry.file_name().to_string_lossy()));
        for entry in entries {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            // Reading a pipe would wait for ever. A broken link is an error when it is read.
            let is_special = path.exists() && !path.is_dir() && !path.is_file();
            if is_hidden(&name) || is_special {
                self.left_out.push(path);
            } else if path.is_dir() {
                self.folder(&path, &format!("{prefix}{name}/"))?;
            } else {
                self.files.push(Source { path, name: format!("{prefix}{name}") });
            }
        }
        Ok(())
    }
}

/// Whether a file is one that systems and editors leave in folders.
fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
        || name.starts_with("~$")
        || name.ends_with('~')
        || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&name)
}

/// A key that puts `2.txt` before `10.txt`.
fn natural_order(name: &str) -> (Vec<Vec<u8>>, String) {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = |run: &[u8]| {
        let zeros = if run[0].is_ascii_digit() { 20_usize.saturating_sub(run.len()) } else { 0 };
        [&b"0".repeat(zeros), run].concat()
    };
    (runs.map(padded).collect(), name.to_owned())
}
