//! A table on disk: a header, and then its entries. `docs/heuristics.md` gives the format.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use crc32fast::Hasher;
use rayon::prelude::*;

use crate::pattern::Pattern;

/// The version of the format, which is also in each file's name.
pub const VERSION: u32 = 1;
pub const HEADER_BYTES: usize = 32;
const MAGIC: &[u8; 8] = b"npuz-pdb";

/// What one thread reads at a stretch.
const SEGMENT_BYTES: usize = 16 << 20;
/// What is read at once: little enough to be still in the processor's cache when it is summed.
const PIECE_BYTES: usize = 256 << 10;

/// Why a file cannot serve as the table that its name promises.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system would not give its bytes.
    #[error("it cannot be read: {0}")]
    Unreadable(io::Error),
    /// It is some other kind of file.
    #[error("it is not a pattern database of npuz")]
    Foreign,
    /// It is of a later version of the format.
    #[error("it has format version {0}, and this npuz reads only up to {VERSION}")]
    Newer(u32),
    /// Its header is not that of the table in its name.
    #[error("its header describes another table")]
    OtherTable,
    /// It is cut short, or has something after its end.
    #[error("it has {found} bytes instead of {expected}")]
    WrongLength {
        /// The length of the file.
        found: u64,
        /// The length of a sound one.
        expected: u64,
    },
    /// Its entries are not those that were written.
    #[error("its entries do not match their checksum")]
    Damaged,
}

impl From<io::Error> for FileError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error)
    }
}

pub fn name(pattern: Pattern, version: u32) -> String {
    format!("{pattern}.v{version}.pdb")
}

fn header(pattern: Pattern, checksum: u32) -> Vec<u8> {
    let Pattern { shape, homes, blank, weights, knows_regions } = pattern;
    let flags = [pattern.numbering().dense, weights.is_some(), knows_regions];
    let flags = flags.into_iter().rfold(0, |bits, flag| bits << 1 | u8::from(flag));
    let fields: [&[u8]; _] = [
        MAGIC,
        &VERSION.to_le_bytes(),
        &[shape.rows() as u8, shape.cols() as u8, blank.0, flags],
        &homes.0.to_le_bytes(),
        &(pattern.entries() as u64).to_le_bytes(),
        &checksum.to_le_bytes(),
    ];
    fields.concat()
}

/// The checksum begins with any weights, so that a table never passes for one with others.
fn checksum_start(pattern: Pattern) -> Hasher {
    let mut sum = Hasher::new();
    sum.update(&pattern.tile_weights());
    sum
}

/// Writes a new file. It is not synced: after a power cut the checksum tells.
pub fn write(path: &Path, pattern: Pattern, entries: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(&header(pattern, 0))?;
    let mut sum = checksum_start(pattern);
    let (written, ()) = rayon::join(|| file.write_all(entries), || sum.update(entries));
    written?;
    file.rewind()?;
    file.write_all(&header(pattern, sum.finalize()))
}

/// A file whose header and length are right for its pattern. Its entries are not checked yet.
pub struct Opened<'a> {
    path: &'a Path,
    pattern: Pattern,
    checksum: u32,
}

impl<'a> Opened<'a> {
    pub fn new(path: &'a Path, pattern: Pattern) -> Result<Self, FileError> {
        // Opening a named pipe would wait for ever.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(FileError::Foreign);
        }
        let mut found = Vec::new();
        File::open(path)?.take(HEADER_BYTES as u64).read_to_end(&mut found)?;
        if !found.iter().zip(MAGIC).all(|(found, magic)| found == magic) {
            return Err(FileError::Foreign);
        }
        let expected = (HEADER_BYTES + pattern.entries()) as u64;
        let wrong_length = FileError::WrongLength { found: metadata.len(), expected };
        let &[_, _, version, .., checksum] = found.as_chunks().0 else { return Err(wrong_length) };
        let (version, checksum) = (u32::from_le_bytes(version), u32::from_le_bytes(checksum));
        if version > VERSION {
            Err(FileError::Newer(version))
        } else if found.len() == HEADER_BYTES && found != header(pattern, checksum) {
            Err(FileError::OtherTable)
        } else if metadata.len() != expected {
            Err(wrong_length)
        } else {
            Ok(Self { path, pattern, checksum })
        }
    }

    /// Fills `entries`, on all cores, and checks them.
    pub fn read(&self, entries: &mut [u8]) -> Result<(), FileError> {
        let segments = entries.par_chunks_mut(SEGMENT_BYTES).enumerate();
        let sums = segments.map(|(nth, segment)| self.read_at(nth * SEGMENT_BYTES, segment));
        self.compare(sums.collect::<io::Result<_>>()?)
    }

    /// Checks so many entries without keeping them.
    pub fn check(&self, entries: usize) -> Result<(), FileError> {
        let starts = (0..entries).into_par_iter().step_by(SEGMENT_BYTES);
        let sums = starts.map_init(Vec::new, |segment, start| {
            segment.resize(SEGMENT_BYTES.min(entries - start), 0);
            self.read_at(start, segment)
        });
        self.compare(sums.collect::<io::Result<_>>()?)
    }

    fn read_at(&self, start: usize, segment: &mut [u8]) -> io::Result<Hasher> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start((HEADER_BYTES + start) as u64))?;
        let mut sum = Hasher::new();
        for piece in segment.chunks_mut(PIECE_BYTES) {
            file.read_exact(piece)?;
            sum.update(piece);
        }
        Ok(sum)
    }

    fn compare(&self, sums: Vec<Hasher>) -> Result<(), FileError> {
        let mut whole = checksum_start(self.pattern);
        sums.iter().for_each(|sum| whole.combine(sum));
        if whole.finalize() == self.checksum { Ok(()) } else { Err(FileError::Damaged) }
    }
}
