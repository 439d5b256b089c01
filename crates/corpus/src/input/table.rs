//! A corpus file whose rows may be of any domain.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use csv::StringRecord;
use npuz_core::closest;
use npuz_core::domain::{Domain, Instance};
use npuz_core::spreadsheet::unescape;
use npuz_domains::tiles::Tiles;

use super::reading::{File, Loaded};
use crate::error::quoted;
use crate::{ReadError, join, posed};

const KNOWN: [&str; 7] = ["id", "domain", "shape", "start", "goal", "distance", "group"];

/// A text with a header that names a `start` column.
pub struct Table<'a> {
    text: &'a str,
    delimiter: u8,
    header: StringRecord,
    header_line: usize,
}

/// A row, and the line that it begins on.
type Row = (StringRecord, usize);

impl<'a> Table<'a> {
    /// The table in `text`. A title or comments may stand above its header.
    pub fn find(text: &'a str) -> Option<Self> {
        const MOST_LINES_ABOVE: usize = 20;
        text.lines().zip(1..=MOST_LINES_ABOVE).find_map(|(line, header_line)| {
            [b',', b';', b'\t'].into_iter().find_map(|delimiter| {
                let header = records(line, delimiter).next()?.ok()?;
                let table = Self { text, delimiter, header, header_line };
                table.column("start").is_some().then_some(table)
            })
        })
    }

    pub fn names_domains(&self) -> bool {
        self.column("domain").is_some()
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|title| title.trim().eq_ignore_ascii_case(name))
    }

    fn field<'r>(&self, row: &'r StringRecord, name: &str) -> &'r str {
        self.column(name).and_then(|column| row.get(column)).map_or("", str::trim)
    }

    /// The instances, those of one domain together.
    pub fn read(&self, file: &File) -> Result<Loaded, ReadError> {
        let Some(by_domain) = self.rows_by_domain(file)? else {
            return self.boards(self.text, file.reading.tiles().unwrap_or_default(), file);
        };
        let (mut parts, mut notes) = (Vec::new(), Vec::new());
        for (domain, rows) in by_domain {
            let part = match Tiles::named(domain.spec()) {
                Some(tiles) => self.boards(&self.with_only(&rows), tiles, file)?,
                None => self.instances(&*domain, &rows, file)?,
            };
            parts.push((domain.spec().to_owned(), part.instances));
            notes.extend(part.notes);
        }
        Ok(Loaded { instances: join(parts), notes })
    }

    /// `None` if these are boards, and their `domain` column is about something else.
    #[allow(clippy::type_complexity)]
    fn rows_by_domain(
        &self,
        file: &File,
    ) -> Result<Option<Vec<(Arc<dyn Domain>, Vec<Row>)>>, ReadError> {
        let mut by_domain: Vec<(Arc<dyn Domain>, Vec<Row>)> = Vec::new();
        let mut places: HashMap<String, usize> = HashMap::new();
        let mut rows = Vec::new();
        for row in records(self.text, self.delimiter) {
            let line =
                |position: Option<&csv::Position>| position.map_or(1, |at| at.line() as usize);
            let row = row.map_err(|error| file.fault(line(error.position()), &error))?;
            // The reader gives the place where it began to look, above any empty lines.
            let above = &self.text[row.position().map_or(0, |at| at.byte() as usize)..];
            let number =
                line(row.position()) + above.bytes().take_while(|&byte| byte == b'\n').count();
            let is_empty = row.iter().all(|field| field.trim().is_empty());
            let is_comment = row[0].trim_start().starts_with('#') && row.len() != self.header.len();
            if number > self.header_line && !is_empty && !is_comment {
                rows.push((row, number));
            }
        }
        let specs: HashSet<&str> = rows.iter().map(|(row, _)| self.field(row, "domain")).collect();
        let is_ours = specs.iter().any(|spec| is_meant_as_domain(spec, file));
        if !is_ours && file.reading.tiles().is_some() {
            return Ok(None);
        }
        for (row, line) in rows {
            let spec = if is_ours { self.field(&row, "domain") } else { "" };
            if !places.contains_key(spec) {
                let domain = match spec {
                    "" => file.reading.domain.clone(),
                    spec => file.domain(spec).map_err(|cause| file.fault(line, cause))?,
                };
                let known = by_domain.iter().position(|(known, _)| known.spec() == domain.spec());
                places.insert(spec.to_owned(), known.unwrap_or(by_domain.len()));
                by_domain.extend(known.is_none().then(|| (domain, Vec::new())));
            }
            by_domain[places[spec]].1.push((row, line));
        }
        Ok(Some(by_domain))
    }

    fn boards(&self, text: &str, tiles: Tiles, file: &File) -> Result<Loaded, ReadError> {
        let corpus = file.reading.reader()?.read_text(file.name, text)?;
        Ok(Loaded { instances: posed(corpus.instances, tiles), notes: corpus.notes })
    }

    /// The table without its `domain` column and its other rows. Each row stays on its line.
    fn with_only(&self, rows: &[Row]) -> String {
        let (mut text, mut next_line, domain) = (Vec::new(), 1, self.column("domain"));
        let header = [(self.header.clone(), self.header_line)];
        for (row, line) in header.iter().chain(rows) {
            let before = text.len();
            text.extend(std::iter::repeat_n(b'\n', line.saturating_sub(next_line)));
            let kept = row.iter().enumerate().filter(|&(column, _)| Some(column) != domain);
            let mut writer = csv::WriterBuilder::new();
            let mut writer =
                writer.delimiter(self.delimiter).buffer_capacity(256).from_writer(&mut text);
            writer.write_record(kept.map(|(_, field)| field)).expect("memory takes any record");
            drop(writer);
            next_line += text[before..].iter().filter(|&&byte| byte == b'\n').count();
        }
        String::from_utf8(text).expect("the fields were text")
    }

    fn instances(
        &self,
        domain: &dyn Domain,
        rows: &[Row],
        file: &File,
    ) -> Result<Loaded, ReadError> {
        let titles = self.header.iter().map(str::trim).enumerate();
        let is_other = |title: &str| !title.is_empty() && !KNOWN.contains(&&*title.to_lowercase());
        let others: Vec<(usize, Arc<str>)> = titles
            .filter(|(_, title)| is_other(title))
            .map(|(at, title)| (at, title.into()))
            .collect();
        // Passed over, such a column would leave every instance with the usual goal or no distance.
        for (_, title) in &others {
            let lacking =
                ["goal", "distance"].into_iter().filter(|name| self.column(name).is_none());
            let is_goal = ["target", "end", "final"].contains(&&*title.to_lowercase())
                && self.column("goal").is_none();
            if let Some(name) = closest(title, lacking)
                .filter(|name| name.len().abs_diff(title.len()) <= 2)
                .or(is_goal.then_some("goal"))
            {
                let cause = format!(
                    "is the column {} meant for `{name}`? Call it that, or something less like it",
                    quoted(title)
                );
                return Err(file.fault(self.header_line, cause));
            }
        }
        let (mut instances, mut ids) = (Vec::new(), HashSet::new());
        for ((row, line), number) in rows.iter().zip(1_usize..) {
            let mut instance = self
                .instance(domain, row, number, file)
                .map_err(|cause| file.fault(*line, cause))?;
            if !ids.insert(instance.id.clone()) {
                return Err(
                    file.fault(*line, format!("the id {} is repeated", quoted(&instance.id)))
                );
            }
            let text = |at: usize| row.get(at).map(str::trim).filter(|text| !text.is_empty());
            let filled = others
                .iter()
                .filter_map(|(at, title)| Some((title.clone(), unescape(text(*at)?).into())));
            instance.columns = filled.collect();
            instances.push(instance);
        }
        Ok(Loaded { instances, notes: Vec::new() })
    }

    fn instance(
        &self,
        domain: &dyn Domain,
        row: &StringRecord,
        number: usize,
        file: &File,
    ) -> Result<Instance, String> {
        if row.iter().skip(self.header.len()).any(|field| !field.trim().is_empty()) {
            let (fields, titles) = (row.len(), self.header.len());
            return Err(format!(
                "{fields} fields under a header of {titles}; put quotes around a field that holds commas"
            ));
        }
        let field = |name| unescape(self.field(row, name));
        let problem = file.problem(domain, ["shape", "start", "goal"].map(field))?;
        let distance = match field("distance") {
            "" => None,
            // Where semicolons part the fields, commas mark the decimals.
            text => Some(
                text.replace(',', ".")
                    .parse()
                    .map_err(|cause| format!("{}: {cause}", quoted(text)))?,
            ),
        };
        let id = if field("id").is_empty() {
            number.to_string()
        } else {
            field("id").replace('\n', " ")
        };
        let group = Some(field("group")).filter(|name| !name.is_empty()).map(Arc::from);
        Ok(Instance { group, ..Instance::new(id, problem, distance) })
    }
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = csv::Result<StringRecord>> {
    let mut reader = csv::ReaderBuilder::new();
    reader
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
}

/// Whether `text` is a domain or a slip of the pen for one, as `tiles:hevy` and `pancakes` are and
/// `week 3` is not.
fn is_meant_as_domain(text: &str, file: &File) -> bool {
    let is_domain = |spec: &str| !spec.is_empty() && (file.reading.catalogue)(spec).is_ok();
    let head = text.split(':').next().unwrap_or_default().trim();
    is_domain(head)
        || ["pancake", "grid"]
            .iter()
            .any(|name| strsim::damerau_levenshtein(&head.to_lowercase(), name) == 1)
}
