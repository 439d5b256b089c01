//! Turns files into text, however an editor or a spreadsheet saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::ReadError;

/// The largest file that is read.
pub const MAX_BYTES: u64 = 256 << 20;

/// How much of a long input is looked at before the rest is read: more than any one record.
const HEAD_BYTES: u64 = 4 << 20;

/// The text of a file, as [`read`] gives it.
pub fn read_file(path: &Path) -> Result<String, ReadError> {
    read(&path.display().to_string(), open(path)?)
}

/// The text of a stream, without a byte-order mark and with every line ending in `\n`.
///
/// The stream may be UTF-8, UTF-16 or Windows-1252. Errors call it `name`.
pub fn read(name: &str, stream: impl Read) -> Result<String, ReadError> {
    read_checked(name, stream, |_| Ok(()))
}

/// A file that is not too large to read.
pub(crate) fn open(path: &Path) -> Result<File, ReadError> {
    let name = path.display().to_string();
    let unreadable = |error| ReadError::new(&name, None, error);
    let file = File::open(path).map_err(unreadable)?;
    if file.metadata().map_err(unreadable)?.len() > MAX_BYTES {
        return Err(too_large(&name));
    }
    Ok(file)
}

/// As [`read`], but `check` may refuse a long input for its beginning, before it takes more memory.
pub(crate) fn read_checked(
    name: &str,
    mut stream: impl Read,
    check: impl FnOnce(&str) -> Result<(), ReadError>,
) -> Result<String, ReadError> {
    let mut bytes = Vec::new();
    // Says whether there may be more. A terminal that is read past its end waits for another.
    let mut fill = |bytes: &mut Vec<u8>, to: u64| {
        let read = (&mut stream).take(to - bytes.len() as u64).read_to_end(bytes);
        read.map(|_| bytes.len() as u64 == to).map_err(|error| ReadError::new(name, None, error))
    };
    let has_more = fill(&mut bytes, 4096)?;
    let encoding = encoding(&bytes).map_err(|cause| ReadError::new(name, None, cause))?;
    if has_more && fill(&mut bytes, HEAD_BYTES)? {
        check(&plain_lines(encoding.decode(&bytes).0.into_owned()))?;
        if fill(&mut bytes, MAX_BYTES + 1)? {
            return Err(too_large(name));
        }
    }
    Ok(plain_lines(decode(bytes, encoding)))
}

fn too_large(name: &str) -> ReadError {
    let cause = format!("the input is past the limit of {} MiB; split it up", MAX_BYTES >> 20);
    ReadError::new(name, None, cause)
}

/// The encoding that the first bytes show, or why they are not text.
fn encoding(head: &[u8]) -> Result<&'static Encoding, &'static str> {
    match head {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            Err("this is a workbook or an archive, not text; save the sheet as CSV")
        }
        [0x1f, 0x8b, ..] => Err("this is a gzip file, not text; unpack it first"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err("this is UTF-32; save it as UTF-8"),
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => Ok(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => Ok(UTF_16BE),
        _ if head.contains(&0) => Err("this is binary data, not text"),
        _ => Ok(UTF_8),
    }
}

fn decode(bytes: Vec<u8>, encoding: &'static Encoding) -> String {
    if encoding != UTF_8 {
        return encoding.decode(&bytes).0.into_owned();
    }
    // Excel's plain "CSV" is in the Windows code page. Digits are the same in all of them.
    String::from_utf8(bytes).unwrap_or_else(|other| WINDOWS_1252.decode(other.as_bytes()).0.into())
}

/// `text` without byte-order marks before it, and with `\n` for every kind of line end.
pub(crate) fn plain_lines(mut text: String) -> String {
    text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
    for end in ["\r\n", "\r", "\u{85}", "\u{2028}", "\u{2029}"] {
        if text.contains(end) {
            text = text.replace(end, "\n");
        }
    }
    text
}
