//! An instance as named fields: a row of a table, or a JSON object.

use npuz_core::{Board, Distance, Shape};

use super::board::{Shapes, lone_tokens};
use super::entry::{Entries, Entry, Fault};
use super::token::{distance, size};
use crate::Goal;
use crate::error::quoted;

/// A field that means something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Id,
    Shape,
    Start,
    Goal,
    Distance,
}

/// The text of each [`Field`], in their order; empty for one that is not there.
pub(super) type Record<'a> = [&'a str; 5];

/// The names of each [`Field`], in their order. Where several are there, the first wins.
const NAMES: [&[&str]; 5] = [
    &["id"],
    &["shape"],
    &[
        "start",
        "startstate",
        "startboard",
        "initial",
        "initialstate",
        "board",
        "tiles",
        "state",
        "scramble",
        "puzzle",
    ],
    &["goal", "goalstate", "goalboard"],
    &["distance"],
];

/// For each [`Field`], the place among `names` of the one that holds it; or the name that is there twice.
pub(super) fn places<'a>(
    names: impl IntoIterator<Item = &'a str>,
) -> Result<[Option<usize>; 5], String> {
    let mut best: [Option<(usize, usize)>; 5] = [None; 5];
    for (place, name) in names.into_iter().enumerate() {
        let letters =
            || name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase());
        for (field, known) in NAMES.iter().enumerate() {
            let Some(rank) = known.iter().position(|known| letters().eq(known.chars())) else {
                continue;
            };
            match best[field] {
                Some((old, _)) if old == rank => {
                    return Err(format!("{} is there twice", quoted(name)));
                }
                Some((old, _)) if old < rank => {}
                _ => best[field] = Some((rank, place)),
            }
        }
    }
    Ok(best.map(|found| found.map(|(_, place)| place)))
}

/// Turns records into entries.
#[derive(Default)]
pub(super) struct Records {
    shapes: Shapes,
    /// The text of the last goal, and its board: it is the same in nearly every record.
    last_goal: (String, Option<Board>),
    ignored: Vec<String>,
    entries: Entries,
}

impl Records {
    pub(super) fn new(shapes: Shapes) -> Self {
        Self { shapes, ..Self::default() }
    }

    pub(super) fn push(&mut self, line: usize, record: Record) -> Result<(), Fault> {
        let fields = [Field::Id, Field::Shape, Field::Start, Field::Goal, Field::Distance];
        let [id, shape, start, goal, known] = fields.map(|field| record[field as usize].trim());
        let within =
            |field: &'static str| move |cause| Fault::new(line, format!("{field}: {cause}"));
        let shapes = self.shapes(shape).map_err(within("shape"))?;
        let start = self.start(start, goal, shapes).map_err(within("start"))?;
        let goal = self.goal(goal, start.shape()).map_err(|cause| Fault::new(line, cause))?;
        let distance = known_distance(known).map_err(within("distance"))?;
        // Results have one line a row, so that a file that was cut short can be mended.
        let id = (!id.is_empty()).then(|| crate::unescape(id).replace(['\n', '\r'], " "));
        self.entries.push(Entry { line, id, start, goal, distance })
    }

    /// Remembers a field that means nothing here, which may be a misspelt one that does.
    pub(super) fn ignore(&mut self, name: &str) {
        const MOST_NAMED: usize = 8;
        if !name.is_empty()
            && self.ignored.len() < MOST_NAMED
            && !self.ignored.iter().any(|old| old == name)
        {
            self.ignored.push(name.to_owned());
        }
    }

    pub(super) fn finish(mut self) -> Entries {
        if !self.ignored.is_empty() {
            let names: Vec<String> = self.ignored.iter().map(|name| quoted(name)).collect();
            self.entries.note(format!("ignored fields such as {}", names.join(", ")));
        }
        self.entries
    }

    fn shapes(&self, text: &str) -> Result<Shapes, String> {
        if is_absent(text) {
            return Ok(self.shapes);
        }
        let shape =
            text.parse().or_else(|error| match lone_tokens(text).ok().and_then(|t| size(&t)) {
                Some((rows, cols)) => Shape::new(rows, cols).map_err(|error| error.to_string()),
                None if matches!(error, npuz_core::ShapeError::Malformed(_)) => {
                    Err(format!("{} is not rows by columns, as in 3x4", quoted(text)))
                }
                None => Err(error.to_string()),
            })?;
        match self.shapes.required {
            Some(given) if given != shape => Err(format!("{shape} contradicts --shape {given}")),
            _ => Ok(Shapes { required: Some(shape), ..self.shapes }),
        }
    }

    fn start(&mut self, text: &str, goal: &str, mut shapes: Shapes) -> Result<Board, String> {
        if shapes.required.is_none() && goal.contains(['/', '[', '\n', ';']) {
            shapes.likely =
                goal.parse::<Goal>().ok().and_then(|goal| goal.shape()).or(shapes.likely);
        }
        let text = self.with_leading_zero(text);
        lone_tokens(&text).and_then(|tokens| shapes.board(&tokens)).map_err(|fault| fault.cause)
    }

    fn goal(&mut self, text: &str, shape: Shape) -> Result<Option<Board>, String> {
        if is_absent(text) {
            return Ok(None);
        }
        let (last_text, last) = &self.last_goal;
        if last_text != text || last.as_ref().is_none_or(|last| last.shape() != shape) {
            let goal =
                self.with_leading_zero(text).parse().and_then(|goal: Goal| goal.board(shape));
            self.last_goal = (text.to_owned(), Some(goal.map_err(|error| error.to_string())?));
        }
        Ok(self.last_goal.1.clone())
    }

    /// A spreadsheet takes `012345678` for a number, and saves it without its first tile.
    fn with_leading_zero<'t>(&mut self, text: &'t str) -> std::borrow::Cow<'t, str> {
        if text.len() != 8 || !('1'..='8').all(|tile| text.contains(tile)) {
            return text.into();
        }
        self.entries
            .note("gave boards of eight digits back their leading 0, which spreadsheets drop");
        format!("0{text}").into()
    }
}

/// Whether `text` is how some program writes that there is no value.
fn is_absent(text: &str) -> bool {
    ["", "-", "na", "n/a", "nan", "null", "none"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

fn known_distance(text: &str) -> Result<Option<Distance>, String> {
    if is_absent(text) {
        return Ok(None);
    }
    let cause = || format!("{} is not a number of moves, or -1 for unsolvable", quoted(text));
    distance(crate::unescape(text)).map(Some).ok_or_else(cause)
}
