//! A table, and its five forms. Nothing here knows about runs.

mod fit;
mod latex;
mod markup;
mod terminal;
mod view;

use crate::label::Label;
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
    /// What sets each block apart, which is shown above it if there are several.
    pub labels: Vec<Label>,
    /// A row under each block that is for people only, unless it is empty.
    pub feet: Vec<Vec<Value>>,
    /// Whether it is meant to span two columns of a paper, and so need not be squeezed into one.
    pub is_wide: bool,
    /// For `\npuzcell`: the row, the column and the text of each number.
    pub macros: Vec<[String; 3]>,
}

#[derive(Clone, Default)]
pub(crate) struct Column {
    /// The heading in CSV; without one, the column is for people only.
    key: String,
    /// The heading for people; without one, the column is in CSV only.
    title: Label,
    /// The name of the unit that all its numbers are in.
    subtitle: String,
    /// The heading that it shares with its neighbours.
    group: Label,
    /// `None` for text.
    unit: Option<Unit>,
    best: Option<Best>,
    /// Whether its numbers have ends, which make two more columns in CSV, and whether those are
    /// equally far from the number, and so are printed as one ±.
    has_ends: bool,
    is_symmetric: bool,
    /// Whether it says what a row is about, and so is in every part of a table that is split.
    is_stub: bool,
    /// Above 0, LaTeX may leave it out to make the table fit; the highest goes first.
    spare: u8,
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
    Name(Label),
    /// Tells people why a number is missing.
    Reason(String),
    Number(f64),
    /// A number that competes with those of the same `contest`, if it is in one, and what is printed
    /// right after it.
    Rival {
        estimate: Estimate,
        contest: Option<usize>,
        suffix: String,
    },
}

/// A number, perhaps with the ends of an interval or of a spread around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub number: f64,
    pub ends: Option<(f64, f64)>,
}

impl From<f64> for Estimate {
    fn from(number: f64) -> Self {
        Self { number, ends: None }
    }
}

impl Column {
    pub fn text(key: &str, title: impl Into<Label>) -> Self {
        Self { key: key.to_owned(), title: title.into(), ..Self::default() }
    }

    pub fn number(key: &str, title: impl Into<Label>, unit: Unit) -> Self {
        Self { unit: Some(unit), ..Self::text(key, title) }
    }

    /// A column of ratios with their intervals.
    pub fn ratio(key: &str, title: &str) -> Self {
        Self::number(key, title, Unit::Factor).with_ends(true, false)
    }

    pub fn with_ends(self, has_ends: bool, is_symmetric: bool) -> Self {
        Self { has_ends, is_symmetric, ..self }
    }

    /// One of several such columns, each with its `title`, under the heading that this one has.
    pub fn repeated(self, key_suffix: &str, title: Label) -> Self {
        let title = if self.is_shown() { title } else { Label::default() };
        Self { key: self.key + key_suffix, group: self.title, title, ..self }
    }

    pub fn under(self, group: impl Into<Label>) -> Self {
        Self { group: group.into(), ..self }
    }

    pub fn best(self, best: impl Into<Option<Best>>) -> Self {
        Self { best: best.into(), ..self }
    }

    pub fn spare(self, spare: u8) -> Self {
        Self { spare, ..self }
    }

    /// Keeps it from people unless `is_telling`. The CSV has it either way.
    pub fn shown_if(self, is_telling: bool) -> Self {
        if is_telling { self } else { Self { title: Label::default(), ..self } }
    }

    /// Whether people see it, and not only the CSV has it.
    pub fn is_shown(&self) -> bool {
        !self.title.is_empty()
    }

    /// Its title with its unit, on one line.
    fn heading(&self) -> Label {
        self.title.clone().remarked(&self.subtitle)
    }

    pub fn stub(self) -> Self {
        Self { is_stub: true, ..self }
    }
}

impl Value {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) | Self::Rival { estimate: Estimate { number, .. }, .. } => {
                Some(*number)
            }
            _ => None,
        }
    }

    pub fn ends(&self) -> Option<(f64, f64)> {
        if let Self::Rival { estimate, .. } = self { estimate.ends } else { None }
    }

    /// What people see of it, but for its ends.
    pub fn show(&self, unit: Unit) -> String {
        match self {
            Self::Missing => "–".to_owned(),
            Self::Text(text) | Self::Reason(text) => text.clone(),
            Self::Name(name) => name.to_string(),
            Self::Number(number) => unit.show(*number),
            Self::Rival { estimate, suffix, .. } => unit.show(estimate.number) + suffix,
        }
    }

    fn field(&self) -> String {
        match self {
            Self::Text(text) => npuz_core::spreadsheet::escape(text).into(),
            Self::Name(name) => npuz_core::spreadsheet::escape(name).into(),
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

impl From<&Label> for Value {
    fn from(name: &Label) -> Self {
        Self::Name(name.clone())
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
    fn from(Ratio { estimate: number, interval: ends }: Ratio) -> Self {
        Self::Rival { estimate: Estimate { number, ends }, contest: None, suffix: String::new() }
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

impl Table {
    pub fn rows(&self) -> impl Iterator<Item = &Vec<Value>> {
        self.blocks.iter().flatten()
    }

    /// Whether a page should not show it unasked.
    pub fn is_long(&self) -> bool {
        self.rows().count() > 40
    }

    /// Adds a column that has the same `text` in every row.
    pub fn insert_column(&mut self, place: usize, column: Column, text: &str) {
        self.columns.insert(place, column);
        self.blocks.iter_mut().flatten().for_each(|row| row.insert(place, text.into()));
    }

    /// This table with the blocks of `other` under it, which has the same columns and contests of its own.
    pub fn above(mut self, mut other: Self) -> Self {
        let first = self.rows().map(Vec::len).sum::<usize>();
        for value in other.blocks.iter_mut().flatten().flatten() {
            if let Value::Rival { contest: Some(contest), .. } = value {
                *contest += first;
            }
        }
        self.blocks.extend(other.blocks);
        self
    }

    pub fn csv(&self) -> String {
        let mut header = Vec::new();
        for column in self.columns.iter().filter(|column| !column.key.is_empty()) {
            let ends: &[_] = if column.has_ends { &["", "_low", "_high"] } else { &[""] };
            let (name, rest) =
                column.key.split_at(column.key.find(':').unwrap_or(column.key.len()));
            header.extend(ends.iter().map(|end| format!("{name}{end}{rest}")));
        }
        let fields = |row: &Vec<Value>| {
            let mut fields = Vec::new();
            for (value, column) in row.iter().zip(&self.columns).filter(|(_, c)| !c.key.is_empty())
            {
                let (low, high) = value.ends().unzip();
                fields.push(value.clone());
                fields.extend(row![low, high].into_iter().filter(|_| column.has_ends));
            }
            fields
        };
        csv(&header.iter().map(String::as_str).collect::<Vec<_>>(), self.rows().map(fields))
    }

    /// Prints all the numbers of a column in one unit, which its heading names. Columns of one
    /// statistic, whose keys agree up to a colon, share their unit.
    pub fn with_fixed_units(mut self) -> Self {
        let statistics: Vec<String> = self
            .columns
            .iter()
            .map(|it| it.key.split(':').next().unwrap_or_default().to_owned())
            .collect();
        let range = |place: usize| {
            let numbers = self.rows().filter_map(|row| row[place].number()).filter(|&it| it > 0.0);
            numbers.fold((f64::INFINITY, 0.0), |(least, most), it| (it.min(least), it.max(most)))
        };
        let ranges: Vec<(f64, f64)> = (0..statistics.len()).map(range).collect();
        let groups: Vec<Label> = self.columns.iter().map(|column| column.group.clone()).collect();
        for (place, column) in self.columns.iter_mut().enumerate() {
            let is_alike = |other: &usize| statistics[*other] == statistics[place];
            let least = (0..ranges.len())
                .filter(is_alike)
                .map(|it| ranges[it].0)
                .fold(f64::INFINITY, f64::min);
            let multiple = column.unit.and_then(|unit| unit.common_multiple(least));
            let Some((size, name)) = multiple.filter(|_| least.is_finite()) else { continue };
            column.unit = Some(Unit::fixed(size, ranges[place].0, ranges[place].1));
            let spans_them =
                (0..groups.len()).all(|it| is_alike(&it) == (groups[it] == groups[place]));
            if spans_them && !name.is_empty() && !column.group.is_empty() {
                column.group = groups[place].clone().remarked(name);
            } else if !name.is_empty() {
                column.subtitle = name.to_owned();
            }
        }
        self
    }
}
