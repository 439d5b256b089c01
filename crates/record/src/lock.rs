//! Keeps a folder to one writer.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};
use std::{env, process, thread};

use crate::Error;

pub const LOCK: &str = ".lock";
pub const LEASE: &str = ".lease";

/// The right to write a folder.
#[derive(Debug)]
pub enum Lock {
    /// The system lets go of it when the process ends, however it ends.
    System { _file: File },
    /// For the file systems of some clusters, which have no locks.
    Lease(Lease),
}

impl Lock {
    pub fn take(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LOCK);
        // Windows locks no file that is open only to append.
        let file = File::options().create(true).truncate(false).write(true).open(&path);
        let file = file.map_err(Error::writing(folder))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Err(Error::Locked(folder.to_owned())),
            Err(TryLockError::Error(_)) => Ok(Self::Lease(Lease::take(folder)?)),
            Ok(()) if is_still_at(&file, &path) => Ok(Self::System { _file: file }),
            // The last holder removed the file after this process opened it.
            Ok(()) => Self::take(folder),
        }
    }

    /// Fails if another process has taken over, as it may while this one is suspended.
    pub fn check(&self, folder: &Path) -> Result<(), Error> {
        match self {
            Self::Lease(lease) if !lease.is_held() => Err(Error::Locked(folder.to_owned())),
            _ => Ok(()),
        }
    }

    /// What sets this writer's drafts apart from those of one that has not yet seen its lease go.
    pub fn mark(&self) -> &str {
        match self {
            Self::System { .. } => "",
            Self::Lease(lease) => lease.holder.rsplit(' ').next().unwrap_or_default(),
        }
    }
}

/// A file that names its holder, who keeps touching it. Creating a file that must be new is atomic
/// on network file systems too. A killed holder leaves it behind, so it lapses: at once if the
/// process is seen to be gone, and otherwise when it has not been touched for a while.
#[derive(Debug)]
pub struct Lease {
    path: PathBuf,
    /// The machine, the process, and a random word.
    holder: String,
    /// The touching ends when this is dropped.
    _renewing: mpsc::Sender<()>,
}

impl Lease {
    const RENEWAL: Duration = Duration::from_secs(5);
    const TERM: Duration = Duration::from_secs(60);

    fn take(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(LEASE);
        if has_lapsed(&path) {
            let _ = fs::remove_file(&path);
        }
        let mut file = File::create_new(&path).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Error::Locked(folder.to_owned()),
            _ => Error::writing(folder)(error),
        })?;
        let word = RandomState::new().hash_one(());
        let holder = format!("{} {} {word:x}", machine(), process::id());
        let (renewing, ended) = mpsc::channel();
        let written = file.write_all(holder.as_bytes()).and_then(|()| file.sync_all());
        let renew = move || {
            while ended.recv_timeout(Self::RENEWAL) == Err(RecvTimeoutError::Timeout) {
                let _ = file.set_modified(SystemTime::now());
            }
        };
        written
            .and_then(|()| thread::Builder::new().spawn(renew))
            .map_err(Error::writing(&path))?;
        Ok(Self { path, holder, _renewing: renewing })
    }

    fn is_held(&self) -> bool {
        fs::read_to_string(&self.path).is_ok_and(|holder| holder == self.holder)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        if self.is_held() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn has_lapsed(lease: &Path) -> bool {
    let holder = fs::read_to_string(lease).unwrap_or_default();
    let local = holder.strip_prefix(&format!("{} ", machine())).and_then(|it| it.split_once(' '));
    let processes = Path::new("/proc");
    let is_gone = |(id, _)| processes.join("self").exists() && !processes.join(id).exists();
    let age = lease.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
    local.is_some_and(is_gone) || age > Some(Lease::TERM)
}

fn machine() -> String {
    let name = fs::read_to_string("/proc/sys/kernel/hostname");
    name.or_else(|_| env::var("COMPUTERNAME")).unwrap_or_default().trim().to_owned()
}

/// Whether `path` still names `file`, and not one that was put in its place.
fn is_still_at(file: &File, path: &Path) -> bool {
    let number = |found: io::Result<fs::Metadata>| found.ok().map(|it| file_number(&it));
    number(file.metadata()) == number(fs::metadata(path))
}

/// What tells a file from the others that have had its name, where the system says.
#[cfg(unix)]
pub fn file_number(metadata: &fs::Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
pub fn file_number(_: &fs::Metadata) -> u64 {
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn without_locks_a_lease_keeps_a_second_writer_out_until_it_lapses() {
        let folder = tempfile::tempdir().unwrap();
        let (folder, path) = (folder.path(), folder.path().join(LEASE));
        let first = Lock::Lease(Lease::take(folder).unwrap());
        assert!(matches!(Lease::take(folder), Err(Error::Locked(_))));
        assert!(first.check(folder).is_ok());

        let long_ago = SystemTime::now() - 2 * Lease::TERM;
        fs::remove_file(&path).unwrap();
        fs::write(&path, "elsewhere 1 abc").unwrap();
        assert!(matches!(Lease::take(folder), Err(Error::Locked(_))));
        File::options().write(true).open(&path).unwrap().set_modified(long_ago).unwrap();
        let second = Lock::Lease(Lease::take(folder).unwrap());
        assert!(first.check(folder).is_err() && first.mark() != second.mark());
        drop(first);
        assert!(second.check(folder).is_ok());
        drop(second);
        assert!(!path.exists());
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn the_lease_of_a_process_that_has_ended_on_this_machine_lapses_at_once() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(LEASE), format!("{} {} abc", machine(), u32::MAX)).unwrap();
        assert!(Lease::take(folder.path()).is_ok());
    }
}
