//! `results.csv` as text.

use std::fmt::{Display, Write as _};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::str::FromStr;

use csv::StringRecord;
use npuz_core::domain;
use npuz_core::spreadsheet::{escape, unescape};

use crate::{Error, Milestone, Row, Status};

const COLUMNS: [&str; 20] = [
    "instance",
    "solver",
    "repeat",
    "status",
    "length",
    "moves",
    "h_start",
    "expanded",
    "generated",
    "expanded_before_last",
    "seconds",
    "setup_seconds",
    "peak_bytes",
    "kernel",
    "limit",
    "note",
    "domain",
    "cost",
    "counters",
    "improvements",
];
/// How many of those the first format has.
const FIRST_COLUMNS: usize = 16;

pub(crate) fn header() -> String {
    COLUMNS.join(",") + "\n"
}

/// Adds the line of `row` to `line`. The line break at its end shows that it was written whole.
pub(crate) fn format(row: &Row, line: &mut String) {
    fn plain(line: &mut String, value: Option<impl Display>) {
        if let Some(value) = value {
            write!(line, "{value}").expect("a string takes any text");
        }
        line.push(',');
    }
    fn text(line: &mut String, value: &str) {
        let value = escape(value);
        if value.contains([',', '"', '\n', '\r']) {
            plain(line, Some(format_args!("\"{}\"", value.replace('"', "\"\""))));
        } else {
            plain(line, Some(value));
        }
    }
    text(line, &row.instance);
    text(line, &row.solver);
    plain(line, Some(row.repeat));
    plain(line, Some(row.status));
    plain(line, row.length);
    text(line, row.moves.as_deref().unwrap_or_default());
    plain(line, row.h_start);
    plain(line, row.expanded);
    plain(line, row.generated);
    plain(line, row.expanded_before_last);
    plain(line, Some(row.seconds));
    plain(line, Some(row.setup_seconds));
    plain(line, Some(row.peak_bytes));
    text(line, row.kernel.as_deref().unwrap_or_default());
    plain(line, row.limit);
    text(line, row.note.as_deref().unwrap_or_default());
    text(line, &row.domain);
    plain(line, row.cost);
    let counters = row.counters.iter().map(|(name, count)| format!("{name}={count}"));
    text(line, &counters.collect::<Vec<_>>().join(";"));
    let step = |it: &Milestone| format!("{} {} {}", it.cost, it.seconds, it.expanded);
    text(line, &row.improvements.iter().map(step).collect::<Vec<_>>().join(";"));
    line.pop();
    line.push('\n');
}

/// What reading found out about a results file besides its rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Extent {
    /// The length of its whole lines.
    pub whole_bytes: u64,
    /// The length of the part of a line after them, which a kill or a full disk can leave.
    pub cut_bytes: u64,
    /// Whether its columns differ from those that this build writes.
    pub other_columns: bool,
    /// Whether it has the columns of the first format, and must be written again before it grows.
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
    if extent.whole_bytes == 0 && extent.cut_bytes > header().len() as u64 {
        return Err(Error::damaged(path, "no line ends in a line feed; save it as CSV in UTF-8"));
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .from_reader(file.take(extent.whole_bytes));
    let mut record = StringRecord::new();
    let mut layout = None;
    loop {
        let (line, start) = (reader.position().line(), reader.position().byte());
        let at_line = |cause| Error::Damaged { place: format!("{}:{line}", path.display()), cause };
        match (reader.read_record(&mut record).map_err(csv::Error::into_kind), &layout) {
            (Err(csv::ErrorKind::Io(error)), _) => return Err(Error::reading(path)(error)),
            (Err(_), _) => return Err(at_line("this line is not UTF-8".to_owned())),
            (Ok(false), _) => return Ok(extent),
            (Ok(true), None) => {
                extent.is_outdated = record.iter().eq(COLUMNS[..FIRST_COLUMNS].iter().copied());
                extent.other_columns = !extent.is_outdated && !record.iter().eq(COLUMNS);
                layout = Some(Layout::of(&record).map_err(at_line)?);
            }
            (Ok(true), Some(_))
                if is_cut_inside_its_id(&record)
                    && reader.position().byte() == extent.whole_bytes =>
            {
                extent.cut_bytes += extent.whole_bytes - start;
                extent.whole_bytes = start;
            }
            (Ok(true), Some(layout)) => {
                layout.row(&record).and_then(&mut visit).map_err(at_line)?
            }
        }
    }
}

/// An id may hold a line break, so a cut row may end in one. A stray quote looks much the same, but
/// has swallowed whole rows, which must not be dropped.
fn is_cut_inside_its_id(record: &StringRecord) -> bool {
    record.len() == 1 && record[0].ends_with('\n') && record[0].split(',').count() < FIRST_COLUMNS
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

/// Where a file has each of [`COLUMNS`]. It may have others, which later versions add.
struct Layout {
    places: [Option<usize>; COLUMNS.len()],
    width: usize,
}

impl Layout {
    fn of(header: &StringRecord) -> Result<Self, String> {
        let places = COLUMNS.map(|name| header.iter().position(|title| title == name));
        if let Some(missing) = places[..FIRST_COLUMNS].iter().position(Option::is_none) {
            return Err(format!("the header has no column `{}`", COLUMNS[missing]));
        }
        Ok(Self { places, width: header.len() })
    }

    fn row(&self, record: &StringRecord) -> Result<Row, String> {
        if record.len() != self.width {
            return Err(format!(
                "{} fields under a header of {}; delete the line to have its run made again",
                record.len(),
                self.width
            ));
        }
        let [
            instance,
            solver,
            repeat,
            status,
            length,
            moves,
            h_start,
            expanded,
            generated,
            expanded_before_last,
            seconds,
            setup_seconds,
            peak_bytes,
            kernel,
            limit,
            note,
            domain,
            cost,
            counters,
            improvements,
        ] = std::array::from_fn(|at| Field {
            name: COLUMNS[at],
            text: self.places[at].map_or("", |place| &record[place]),
        });
        let length: Option<u32> = length.optional(Field::value)?;
        let named = Status::ALL.into_iter().find(|known| known.name() == status.text);
        let status = named.ok_or_else(|| status.fault())?;
        Ok(Row {
            instance: instance.text().unwrap_or_default(),
            solver: solver.text().unwrap_or_default(),
            repeat: repeat.value::<std::num::NonZeroU32>()?.get(),
            status,
            length,
            // The solution of a problem that starts at its goal is empty.
            moves: moves
                .text()
                .or((status == Status::Solved || length == Some(0)).then(String::new)),
            h_start: h_start.optional(Field::amount)?,
            expanded: expanded.optional(Field::value)?,
            generated: generated.optional(Field::value)?,
            expanded_before_last: expanded_before_last.optional(Field::value)?,
            seconds: seconds.amount()?,
            setup_seconds: setup_seconds.amount()?,
            peak_bytes: peak_bytes.value()?,
            kernel: kernel.text(),
            limit: limit.optional(Field::amount)?,
            note: note.text(),
            cost: match domain.text {
                "" => length.map(f64::from),
                _ => cost.optional(Field::amount)?,
            },
            domain: domain.text().unwrap_or_else(|| domain::DEFAULT.to_owned()),
            counters: counters.list(|item| {
                let (name, count) = item.rsplit_once('=')?;
                Some((name.to_owned(), count.parse().ok()?))
            })?,
            improvements: improvements.list(|item| {
                let [cost, seconds, expanded] =
                    item.split(' ').collect::<Vec<_>>().try_into().ok()?;
                let [cost, seconds] =
                    [cost, seconds].map(|text| Field { text, ..improvements }.amount().ok());
                Some(Milestone { cost: cost?, seconds: seconds?, expanded: expanded.parse().ok()? })
            })?,
        })
    }
}

#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'static str,
    text: &'a str,
}

impl Field<'_> {
    fn text(self) -> Option<String> {
        (!self.text.is_empty()).then(|| unescape(self.text).to_string())
    }

    fn value<T: FromStr>(self) -> Result<T, String> {
        self.text.parse().map_err(|_| self.fault())
    }

    /// A number that is neither negative, infinite nor NaN.
    fn amount(self) -> Result<f64, String> {
        let amount: f64 = self.value()?;
        (amount.is_finite() && amount >= 0.0).then_some(amount).ok_or_else(|| self.fault())
    }

    fn optional<T>(self, read: fn(Self) -> Result<T, String>) -> Result<Option<T>, String> {
        (!self.text.is_empty()).then(|| read(self)).transpose()
    }

    /// Items with semicolons between them.
    fn list<T>(self, read: impl Fn(&str) -> Option<T>) -> Result<Vec<T>, String> {
        let items = unescape(self.text).split_terminator(';');
        items.map(read).collect::<Option<_>>().ok_or_else(|| self.fault())
    }

    fn fault(self) -> String {
        let start: String = self.text.chars().take(40).collect();
        format!("`{}` cannot be {start:?}; delete the line to have its run made again", self.name)
    }
}
