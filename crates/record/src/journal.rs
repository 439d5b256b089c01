//! Stores rows as their runs end, so that neither a kill nor an editor loses one.
//!
//! Each row goes to `journal.csv`, which nobody else has a reason to open, and is then appended to
//! `results.csv`. Two things cannot be appended: a row that takes the place of a stored one, and any
//! row once an editor has saved the results, perhaps from a stale copy or with another column. The
//! results are then behind, until they are written anew with the journal laid over them. Readers lay
//! it over them too, so the folder is whole at every moment. The journal goes when the work ends.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use crate::lock::file_number;
use crate::results::{self, Writer};
use crate::{Error, Extent, Folder, JOURNAL, RESULTS, Row, read_results};

/// A folder that is open for more rows, from any thread.
#[derive(Debug)]
pub struct Journal<'a> {
    folder: &'a Folder,
    file: File,
    unsynced: AtomicBool,
    state: Mutex<State>,
}

#[derive(Debug)]
struct State {
    /// Or how a write failed, after which no line may follow the cut one.
    journal: Result<Writer<File>, ErrorKind>,
    /// Unless the results are behind.
    results: Option<Tail>,
    /// When they had last been changed at the look before this one.
    changed: Option<SystemTime>,
    /// Writing them anew gets a twentieth of the time at most.
    next_rewrite: Instant,
}

/// The end of `results.csv`, with the number and the length that the file has if left alone.
#[derive(Debug)]
struct Tail {
    table: Writer<File>,
    expected: (u64, u64),
}

impl Tail {
    fn open(path: &Path, own_columns: &[Arc<str>]) -> io::Result<Self> {
        let file = File::options().append(true).open(path)?;
        Ok(Self { expected: identity(&file.metadata()?), table: Writer::new(file, own_columns) })
    }

    fn is_untouched(&self, path: &Path) -> bool {
        fs::metadata(path).is_ok_and(|found| identity(&found) == self.expected)
    }

    fn append(&mut self, row: &Row) -> io::Result<()> {
        self.table.row(row)?;
        self.table.flush()?;
        self.expected.1 = self.table.destination().metadata()?.len();
        Ok(())
    }
}

fn identity(file: &fs::Metadata) -> (u64, u64) {
    (file_number(file), file.len())
}

fn last_change(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

impl Folder {
    /// Opens the folder for more rows. `found` is what reading them has just found.
    pub fn journal(&self, found: &Extent) -> Result<Journal<'_>, Error> {
        let mut own_columns = found.own_columns.clone();
        if found.is_outdated || found.whole_bytes == 0 || found.cut_bytes > 0 {
            own_columns = self.rewrite_results()?;
        }
        self.check_lock()?;
        let path = self.path().join(JOURNAL);
        let begin = || {
            let mut file = File::create(&path)?;
            results::write(&mut file, &[], &[])?;
            Ok((file.try_clone()?, file))
        };
        let (file, lines) = begin().map_err(Error::writing(&path))?;
        let state = State {
            journal: Ok(Writer::new(lines, &[])),
            results: Tail::open(&self.path().join(RESULTS), &own_columns).ok(),
            changed: None,
            next_rewrite: Instant::now(),
        };
        Ok(Journal { folder: self, file, unsynced: false.into(), state: state.into() })
    }

    /// Writes the results anew with the journal laid over them, and gives the user's own columns.
    fn rewrite_results(&self) -> Result<Vec<Arc<str>>, Error> {
        let path = self.path().join(RESULTS);
        let (before, mut rows) = (last_change(&path), Vec::new());
        let extent = read_rows(self.path(), |row| {
            rows.push(row);
            Ok(())
        })?;
        self.replace(RESULTS, |file| {
            results::write(file, &rows, &extent.own_columns)?;
            let saved_again = io::Error::other("another program is writing it");
            if last_change(&path) == before { Ok(()) } else { Err(saved_again) }
        })?;
        Ok(extent.own_columns)
    }
}

impl Journal<'_> {
    /// Hands a row to the system at once, so that it outlives the process. If its run has a row
    /// already, it `replaces` that one.
    pub fn append(&self, row: &Row, replaces: bool) -> Result<(), Error> {
        self.folder.check_lock()?;
        let state = &mut *self.state();
        let written = state.journal.as_mut().map_err(|kind| (*kind).into()).and_then(|table| {
            table.row(row)?;
            table.flush()
        });
        self.unsynced.store(true, Relaxed);
        let written = written.inspect_err(|error| state.journal = Err(error.kind()));
        written.map_err(|error| Error::writing(&self.folder.path().join(JOURNAL))(error))?;
        let path = self.folder.path().join(RESULTS);
        state.results.take_if(|it| replaces || !it.is_untouched(&path) || it.append(row).is_err());
        Ok(())
    }

    /// Waits until the rows so far would outlive the machine, while others can be appended. Then it
    /// lets the results catch up, if they are behind. Call it about once a second.
    pub fn sync(&self) -> Result<(), Error> {
        if self.unsynced.swap(false, Relaxed) {
            self.file.sync_data().map_err(Error::writing(&self.folder.path().join(JOURNAL)))?;
        }
        let (state, path) = (&mut *self.state(), self.folder.path().join(RESULTS));
        state.results.take_if(|tail| !tail.is_untouched(&path));
        // An editor that writes in place may be half way through.
        let is_at_rest = std::mem::replace(&mut state.changed, last_change(&path)) == state.changed;
        let started = Instant::now();
        if state.results.is_none() && is_at_rest && started >= state.next_rewrite {
            // Damage by an editor stops no run. It may yet be mended, or else closing reports it.
            let own_columns = self.folder.rewrite_results().ok();
            state.results = own_columns.and_then(|it| Tail::open(&path, &it).ok());
            state.next_rewrite = Instant::now() + 20 * started.elapsed();
        }
        Ok(())
    }

    /// Brings the results up to date, and removes the journal. If that fails, it stays.
    pub fn close(self) -> Result<(), Error> {
        let (folder, path) = (self.folder, self.folder.path().join(RESULTS));
        let tail = self.state().results.take().filter(|tail| tail.is_untouched(&path));
        drop(self);
        match tail {
            Some(tail) => tail.table.destination().sync_data().map_err(Error::writing(&path))?,
            None => drop(folder.rewrite_results()?),
        }
        folder.check_lock()?;
        folder.remove_journal()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Hands `visit` the rows of a folder's results, with those of any journal laid over them.
pub(crate) fn read_rows(
    folder: &Path,
    mut visit: impl FnMut(Row) -> Result<(), String>,
) -> Result<Extent, Error> {
    let run = |row: &Row| (row.instance.clone(), row.solver.clone(), row.repeat);
    let (mut recent, mut places) = (Vec::new(), HashMap::new());
    let journal = read_if_there(&folder.join(JOURNAL), |row| {
        places.insert(run(&row), recent.len());
        recent.push(Some(row));
        Ok(())
    })?;
    let extent = read_if_there(&folder.join(RESULTS), |stored| {
        let place = journal.as_ref().and_then(|_| places.get(&run(&stored)));
        visit(match place.and_then(|&place| recent[place].take()) {
            Some(row) if !row.is_copy_of(&stored) => Row { own_columns: stored.own_columns, ..row },
            _ => stored,
        })
    })?;
    let damaged = |cause| Error::damaged(&folder.join(JOURNAL), cause);
    recent.into_iter().flatten().try_for_each(visit).map_err(damaged)?;
    let extent = extent.unwrap_or_default();
    // The journal has any row that was cut short.
    Ok(journal.map_or(extent.clone(), |_| Extent { is_outdated: true, cut_bytes: 0, ..extent }))
}

fn read_if_there(
    path: &Path,
    visit: impl FnMut(Row) -> Result<(), String>,
) -> Result<Option<Extent>, Error> {
    match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        opened => read_results(opened.map_err(Error::reading(path))?, path, visit).map(Some),
    }
}
