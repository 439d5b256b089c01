//! Appends rows as their runs end.

use std::fs::File;
use std::io::{ErrorKind, Write};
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
    line: Mutex<Result<String, ErrorKind>>,
    unsynced: AtomicBool,
}

impl Journal {
    pub(crate) fn new(file: File, path: PathBuf) -> Self {
        Self { file, path, line: Mutex::new(Ok(String::new())), unsynced: false.into() }
    }

    /// Hands a row to the system at once, so that it outlives the process.
    pub fn append(&self, row: &Row) -> Result<(), Error> {
        let mut state = self.line.lock().unwrap_or_else(PoisonError::into_inner);
        let written = state.as_mut().map_err(|kind| (*kind).into()).and_then(|line| {
            line.clear();
            results::format(row, line);
            (&self.file).write_all(line.as_bytes())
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
