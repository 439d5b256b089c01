//! The folder of a submitted experiment.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use npuz_record::Shard;
use serde::{Deserialize, Serialize};

use crate::{Error, Queue};

const FORMAT_VERSION: u64 = 1;
/// All but the merged run lies under this one entry, which `npuz merge` tolerates.
const OWN: &str = "slurm";
const RECORD: &str = "submission.json";
pub(crate) const SHARDS: &str = "shards";
const LOGS: &str = "logs";

/// What every call for one folder must agree on.
#[derive(Debug, Serialize, Deserialize)]
struct Record {
    format_version: u64,
    /// Begins the name of each of the folder's jobs.
    tag: String,
    corpus_hash: String,
    shards: usize,
}

/// The folder that gets the merged run. Its `slurm/` holds the shards, scripts and logs.
#[derive(Debug)]
pub struct Depot {
    folder: PathBuf,
    record: Record,
    is_new: bool,
    /// Keeps two calls from both finding a shard missing.
    lock: Option<File>,
}

impl Depot {
    /// Looks at a folder that is new, empty, or was submitted to before. It writes nothing.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let folder = path::absolute(folder).map_err(Error::at(folder))?;
        let lock = lock(&folder)?;
        let stored = read(&folder.join(OWN).join(RECORD))?;
        if stored.is_none() {
            check_unused(&folder)?;
        }
        let is_new = stored.is_none();
        let record = stored.unwrap_or_else(|| Record {
            format_version: FORMAT_VERSION,
            tag: format!("npuz-{:08x}", RandomState::new().hash_one(()) as u32),
            corpus_hash: String::new(),
            shards: 0,
        });
        Ok(Self { folder, record, is_new, lock })
    }

    /// Settles the corpus and the number of shards: the one `asked` for, or else that of the last
    /// call, or else `default`. Neither can change once a shard has begun or is in the `queue`.
    pub fn split(
        &mut self,
        corpus_hash: &str,
        asked: Option<usize>,
        default: usize,
        queue: &Queue,
    ) -> Result<Vec<Shard>, Error> {
        let has_shards =
            fs::read_dir(self.own().join(SHARDS)).is_ok_and(|mut all| all.next().is_some());
        let is_begun = !self.is_new && (has_shards || !queue.is_empty());
        let is_same_corpus = corpus_hash == self.record.corpus_hash;
        let count = asked.unwrap_or(if is_same_corpus { self.record.shards } else { default });
        if is_begun && !is_same_corpus {
            let cause = "holds a submission on another corpus; choose another --out";
            return Err(Error::folder(&self.folder, cause));
        }
        if is_begun && count != self.record.shards {
            let shards = self.record.shards;
            let cause =
                format!("is split into {shards} shards; omit --shards, or choose another --out");
            return Err(Error::folder(&self.folder, cause));
        }
        (self.record.corpus_hash, self.record.shards) = (corpus_hash.to_owned(), count);
        let shards: Option<Vec<_>> =
            (1..=count.max(1)).map(|index| Shard::new(index, count)).collect();
        shards.ok_or_else(|| Error::folder(&self.folder, format!("cannot have {count} shards")))
    }

    /// Where the merged run goes, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Where a shard's run goes.
    pub fn shard_folder(&self, shard: Shard) -> PathBuf {
        self.own().join(SHARDS).join(shard.index().to_string())
    }

    /// Where the jobs' output goes.
    pub fn log_folder(&self) -> PathBuf {
        self.own().join(LOGS)
    }

    pub(crate) fn own(&self) -> PathBuf {
        self.folder.join(OWN)
    }

    pub(crate) fn tag(&self) -> &str {
        &self.record.tag
    }

    pub(crate) fn shards(&self) -> usize {
        self.record.shards
    }

    pub(crate) fn is_new(&self) -> bool {
        self.is_new
    }

    /// Makes the folders, since Slurm fails a job whose log has none, and stores the record.
    pub(crate) fn store(&mut self) -> Result<(), Error> {
        for folder in [self.log_folder(), self.own().join(SHARDS)] {
            fs::create_dir_all(&folder).map_err(Error::at(&folder))?;
        }
        let path = self.own().join(RECORD);
        if self.lock.is_none() {
            self.lock = lock(&self.folder)?;
            if self.is_new && path.exists() {
                return Err(busy(&self.folder));
            }
        }
        let draft = path.with_extension("draft");
        let written = File::create(&draft).and_then(|mut file| {
            writeln!(file, "{}", serde_json::to_string_pretty(&self.record)?)?;
            file.sync_all()?;
            fs::rename(&draft, &path)
        });
        written.map_err(Error::at(&path))
    }
}

/// Locks `slurm/`, if that exists and its file system has locks.
fn lock(folder: &Path) -> Result<Option<File>, Error> {
    let Ok(own) = File::open(folder.join(OWN)) else { return Ok(None) };
    match own.try_lock() {
        Err(TryLockError::WouldBlock) => Err(busy(folder)),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(own)),
    }
}

fn busy(folder: &Path) -> Error {
    Error::folder(folder, "is being submitted by another process; try again when that has ended")
}

fn read(path: &Path) -> Result<Option<Record>, Error> {
    let bytes = match fs::read(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        bytes => bytes.map_err(Error::at(path))?,
    };
    let damaged =
        |error| Error::folder(path, format!("is damaged ({error}); choose another --out"));
    let fields: serde_json::Value = serde_json::from_slice(&bytes).map_err(damaged)?;
    if let Some(version) = fields["format_version"].as_u64().filter(|&it| it > FORMAT_VERSION) {
        let cause =
            format!("has format {version}, past this build's {FORMAT_VERSION}; upgrade npuz");
        return Err(Error::folder(path, cause));
    }
    serde_json::from_value(fields).map(Some).map_err(damaged)
}

/// Refuses a folder that holds more than a first call leaves when it is killed at once.
fn check_unused(folder: &Path) -> Result<(), Error> {
    let (own, draft) = (folder.join(OWN), Path::new(RECORD).with_extension("draft"));
    let empty = [own.join(LOGS), own.join(SHARDS)];
    for place in [folder, &own, &empty[0], &empty[1]].into_iter().filter(|place| place.exists()) {
        for entry in fs::read_dir(place).map_err(Error::at(place))? {
            let entry = entry.map_err(Error::at(place))?.path();
            if entry != own && entry != own.join(&draft) && !empty.contains(&entry) {
                let name = entry.strip_prefix(folder).unwrap_or(&entry);
                let cause =
                    format!("holds {name:?} and no submission; choose a new or empty --out");
                return Err(Error::folder(folder, cause));
            }
        }
    }
    Ok(())
}
