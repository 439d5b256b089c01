//! Finds a table in memory or on disk, or builds it and stores it.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use bytesize::ByteSize;
use etcetera::BaseStrategy;
use npuz_core::graph::Cost;
use npuz_core::{Board, Listener, Notice, Stop};

use crate::file::{self, FileError, Opened};
use crate::pattern::Pattern;
use crate::table::Table;
use crate::{CachedFile, Catalogue, build, group};

/// Whoever builds or removes a table holds the lock of this file. Readers need none.
const LOCK_NAME: &str = "pdb.lock";
/// A table is written here and then renamed, so that its own name never shows half of it.
const PARTIAL_NAME: &str = "pdb.partial";

/// Where tables are kept between runs. Databases made through one `Cache` also share them in memory.
#[derive(Debug)]
pub struct Cache {
    place: Place,
    in_use: Mutex<HashMap<Pattern, Weak<Table>>>,
}

#[derive(Debug)]
enum Place {
    Folder(PathBuf),
    /// None is wanted.
    Nowhere,
    /// One is wanted, but the environment names none.
    Unknown,
}

impl Cache {
    /// The folder that `NPUZ_CACHE_DIR` names, or else `npuz` in the user's cache folder.
    pub fn from_environment() -> Self {
        let named = std::env::var_os("NPUZ_CACHE_DIR").filter(|folder| !folder.is_empty());
        let usual = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("npuz"));
        Self::new(named.map(PathBuf::from).or_else(usual).map_or(Place::Unknown, Place::Folder))
    }

    /// This folder, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self::new(Place::Folder(folder.into()))
    }

    /// A cache that keeps nothing on disk.
    pub fn none() -> Self {
        Self::new(Place::Nowhere)
    }

    fn new(place: Place) -> Self {
        Self { place, in_use: Mutex::default() }
    }

    /// The folder, if there is one.
    pub fn folder(&self) -> Option<&Path> {
        match &self.place {
            Place::Folder(folder) => Some(folder),
            Place::Nowhere | Place::Unknown => None,
        }
    }

    /// The tables in the folder, sound or not, by shape.
    pub fn files(&self) -> io::Result<Vec<CachedFile>> {
        let Some(folder) = self.folder().filter(|folder| folder.exists()) else {
            return Ok(Vec::new());
        };
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            files.extend(CachedFile::at(entry?.path()));
        }
        files.sort();
        Ok(files)
    }

    /// Whether the folder has a sound file for each table of `catalogue` for `goal`, with these
    /// costs by tile or with unit costs.
    pub fn holds(&self, catalogue: &Catalogue, goal: &Board, costs: Option<&[Cost]>) -> bool {
        let is_sound = |&pattern: &Pattern| {
            self.path(pattern).and_then(CachedFile::at).is_some_and(|file| file.check().is_ok())
        };
        group::patterns(catalogue, goal, costs).is_ok_and(|patterns| patterns.iter().all(is_sound))
    }

    /// Deletes `files`, and whatever a build that was killed left behind.
    pub fn remove(&self, files: &[CachedFile], listener: &Listener) -> io::Result<()> {
        let Some(folder) = self.folder().filter(|folder| folder.exists()) else { return Ok(()) };
        let _lock = lock(folder, listener)?;
        files.iter().try_for_each(|file| remove_if_there(file.path()))?;
        remove_if_there(&folder.join(PARTIAL_NAME))
    }

    /// The table of each of `patterns`, which are those of `catalogue`.
    pub(crate) fn tables(
        &self,
        catalogue: &Catalogue,
        patterns: &[Pattern],
        listener: &Listener,
    ) -> Result<HashMap<Pattern, Arc<Table>>, Stop> {
        let mut tables: HashMap<Pattern, Arc<Table>> = (patterns.iter())
            .filter_map(|pattern| Some((*pattern, self.in_use().get(pattern)?.upgrade()?)))
            .collect();
        let wanted: BTreeSet<Pattern> =
            patterns.iter().copied().filter(|pattern| !tables.contains_key(pattern)).collect();
        let mut wanted = Vec::from_iter(wanted);
        // The largest is built while the others take no room yet.
        wanted.sort_by_key(|pattern| std::cmp::Reverse(pattern.placements()));
        let mut fetch = Fetch { cache: self, catalogue, listener, warned_of_folder: false };
        for (nth, &pattern) in wanted.iter().enumerate() {
            let table = Arc::new(fetch.first_of(&wanted[nth..])?);
            self.in_use().insert(pattern, Arc::downgrade(&table));
            tables.insert(pattern, table);
        }
        Ok(tables)
    }

    fn in_use(&self) -> MutexGuard<'_, HashMap<Pattern, Weak<Table>>> {
        self.in_use.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn path(&self, pattern: Pattern) -> Option<PathBuf> {
        Some(self.folder()?.join(file::name(pattern, file::VERSION)))
    }
}

/// Gets the tables of one database.
struct Fetch<'a> {
    cache: &'a Cache,
    catalogue: &'a Catalogue,
    listener: &'a Listener,
    warned_of_folder: bool,
}

impl Fetch<'_> {
    /// The table of the first of `wanted`, if there is room for all of them.
    fn first_of(&mut self, wanted: &[Pattern]) -> Result<Table, Stop> {
        let pattern = wanted[0];
        npuz_store::start_threads();
        self.check_room(wanted, false)?;
        let Some((folder, path)) = self.cache.folder().zip(self.cache.path(pattern)) else {
            if matches!(self.cache.place, Place::Unknown) {
                self.warn_of_folder("there is no home folder to keep tables in".to_owned());
            }
            return self.build(wanted);
        };
        if let Ok(table) = load(&path, pattern)? {
            return Ok(table);
        }
        let lock = fs::create_dir_all(folder).and_then(|()| lock(folder, self.listener));
        // Whoever held the lock may have built this very table.
        match load(&path, pattern)? {
            Ok(table) => return Ok(table),
            Err(_) if !path.exists() => {}
            Err(fault) => (self.listener)(Notice::Warning(&format!(
                "{} is not used, as {fault}; building the table again",
                path.display()
            ))),
        }
        let table = self.build(wanted)?;
        if let Err(error) = lock.and_then(|_held| store(&path, pattern, &table)) {
            self.warn_of_folder(format!("cannot keep tables in {}: {error}", folder.display()));
        }
        Ok(table)
    }

    fn build(&self, wanted: &[Pattern]) -> Result<Table, Stop> {
        self.check_room(wanted, true)?;
        let pattern = wanted[0];
        let size = ByteSize(pattern.entries() as u64);
        let task = format!("building the table {pattern} ({size}) for {}", self.catalogue);
        // The last tenth is for arranging the entries.
        let total = (pattern.placements() + pattern.placements() / 10 + 1) as u64;
        let progress = |done| (self.listener)(Notice::Progress { task: &task, done, total });
        progress(0);
        let table = build::build(pattern, progress);
        progress(total);
        table
    }

    /// Refuses `wanted` unless each can be loaded or built in turn, beside those before it.
    fn check_room(&self, wanted: &[Pattern], builds_first: bool) -> Result<(), Stop> {
        let (mut held, mut peak) = (0, 0);
        for (nth, &pattern) in wanted.iter().enumerate() {
            let entries = pattern.size();
            if entries > Pattern::MAX_ENTRIES {
                return Err(Stop::Unsupported(format!(
                    "a group of {} tiles on a {} board has {entries} entries of a byte each, \
                     past the limit of 4 GiB of memory for one table; use smaller groups than {}",
                    pattern.homes.len(),
                    pattern.shape,
                    self.catalogue
                )));
            }
            let stored = self.cache.path(pattern).is_some_and(|path| path.exists());
            let builds = !stored || (builds_first && nth == 0);
            held += entries;
            peak = peak.max(held + if builds { build::working_bytes(pattern) } else { 0 });
        }
        let room =
            npuz_store::check_room(&format!("the tables of {}", self.catalogue), peak as u64);
        room.map_err(|shortage| shortage.stop(self.listener))
    }

    fn warn_of_folder(&mut self, trouble: String) {
        if !std::mem::replace(&mut self.warned_of_folder, true) {
            (self.listener)(Notice::Warning(&format!(
                "{trouble}; they will be built again next time, unless NPUZ_CACHE_DIR names a \
                 folder that can be written"
            )));
        }
    }
}

/// The outer error ends the work, while the inner one only asks for a new table.
fn load(path: &Path, pattern: Pattern) -> Result<Result<Table, FileError>, Stop> {
    let file = match Opened::new(path, pattern) {
        Ok(file) => file,
        Err(fault) => return Ok(Err(fault)),
    };
    let mut table = Table::zeroed(pattern.entries())?;
    Ok(file.read(table.entries_mut()).map(|()| table))
}

fn store(path: &Path, pattern: Pattern, table: &Table) -> io::Result<()> {
    let partial = path.with_file_name(PARTIAL_NAME);
    remove_if_there(&partial)?;
    let stored = file::write(&partial, pattern, table.entries());
    stored.and_then(|()| fs::rename(&partial, path)).inspect_err(|_| {
        let _ = fs::remove_file(&partial);
    })
}

/// Waits for the folder's lock, which lasts until the file is closed or the process ends.
fn lock(folder: &Path, listener: &Listener) -> io::Result<File> {
    // Windows cannot lock a file that is open only for appending.
    let file =
        File::options().write(true).create(true).truncate(false).open(folder.join(LOCK_NAME))?;
    // Some network file systems have no locks. Two writers may then spoil a file, but the checksum
    // keeps it from being used.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let task = "waiting for a table that another process is building";
        listener(Notice::Progress { task, done: 0, total: 1 });
        let locked = file.lock();
        listener(Notice::Progress { task, done: 1, total: 1 });
        locked?;
    }
    Ok(file)
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    }
}
