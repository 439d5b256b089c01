//! Turns files into text, however an editor or a spreadsheet saved them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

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
/// The stream may be UTF-8, UTF-16 with its byte-order mark, or Windows-1252. Errors call it `name`.
pub fn read(name: &str, stream: impl Read) -> Result<String, ReadError> {
    Ok(read_checked(name, stream, |_| Ok(()))?.0)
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
/// The text comes with a note if it was not UTF-8.
pub(crate) fn read_checked(
    name: &str,
    mut stream: impl Read,
    check: impl FnOnce(&str) -> Result<(), ReadError>,
) -> Result<(String, Option<String>), ReadError> {
    let mut bytes = Vec::new();
    // Says whether there may be more. A terminal that is read past its end waits for another.
    let mut fill = |bytes: &mut Vec<u8>, to: u64| {
        let read = (&mut stream).take(to - bytes.len() as u64).read_to_end(bytes);
        read.map(|_| bytes.len() as u64 == to).map_err(|error| ReadError::new(name, None, error))
    };
    let has_more = fill(&mut bytes, 4096)?;
    if decode(&bytes).0.contains('\0') {
        let cause = "this is not text in UTF-8, or in UTF-16 with a byte-order mark; \
                     unpack an archive, or save the sheet as CSV or the text as UTF-8";
        return Err(ReadError::new(name, None, cause));
    }
    if has_more && fill(&mut bytes, HEAD_BYTES)? {
        check(&plain_lines(UTF_8.decode(&bytes).0.into_owned()))?;
        if fill(&mut bytes, MAX_BYTES + 1)? {
            return Err(too_large(name));
        }
    }
    let (text, encoding) = decode(&bytes);
    let note = (encoding != UTF_8)
        .then(|| format!("read the text as {}, since it is not UTF-8", encoding.name()));
    Ok((plain_lines(text), note))
}

fn too_large(name: &str) -> ReadError {
    let cause = format!("the input is past the limit of {} MiB; split it up", MAX_BYTES >> 20);
    ReadError::new(name, None, cause)
}

/// A byte-order mark names the encoding. Excel's plain "CSV" has none, and is in Windows-1252.
fn decode(bytes: &[u8]) -> (String, &'static Encoding) {
    let unmarked = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    let (text, encoding, _) = unmarked.decode(bytes);
    (text.into_owned(), encoding)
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
