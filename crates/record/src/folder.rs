//! Writes a run's folder, so that a kill at any moment leaves one that can be resumed.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use npuz_core::domain::Instance;

use crate::{
    ATTACHMENTS, CORPUS, Error, Extent, Journal, LABELS, MANIFEST, Manifest, RESULTS, Results, Row,
    corpus, labels, results,
};

const LOCK: &str = ".lock";
/// Where a file is written before it takes its name.
const DRAFT: &str = ".draft";

/// A folder that this process alone may write. If nothing is written, it is left as it was found.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// The system lets go of the lock when the process ends, however it ends.
    _lock: File,
    /// What goes when the folder is dropped.
    remove_lock: bool,
    remove_folder: bool,
}

impl Folder {
    /// Takes a folder that is new, empty or holds a run. One that holds anything else is refused,
    /// but for the entries that lead to `guests`.
    pub fn claim(path: &Path, guests: &[PathBuf]) -> Result<Self, Error> {
        let is_new = !path.exists();
        fs::create_dir_all(path).map_err(Error::writing(path))?;
        if let Some(entry) = stranger(path, guests).map_err(Error::reading(path))? {
            return Err(Error::Occupied { path: path.to_owned(), entry });
        }
        let lock_path = path.join(LOCK);
        let remove_lock = !lock_path.exists();
        let lock = File::options().create(true).append(true).open(&lock_path);
        let lock = lock.map_err(Error::writing(path))?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked(path.to_owned())),
            // The last holder removed the file after this process opened it.
            Ok(()) if !is_still_at(&lock, &lock_path) => return Self::claim(path, guests),
            // Some clusters' file systems have no locks, and runs must work there too.
            Ok(()) | Err(TryLockError::Error(_)) => {}
        }
        Ok(Self { path: path.to_owned(), _lock: lock, remove_lock, remove_folder: is_new })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a whole run in place of what the folder holds.
    pub fn write_run(&mut self, run: &Results) -> Result<(), Error> {
        self.write_plan(&run.manifest, &run.instances)?;
        self.write_rows(&run.rows, &[])
    }

    /// Writes the manifest, which marks the folder as a run's, and the corpus unless it is there.
    pub fn write_plan(&mut self, manifest: &Manifest, instances: &[Instance]) -> Result<(), Error> {
        self.replace(MANIFEST, |file| {
            serde_json::to_writer_pretty(&mut *file, manifest)?;
            writeln!(file)
        })?;
        if labels::are_any(instances) {
            self.replace(LABELS, |file| Ok(labels::write(file, instances)?))?;
        }
        if self.path.join(CORPUS).exists() {
            return Ok(());
        }
        for attachment in corpus::attachments(instances) {
            let folder = self.path.join(ATTACHMENTS);
            fs::create_dir_all(&folder).map_err(Error::writing(&folder))?;
            let name = format!("{ATTACHMENTS}/{}", attachment.name);
            self.replace(&name, |file| file.write_all(attachment.text.as_bytes()))?;
        }
        self.replace(CORPUS, |file| Ok(corpus::write_corpus(file, instances)?))
    }

    /// Writes `rows` in place of the results, with the user's `own_columns` last.
    pub fn write_rows(&mut self, rows: &[Row], own_columns: &[Arc<str>]) -> Result<(), Error> {
        self.replace(RESULTS, |file| {
            let mut table = results::Writer::new(file, own_columns);
            table.header()?;
            rows.iter().try_for_each(|row| table.row(row))?;
            table.flush()
        })
    }

    /// Opens the results for more rows. `found` is what reading them has just found; a line that
    /// was cut short is removed.
    pub fn journal(&mut self, found: &Extent) -> Result<Journal, Error> {
        let path = self.path.join(RESULTS);
        if found.whole_bytes == 0 {
            self.write_rows(&[], &[])?;
        }
        let file = File::options().append(true).open(&path).map_err(Error::writing(&path))?;
        if found.cut_bytes > 0 && found.whole_bytes > 0 {
            file.set_len(found.whole_bytes).map_err(Error::writing(&path))?;
        }
        Ok(Journal::new(file, path, &found.own_columns))
    }

    /// Gives the file `name` its new content all at once, or not at all.
    fn replace(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.remove_lock = true;
        let (draft, path) = (self.path.join(DRAFT), self.path.join(name));
        let written = File::create(&draft).and_then(|file| {
            let mut file = BufWriter::new(file);
            write(&mut file)?;
            file.into_inner()?.sync_all()?;
            fs::rename(&draft, &path)
        });
        if written.is_err() {
            let _ = fs::remove_file(&draft);
        }
        // This makes the new name last through a power cut, on systems that can open a folder.
        let _ = File::open(&self.path).and_then(|folder| folder.sync_all());
        written.map_err(Error::writing(&path))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if self.remove_lock {
            let _ = fs::remove_file(self.path.join(LOCK));
        }
        if self.remove_folder {
            // It fails unless the folder is still empty.
            let _ = fs::remove_dir(&self.path);
        }
    }
}

/// The name of something that should not be in a folder without a manifest.
fn stranger(folder: &Path, guests: &[PathBuf]) -> io::Result<Option<String>> {
    let guests: Vec<PathBuf> = guests.iter().filter_map(|guest| nearest_real(guest)).collect();
    let folder = folder.canonicalize()?;
    let mut strangers = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let name = entry?.file_name();
        let leads_to_guest = guests.iter().any(|guest| guest.starts_with(folder.join(&name)));
        if name != LOCK && name != DRAFT && !leads_to_guest {
            strangers.push(name.to_string_lossy().into_owned());
        }
    }
    // Looked for last, since another process may be starting a run here right now.
    match fs::metadata(folder.join(MANIFEST)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(strangers.into_iter().min()),
        manifest => manifest.map(|_| None),
    }
}

/// The full path of `path`, or of the nearest folder above it that exists.
fn nearest_real(path: &Path) -> Option<PathBuf> {
    path.ancestors().find_map(|path| path.canonicalize().ok())
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let inode = |found: io::Result<fs::Metadata>| found.ok().map(|metadata| metadata.ino());
    inode(file.metadata()) == inode(fs::metadata(path))
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
