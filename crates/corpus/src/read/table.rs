//! CSV and TSV with a header, as spreadsheets save them.

use std::borrow::Cow;
use std::ops::Range;

use csv::StringRecord;

use super::board::{Shapes, lone_tokens};
use super::entry::{Entries, Fault};
use super::labelled::Label;
use super::record::{self, Field, Records};
use super::scan::{Scanner, is_comment, is_decoration};

use super::token::is_blank_mark;
use crate::error::{counted, quoted};

/// The most lines that may stand above the header.
const MAX_TITLE_LINES: usize = 50;
/// The longest row of a table, and the longest JSON object.
pub(super) const MAX_RECORD_BYTES: usize = 1 << 20;

/// A line that names the columns.
pub(super) struct Header<'a> {
    line: usize,
    delimiter: u8,
    names: Vec<String>,
    /// For each [`Field`], its column, or its columns if each tile has one.
    columns: Result<[Option<Range<usize>>; 5], String>,
    above: &'a str,
    below: &'a str,
}

impl<'a> Header<'a> {
    /// The line among the first that names the most fields, the start among them.
    pub(super) fn find(text: &'a str) -> Option<Self> {
        let mut best: Option<Self> = None;
        let mut end = 0;
        for (line, number) in text.split_inclusive('\n').zip(1..=MAX_TITLE_LINES + 1) {
            let above = &text[..end];
            end += line.len();
            if line.len() > MAX_RECORD_BYTES
                || !line.contains(|c: char| c.is_alphabetic() && !is_blank_mark(c))
            {
                continue;
            }
            let is_used = |mark: &u8| {
                line.as_bytes().contains(mark)
                    || (*mark == b',' && !line.contains([';', '\t', '|']))
            };
            for delimiter in b",;\t|".iter().copied().filter(is_used) {
                let names = split(line, delimiter);
                let columns = columns(&names);
                let header =
                    Self { line: number, delimiter, names, columns, above, below: &text[end..] };
                if header.is_credible()
                    && best.as_ref().is_none_or(|old| old.score() < header.score())
                {
                    best = Some(header);
                }
            }
        }
        best
    }

    fn score(&self) -> (usize, usize, usize) {
        let fields = self.columns.as_ref().map_or(2, |columns| columns.iter().flatten().count());
        // A title such as "Puzzle" may be a start's name too; the header comes after it.
        (fields, self.named_columns().min(2), self.line)
    }

    fn named_columns(&self) -> usize {
        self.names.iter().filter(|name| !name.is_empty()).count()
    }

    /// Whether this is a header, and not a label, a comment or a row with the word "start" in it.
    fn is_credible(&self) -> bool {
        let has_start =
            self.columns.as_ref().map_or(true, |at| at[Field::Start as usize].is_some());
        let is_data = |name: &&String| !name.is_empty() && !name.contains(char::is_alphabetic);
        if !has_start || self.names.iter().filter(is_data).any(|name| is_board(name)) {
            return false;
        }
        let numbers = self.names.iter().filter(is_data).count();
        let rows = self.below.lines().take(MAX_TITLE_LINES);
        let rows: Vec<&str> =
            rows.filter(|row| !is_comment(row) && row.contains(char::is_numeric)).take(3).collect();
        if self.names.first().is_some_and(|name| is_comment(name)) {
            // NumPy writes its header as a comment; but most comments are no header.
            let fits = rows
                .first()
                .is_some_and(|row| split(row, self.delimiter).len() == self.names.len());
            return fits && self.score().0 > 1;
        }
        if self.named_columns() > 1 {
            return numbers < 3;
        }
        // One word is the header of a column of boards, or else a label above one board.
        let boards = rows.iter().filter(|row| is_board(row)).count();
        let lines = Scanner::new(self.below).peek(2 * MAX_TITLE_LINES);
        (2 * boards > rows.len() || rows.is_empty())
            && lines.iter().all(|line| Label::of(&line.tokens).is_none())
    }

    pub(super) fn read(self, shapes: Shapes) -> Result<Entries, Fault> {
        let columns = (self.columns.clone())
            .map_err(|cause| Fault::new(self.line, format!("the column {cause}")))?;
        let mut records = Records::new(shapes);
        for (place, name) in self.names.iter().enumerate() {
            if !columns.iter().flatten().any(|columns| columns.contains(&place)) {
                records.ignore(name);
            }
        }
        let title = self.title()?;
        if let Some(long) = self.below.split('\n').position(|row| row.len() > MAX_RECORD_BYTES) {
            return Err(too_long(self.line + 1 + long));
        }
        let (mut table, mut row) = (reader(self.below, self.delimiter), StringRecord::new());
        let (mut line, mut done) = (self.line + 1, 0);
        while table.read_record(&mut row).map_err(|error| Fault::new(line, error))? {
            let end = table.position().byte() as usize;
            let written = self.below[done..end].trim_start_matches('\n');
            line += end - done - written.len();
            self.read_row(line, written, &row, &columns, &mut records)?;
            (line, done) = (line + written.bytes().filter(|&byte| byte == b'\n').count(), end);
        }
        let mut entries = records.finish();
        if entries.list.is_empty() {
            return Err(Fault::new(self.line, "there are no boards below this header"));
        }
        entries.notes.splice(..0, title);
        Ok(entries)
    }

    /// A note on the lines above the header, which must not be boards.
    fn title(&self) -> Result<Option<String>, Fault> {
        let mut titles = 0;
        for (line, number) in self.above.lines().zip(1..).filter(|(line, _)| !is_comment(line)) {
            if is_board(line) || split(line, self.delimiter).iter().any(|cell| is_board(cell)) {
                return Err(Fault::new(
                    number,
                    format!("this board is above the header on line {}", self.line),
                ));
            }
            titles += usize::from(line.contains(char::is_alphanumeric) && !is_decoration(line));
        }
        let lines = counted(titles, "line");
        Ok((titles > 0)
            .then(|| format!("took {lines} above the header on line {} for a title", self.line)))
    }

    fn read_row(
        &self,
        line: usize,
        written: &str,
        row: &StringRecord,
        columns: &[Option<Range<usize>>; 5],
        records: &mut Records,
    ) -> Result<(), Fault> {
        if row.iter().all(|cell| cell.trim().is_empty()) || is_decoration(written) {
            return Ok(());
        }
        if written.trim_end().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Err(Fault::new(line, "a quote that opens here is never closed"));
        }
        let cells = match self.names.len() {
            1 if row.len() > 1 => vec![written.into()],
            columns => mend(row, self.delimiter, row.len() > columns),
        };
        let fields = columns.clone().map(|columns| match cells.get(columns.unwrap_or(0..0)) {
            Some([cell]) => Cow::from(&**cell),
            Some(tiles) => tiles.join(",").into(),
            None => "".into(),
        });
        // An id may begin with # too.
        let start = &fields[Field::Start as usize];
        if is_comment(written) && (is_comment(start) || !start.contains(char::is_numeric)) {
            return Ok(());
        }
        if let Some(extra) =
            cells.iter().skip(self.names.len()).find(|cell| !cell.trim().is_empty())
        {
            let remedy = "put quotes around a cell that holds the separator";
            let cause =
                format!("{} is beyond the last column of the header; {remedy}", quoted(extra));
            return Err(Fault::new(line, cause));
        }
        // Without one of these, the row would ask another question.
        let needed =
            [Field::Shape, Field::Start, Field::Goal].map(|field| &columns[field as usize]);
        if needed.into_iter().flatten().any(|columns| columns.end > cells.len()) {
            let (has, header) = (counted(cells.len(), "cell"), self.names.len());
            return Err(Fault::new(
                line,
                format!("this row is short: it has {has}, and the header {header}"),
            ));
        }
        records.push(line, fields.each_ref().map(|field| &**field))
    }
}

pub(super) fn too_long(line: usize) -> Fault {
    Fault::past_limit(
        line,
        format!("this record is past the limit of {} MiB", MAX_RECORD_BYTES >> 20),
    )
}

fn is_board(text: &str) -> bool {
    let board = lone_tokens(text).and_then(|tokens| Shapes::row_or_board(&tokens));
    board.is_ok_and(|board| board.tiles().len() > 1)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// The trimmed cells of one line.
fn split(line: &str, delimiter: u8) -> Vec<String> {
    let line = &line[..line.floor_char_boundary(MAX_RECORD_BYTES)];
    let row = reader(line, delimiter).records().next().and_then(Result::ok).unwrap_or_default();
    mend(&row, delimiter, false).iter().map(|cell| cell.trim().to_owned()).collect()
}

/// The cells of a row, made whole where CSV cuts what a person would not: at the separators in an
/// unquoted list, and in a quoted cell with a space before its quote.
fn mend(row: &StringRecord, delimiter: u8, has_too_many: bool) -> Vec<Cow<'_, str>> {
    let depth = |text: &str| {
        text.bytes()
            .map(|byte| {
                isize::from(matches!(byte, b'[' | b'(')) - isize::from(matches!(byte, b']' | b')'))
            })
            .sum::<isize>()
    };
    let mut cells = Vec::with_capacity(row.len());
    let mut pieces = row.iter();
    while let Some(piece) = pieces.next() {
        let text = piece.trim_start();
        let is_quoted = text.starts_with('"') && text.len() < piece.len();
        let is_list = has_too_many && text.starts_with(['[', '(']);
        if !is_quoted && !is_list {
            cells.push(piece.into());
            continue;
        }
        let (mut cell, mut open) = (text.to_owned(), depth(text));
        let is_closed = |cell: &str| cell.len() > 1 && cell.trim_end().ends_with('"');
        while if is_quoted { !is_closed(&cell) } else { open > 0 } {
            let Some(piece) = pieces.next() else { break };
            cell.push(delimiter.into());
            cell.push_str(piece);
            open += depth(piece);
        }
        cells.push(
            if is_quoted { cell.trim_end().trim_matches('"').to_owned() } else { cell }.into(),
        );
    }
    cells
}

fn columns(names: &[String]) -> Result<[Option<Range<usize>>; 5], String> {
    let places = record::places(names.iter().map(String::as_str));
    let mut columns = match places {
        Ok(places) => places.map(|place| place.map(|place| place..place + 1)),
        // Any line may say a word twice; it is a header's fault only if there is a start.
        Err(_) if !names.iter().any(|name| name.eq_ignore_ascii_case("start")) => {
            Default::default()
        }
        Err(cause) => return Err(cause),
    };
    let mut first = 0;
    for run in names.chunk_by(|a, b| is_next_tile(a, b)) {
        let field = if run[0].starts_with(['g', 'G']) { Field::Goal } else { Field::Start };
        if run.len() >= 4 {
            columns[field as usize].get_or_insert(first..first + run.len());
        }
        first += run.len();
    }
    Ok(columns)
}

/// Whether two names are those of neighbouring tiles' columns: `t8` and `t9`.
fn is_next_tile(name: &str, next: &str) -> bool {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = |name: &str| name.strip_prefix(stem)?.parse::<u16>().ok().map(u32::from);
    stem.starts_with(char::is_alphabetic)
        && number(name).is_some_and(|at| number(next) == Some(at + 1))
}
