//! `results.csv` as a file: its lines, and what kills and editors do to them.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;

use csv::{ByteRecord, StringRecord};

use crate::columns::{COLUMNS, FIRST_COLUMNS, Header};
use crate::{Error, Row};

/// Writes a whole file.
pub(crate) fn write(mut out: impl Write, rows: &[Row], own_columns: &[Arc<str>]) -> io::Result<()> {
    let titles = COLUMNS.into_iter().chain(own_columns.iter().map(|title| &**title));
    let mut header = csv::Writer::from_writer(&mut out);
    header.write_record(titles)?;
    header.into_inner().map_err(csv::IntoInnerError::into_error)?;
    write_lines(out, rows, own_columns)
}

/// Writes rows, with the user's own columns last. A line's break shows that it was written whole.
pub(crate) fn write_lines(
    out: impl Write,
    rows: &[Row],
    own_columns: &[Arc<str>],
) -> io::Result<()> {
    const LINE_BYTES: usize = 256;
    // The writer is quick only with room for a line in which every byte is a quote.
    let room = LINE_BYTES * rows.len().clamp(4, 256);
    let (mut table, mut record) = (
        csv::WriterBuilder::new().buffer_capacity(room).from_writer(out),
        ByteRecord::with_capacity(LINE_BYTES, COLUMNS.len()),
    );
    for row in rows {
        record.clear();
        row.fields(|text| record.push_field(text.as_bytes()));
        // These go back as they came, since a formula there is the user's own.
        for title in own_columns {
            let filled = row.own_columns.iter().find(|(name, _)| name == title);
            record.push_field(filled.map_or("", |(_, text)| text).as_bytes());
        }
        table.write_byte_record(&record)?;
    }
    table.flush()
}

/// What reading found out about a results file besides its rows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// The length of its whole lines.
    pub whole_bytes: u64,
    /// The length of the part of a line after them, which a kill or a full disk can leave.
    pub cut_bytes: u64,
    /// The columns that the user, or a later npuz, has added.
    pub own_columns: Vec<Arc<str>>,
    /// Whether it must be written again before it grows, as when it has the columns of an earlier
    /// release, or a killed run has left its journal.
    pub is_outdated: bool,
}

/// Hands each whole row of a results file to `visit`, which may refuse it for a cause.
/// `path` is for messages.
pub fn read_results(
    mut file: impl Read + Seek,
    path: &Path,
    mut visit: impl FnMut(Row) -> Result<(), String>,
) -> Result<Extent, Error> {
    let mut extent = whole_lines(&mut file).map_err(Error::reading(path))?;
    // With other line ends, the whole file would pass for one cut line, and be dropped.
    if extent.whole_bytes == 0 && extent.cut_bytes > COLUMNS.join(",").len() as u64 {
        return Err(Error::damaged(path, "no line ends in a line feed; save it as CSV in UTF-8"));
    }
    // A quote that is still open at the end takes this mark in. Otherwise it is a line of its own.
    const END: &str = "\0";
    let lines = file.take(extent.whole_bytes).chain(END.as_bytes());
    let mut reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(lines);
    let (mut record, mut header) = (StringRecord::new(), None::<Header>);
    loop {
        let (line, start) = (reader.position().line(), reader.position().byte());
        let at_line = |cause: &str| Error::Damaged {
            place: format!("{}:{line}", path.display()),
            cause: cause.to_owned(),
        };
        match reader.read_record(&mut record).map_err(csv::Error::into_kind) {
            Err(csv::ErrorKind::Io(error)) => return Err(Error::reading(path)(error)),
            Err(_) => return Err(at_line("this line is not UTF-8; save the file as CSV in UTF-8")),
            Ok(_) => {}
        }
        let is_last = reader.position().byte() > extent.whole_bytes;
        let spans_lines = is_last || reader.position().line() > line + 1;
        if is_last && record.iter().eq([END]) {
            return Ok(extent);
        }
        // An id may hold a line break, so a cut row may end in one.
        let is_cut = is_last && record.len() == 1;
        if spans_lines && (record.iter().any(holds_a_row) || (is_last && !is_cut)) {
            return Err(at_line("a quote opens on this line and does not close on it; remove it"));
        }
        if is_cut {
            extent.cut_bytes += extent.whole_bytes - start;
            extent.whole_bytes = start;
            return Ok(extent);
        }
        match &mut header {
            Some(header) => header.row(&record).and_then(&mut visit).map_err(|it| at_line(&it))?,
            None => {
                let header = header.insert(Header::read(&record).map_err(|it| at_line(&it))?);
                extent.own_columns = header.own_columns();
                extent.is_outdated = !header.is_current();
            }
        }
    }
}

/// Whether a stray quote has made this field swallow what follows it.
fn holds_a_row(field: &str) -> bool {
    field.contains('\n') && field.split(',').count() >= FIRST_COLUMNS
}

/// Finds the last line break, and rewinds.
fn whole_lines(file: &mut (impl Read + Seek)) -> io::Result<Extent> {
    let length = file.seek(SeekFrom::End(0))?;
    let mut block = [0; 4096];
    let mut end = length;
    while end > 0 {
        let start = end.saturating_sub(block.len() as u64);
        let block = &mut block[..(end - start) as usize];
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(block)?;
        if let Some(last) = block.iter().rposition(|&byte| byte == b'\n') {
            end = start + last as u64 + 1;
            break;
        }
        end = start;
    }
    file.rewind()?;
    Ok(Extent { whole_bytes: end, cut_bytes: length - end, ..Extent::default() })
}
