//! Appends rows as their runs end.

use std::fs::File;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::{Error, Row, results};

/// `results.csv`, open for more rows from any thread.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
    /// The buffer for a line; or how a write failed, after which no line may follow the cut one.
    line: Mutex<Result<results::Writer<File>, ErrorKind>>,
    unsynced: AtomicBool,
}

impl Journal {
    pub(crate) fn new(file: File, path: PathBuf, own_columns: &[std::sync::Arc<str>]) -> Self {
        let writer = file.try_clone().map(|file| results::Writer::new(file, own_columns));
        Self {
            file,
            path,
            line: Mutex::new(writer.map_err(|error| error.kind())),
            unsynced: false.into(),
        }
    }

    /// Hands a row to the system at once, so that it outlives the process.
    pub fn append(&self, row: &Row) -> Result<(), Error> {
        let mut state = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let written = state.as_mut().map_err(|kind| (*kind).into()).and_then(|line| {
            line.row(row)?;
            line.flush()
        });
        self.unsynced.store(true, Relaxed);
        written.inspect_err(|error| *state = Err(error.kind())).map_err(Error::writing(&self.path))
    }

    /// Waits until the rows so far would outlive the machine. Rows can be appended meanwhile.
    pub fn sync(&self) -> Result<(), Error> {
        if self.unsynced.swap(false, Relaxed) {
            self.file.sync_data().map_err(Error::writing(&self.path))?;
        }
        Ok(())
    }
}
