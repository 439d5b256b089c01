//! The folder of a submitted experiment.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use npuz_record::Shard;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::cluster::Cluster;
use crate::job::Stage;
use crate::queue::Queue;

const FORMAT_VERSION: u64 = 1;
/// All but the merged run lies under this one entry, which `npuz merge` tolerates.
const OWN: &str = "slurm";
const RECORD: &str = "submission.json";
const SHARDS: &str = "shards";
const LOGS: &str = "logs";

/// What every call for one folder must agree on.
#[derive(Debug, Serialize, Deserialize)]
struct Record {
    format_version: u64,
    /// Begins the name of each of the folder's jobs.
    tag: String,
    corpus_hash: String,
    shards: usize,
    /// Where the last call sent its jobs; null or absent for this machine's cluster.
    #[serde(default)]
    cluster: Cluster,
}

/// The folder that gets the merged run. Its `slurm/` holds the shards, scripts and logs.
#[derive(Debug)]
pub(crate) struct Submission {
    folder: PathBuf,
    record: Record,
    is_new: bool,
    /// Keeps two calls from both finding a shard missing.
    lock: Option<File>,
}

impl Submission {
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
            cluster: Cluster::default(),
        });
        Ok(Self { folder, record, is_new, lock })
    }

    /// Settles the cluster, which is that of the last call unless `asked` has a name, and gives the
    /// folder's jobs there. Jobs that are left on another would be sent twice, so that is refused.
    pub fn move_to(&mut self, asked: Cluster) -> Result<Queue, Error> {
        let last = self.record.cluster.clone();
        self.record.cluster = Cluster(asked.0.or(last.0.clone()));
        if self.is_new {
            return Ok(Queue::default());
        }
        let queue = Queue::of(self.cluster(), self.tag())?;
        // If it has the jobs, the name is that of this machine's cluster.
        if *self.cluster() != last && queue.is_empty() && !Queue::of(&last, self.tag())?.is_empty()
        {
            let place =
                last.0.map_or("this machine's cluster".into(), |it| format!("the cluster {it}"));
            let cause = format!("has jobs on {place}; let them end or cancel them, or stay there");
            return Err(Error::folder(&self.folder, cause));
        }
        Ok(queue)
    }

    /// Settles the corpus and the number of shards: the one `asked` for, or else that of the last
    /// call, or else `default`. The number cannot change once a shard has begun or is in the `queue`.
    /// The corpus may grow while none is in the queue, which the shards themselves check.
    pub fn split(
        &mut self,
        corpus_hash: &str,
        asked: Option<usize>,
        default: usize,
        queue: &Queue,
    ) -> Result<(), Error> {
        let has_shards =
            fs::read_dir(self.shards_folder()).is_ok_and(|mut all| all.next().is_some());
        let is_begun = !self.is_new && (has_shards || queue.has_shards());
        let is_same_corpus = corpus_hash == self.record.corpus_hash;
        let is_settled = is_same_corpus || is_begun;
        let count = asked.unwrap_or(if is_settled { self.record.shards } else { default });
        if queue.has_shards() && !is_same_corpus {
            let cause = "has jobs on another corpus; let them end, or choose another --out";
            return Err(Error::folder(&self.folder, cause));
        }
        if is_begun && count != self.record.shards {
            let shards = self.record.shards;
            let cause =
                format!("is split into {shards} shards; omit --shards, or choose another --out");
            return Err(Error::folder(&self.folder, cause));
        }
        if Shard::new(1, count).is_none() {
            return Err(Error::folder(&self.folder, format!("cannot have {count} shards")));
        }
        (self.record.corpus_hash, self.record.shards) = (corpus_hash.to_owned(), count);
        Ok(())
    }

    pub fn cluster(&self) -> &Cluster {
        &self.record.cluster
    }

    pub fn tag(&self) -> &str {
        &self.record.tag
    }

    pub fn shards(&self) -> impl Iterator<Item = Shard> {
        (1..=self.record.shards).filter_map(|index| Shard::new(index, self.record.shards))
    }

    /// Where the merged run goes, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn report(&self) -> PathBuf {
        self.folder.join("report.html")
    }

    pub fn shards_folder(&self) -> PathBuf {
        self.own().join(SHARDS)
    }

    pub fn shard_folder(&self, shard: Shard) -> PathBuf {
        self.shards_folder().join(shard.index().to_string())
    }

    pub fn log_folder(&self) -> PathBuf {
        self.own().join(LOGS)
    }

    pub fn script(&self, stage: Stage) -> PathBuf {
        self.own().join(stage.word()).with_extension("sh")
    }

    /// Where a set-up job that has succeeded writes what it was for.
    pub fn setup_note(&self) -> PathBuf {
        self.script(Stage::Setup).with_extension("done")
    }

    pub fn is_set_up(&self, identity: &str) -> bool {
        fs::read_to_string(self.setup_note()).is_ok_and(|note| note.trim_end() == identity)
    }

    fn own(&self) -> PathBuf {
        self.folder.join(OWN)
    }

    /// Makes the folders, since Slurm fails a job whose log has none, and stores the record.
    pub fn store(&mut self) -> Result<(), Error> {
        for folder in [self.log_folder(), self.shards_folder()] {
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

/// The shards that have begun in a folder that was submitted to; none in any other.
pub fn shard_folders(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let count = read(&folder.join(OWN).join(RECORD))?.map_or(0, |record| record.shards);
    let all = (1..=count).map(|index| folder.join(OWN).join(SHARDS).join(index.to_string()));
    Ok(all.filter(|shard| shard.join("manifest.json").exists()).collect())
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
