//! A table, and its five forms. Nothing here knows about runs.

mod latex;
mod markup;
mod terminal;

use std::ops::Range;

use crate::stats::Ratio;
use crate::unit::{Unit, bare};

#[derive(Default)]
pub(crate) struct Table {
    /// The name of its files.
    pub name: String,
    pub title: String,
    pub caption: String,
    pub columns: Vec<Column>,
    /// Rows that compare with each other, ruled off from the rest.
    pub blocks: Vec<Vec<Vec<Value>>>,
    /// Whether the best is sought along a row, within each group of columns, and not down a block.
    pub competes_across: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Column {
    /// The heading in CSV; without one, the column is for people only.
    key: String,
    /// The heading for people; without one, the column is in CSV only.
    title: String,
    /// The heading that it shares with its neighbours.
    group: String,
    /// `None` for text.
    unit: Option<Unit>,
    best: Option<Best>,
    has_intervals: bool,
    /// Whether it says what a row is about, and so is in every part of a table that is split.
    is_stub: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Best {
    Least,
    Most,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Missing,
    Text(String),
    /// Tells people why a number is missing.
    Reason(&'static str),
    Number(f64),
    Ratio(Ratio),
}

impl Column {
    pub fn text(key: &str, title: &str) -> Self {
        Self { key: key.to_owned(), title: title.to_owned(), ..Self::default() }
    }

    pub fn number(key: &str, title: &str, unit: Unit) -> Self {
        Self { unit: Some(unit), ..Self::text(key, title) }
    }

    /// A column of [`Value::Ratio`], which is three in CSV.
    pub fn ratio(key: &str, title: &str) -> Self {
        Self { has_intervals: true, ..Self::number(key, title, Unit::Factor) }
    }

    pub fn under(self, group: &str) -> Self {
        Self { group: group.to_owned(), ..self }
    }

    pub fn best(self, best: Best) -> Self {
        Self { best: Some(best), ..self }
    }

    pub fn stub(self) -> Self {
        Self { is_stub: true, ..self }
    }
}

impl Value {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Ratio(ratio) => Some(ratio.estimate),
            _ => None,
        }
    }

    pub fn show(&self, unit: Unit) -> String {
        match self {
            Self::Missing => "–".to_owned(),
            Self::Text(text) => text.clone(),
            Self::Reason(reason) => (*reason).to_owned(),
            Self::Number(estimate) | Self::Ratio(Ratio { estimate, interval: None }) => {
                unit.show(*estimate)
            }
            Self::Ratio(Ratio { estimate, interval: Some((low, high)) }) => {
                format!("{} [{}, {}]", unit.show(*estimate), unit.show(*low), unit.show(*high))
            }
        }
    }

    fn field(&self) -> String {
        match self {
            Self::Text(text) => npuz_core::spreadsheet::escape(text).into(),
            _ => self.number().map(bare).unwrap_or_default(),
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Missing }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<u32> for Value {
    fn from(count: u32) -> Self {
        Self::Number(count.into())
    }
}

impl From<Ratio> for Value {
    fn from(ratio: Ratio) -> Self {
        Self::Ratio(ratio)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

/// Values of any kinds, as the row of a table.
macro_rules! row {
    ($($value:expr),* $(,)?) => { vec![$($crate::table::Value::from($value)),*] };
}
pub(crate) use row;

/// CSV that a spreadsheet takes for data only.
pub(crate) fn csv(header: &[&str], rows: impl IntoIterator<Item = Vec<Value>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let header = header.iter().map(|&key| key.into()).collect();
    for row in std::iter::once(header).chain(rows) {
        writer.write_record(row.iter().map(Value::field)).expect("rows are as long as the header");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("every field is text")
}

/// A table as people see it.
struct View<'a> {
    columns: Vec<&'a Column>,
    blocks: Vec<Vec<Vec<Cell>>>,
}

struct Cell {
    text: String,
    number: Option<f64>,
    is_best: bool,
}

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = &Vec<Value>> {
        self.blocks.iter().flatten()
    }

    pub fn csv(&self) -> String {
        let mut header = Vec::new();
        for column in self.columns.iter().filter(|column| !column.key.is_empty()) {
            let ends: &[_] = if column.has_intervals { &["", "_low", "_high"] } else { &[""] };
            header.extend(ends.iter().map(|end| format!("{}{end}", column.key)));
        }
        let fields = |row: &Vec<Value>| {
            let mut fields = Vec::new();
            for (value, column) in row.iter().zip(&self.columns).filter(|(_, c)| !c.key.is_empty())
            {
                fields.push(value.clone());
                if column.has_intervals {
                    let interval =
                        if let Value::Ratio(ratio) = value { ratio.interval } else { None };
                    fields.extend(row![interval.map(|ends| ends.0), interval.map(|ends| ends.1)]);
                }
            }
            fields
        };
        csv(&header.iter().map(String::as_str).collect::<Vec<_>>(), self.rows().map(fields))
    }

    /// Leaves out the columns that are empty, and finds the best values.
    fn view(&self) -> View<'_> {
        let is_shown = |&place: &usize| {
            !self.columns[place].title.is_empty()
                && self.rows().any(|row| row[place] != Value::Missing)
        };
        let places: Vec<usize> = (0..self.columns.len()).filter(is_shown).collect();
        let cell = |value: &Value, column: &Column| {
            let text = value.show(column.unit.unwrap_or(Unit::Count));
            Cell { text, number: value.number(), is_best: false }
        };
        let cells =
            |row: &Vec<_>| places.iter().map(|&p| cell(&row[p], &self.columns[p])).collect();
        let blocks = self.blocks.iter().filter(|block| !block.is_empty());
        let mut view = View {
            columns: places.iter().map(|&place| &self.columns[place]).collect(),
            blocks: blocks.map(|block| block.iter().map(cells).collect()).collect(),
        };
        let spans = spans(&view.columns);
        for block in &mut view.blocks {
            if self.competes_across {
                for row in block {
                    for span in &spans {
                        mark_best(row[span.clone()].iter_mut(), view.columns[span.start].best);
                    }
                }
            } else {
                for (place, column) in view.columns.iter().enumerate() {
                    mark_best(block.iter_mut().map(|row| &mut row[place]), column.best);
                }
            }
        }
        view
    }
}

/// The stretches of columns that share a group.
fn spans(columns: &[&Column]) -> Vec<Range<usize>> {
    let lengths = columns.chunk_by(|a, b| a.group == b.group).map(<[_]>::len);
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}

/// Cells that print alike tie, and where all tie none is the best.
fn mark_best<'a>(cells: impl Iterator<Item = &'a mut Cell>, best: Option<Best>) {
    let Some(best) = best else { return };
    let sign = if best == Best::Least { 1.0 } else { -1.0 };
    let rivals: Vec<_> = cells.filter_map(|cell| Some((sign * cell.number?, cell))).collect();
    let Some((_, winner)) = rivals.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else { return };
    let winner = winner.text.clone();
    if rivals.iter().any(|(_, cell)| cell.text != winner) {
        rivals.into_iter().for_each(|(_, cell)| cell.is_best = cell.text == winner);
    }
}
