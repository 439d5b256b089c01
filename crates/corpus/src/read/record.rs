//! An instance as named fields: a row of a table, or a JSON object.
//!
//! A field that holds a board or a shape is used or refused, whatever it is called. The rest go with
//! the instance as its columns.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use npuz_core::domain::Distance;
use npuz_core::spreadsheet::unescape;
use npuz_core::{Board, Shape, ShapeError};

use super::board::{Shapes, lone_tokens};
use super::entry::{Entries, Entry, Fault};
use super::names::{Columns, Field, Name};
use super::token::{Break, Token, distance, size};
use crate::error::quoted;
use crate::{Goal, Reader};

/// The longest row of a table, and the longest JSON object.
pub(super) const MAX_RECORD_BYTES: usize = 1 << 20;

/// Takes each record of a text: its line, the names of its fields, and a trimmed cell for each name.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(usize, &Rc<Columns>, Vec<&str>) -> Result<(), Fault>;

pub(super) fn too_long(line: usize) -> Fault {
    let limit = MAX_RECORD_BYTES >> 20;
    Fault::past_limit(line, format!("this record is past the limit of {limit} MiB"))
}

/// Turns records into entries.
#[derive(Default)]
pub(super) struct Records {
    pub shapes: Shapes,
    /// Whether the user gave a goal.
    has_goal: bool,
    has_real_costs: bool,
    /// The names of the present record.
    columns: Rc<Columns>,
    /// The text of the last goal, and its board: it is the same in nearly every record.
    last_goal: (String, Option<Board>),
    /// Whether some record has no two numbers whose product is its cells.
    has_no_sides: bool,
    /// The first record in which two such numbers speak against the shape that was assumed.
    other_sides: Option<Fault>,
    unused: BTreeSet<Arc<str>>,
    entries: Entries,
}

impl Records {
    pub(super) fn new(reader: &Reader) -> Self {
        let (has_goal, has_real_costs) = (reader.goal.is_some(), reader.has_real_costs);
        Self { shapes: reader.shapes(), has_goal, has_real_costs, ..Self::default() }
    }

    /// Adds a record, as a [`Sink`] does.
    pub(super) fn push(
        &mut self,
        line: usize,
        columns: &Rc<Columns>,
        mut cells: Vec<&str>,
    ) -> Result<(), Fault> {
        self.columns = columns.clone();
        let entry = self.entry(line, &mut cells).map_err(|cause| Fault::new(line, cause))?;
        self.entries.push(entry)
    }

    pub(super) fn finish(mut self) -> Result<Entries, Fault> {
        // In one record of many, two such numbers are an accident.
        self.other_sides.filter(|_| !self.has_no_sides).map_or(Ok(()), Err)?;
        self.entries.notes.extend(unused_note(&self.unused));
        Ok(self.entries)
    }

    /// Each cell that is used is taken out of `cells`, so that the unused ones are left.
    fn entry(&mut self, line: usize, cells: &mut [&str]) -> Result<Entry, String> {
        self.columns.place(Field::Start).ok_or("this object has no \"start\"")?;
        let [id, shape, start, goal, known, group] =
            [Field::Id, Field::Shape, Field::Start, Field::Goal, Field::Distance, Field::Group]
                .map(|field| self.columns.take(field, cells));
        let start = self.start(line, [start, shape, goal], cells)?;
        let goal = (!is_absent(goal)).then(|| self.goal(goal, start.shape())).transpose()?;
        let distance = known_distance(known, self.has_real_costs)?;
        let mut entry = Entry { goal, distance, ..Entry::new(line, start) };
        entry.id = (!id.is_empty()).then(|| cell_text(id));
        entry.group = (!group.is_empty()).then(|| cell_text(group).into());
        for (at, &cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            if is_absent(cell) || !self.is_goal(at, cell, &mut entry)? {
                entry.columns.push((self.columns.names[at].0.clone(), cell_text(cell)));
            }
        }
        entry.columns.retain(|(name, _)| !name.is_empty());
        Ok(entry)
    }

    /// Makes a further cell the goal of `entry`, if it holds a board under such a name as `target`.
    fn is_goal(&mut self, at: usize, cell: &str, entry: &mut Entry) -> Result<bool, String> {
        let ((name, field), shape) = (self.columns.names[at].clone(), entry.start.shape());
        let is_goal = |text: &str| {
            let text = if lacks_leading_zero(text) { &format!("0{text}") } else { text };
            text.parse::<Goal>().is_ok_and(|goal| goal.board(shape).is_ok())
        };
        // A goal with a mistake in it is to be refused, and not taken for a remark.
        let has_tiles = |tokens: Vec<Token>| {
            tokens.iter().filter_map(Token::tile).count() >= 4
                && tokens.iter().all(|token| token.before != Break::Colon)
        };
        if field == Some(Field::Goal)
            && (is_goal(cell)
                || (Name::of(&name).is_some() && lone_tokens(cell).is_ok_and(has_tiles)))
        {
            let goal = self.goal(cell, shape)?;
            if *entry.goal.get_or_insert_with(|| goal.clone()) != goal {
                return Err(format!(
                    "{} holds a second goal; leave out one of them",
                    quoted(&name)
                ));
            }
            return Ok(true);
        }
        // One value of a column is tried: among many, a number may have the digits of a board.
        let has_goal = self.has_goal || entry.goal.is_some();
        let is_shape = cell.parse() == Ok(shape);
        if !is_shape && self.unused.insert(name.clone()) && !has_goal && is_goal(cell) {
            return Err(may_be_goal(&name, "board"));
        }
        Ok(false)
    }

    fn start(
        &mut self,
        line: usize,
        [start, shape, goal]: [&str; 3],
        cells: &mut [&str],
    ) -> Result<Board, String> {
        let mut shapes = self.shapes;
        let mut take_side = |field: Field| {
            let cell = &mut cells[self.columns.place(field)?];
            let (side, _) = size(&lone_tokens(cell).ok().filter(|tokens| tokens.len() == 1)?)?;
            *cell = "";
            Some(side)
        };
        let (rows, cols) = (take_side(Field::Rows), take_side(Field::Cols));
        let sides = rows.zip(cols).map(|(rows, cols)| format!("{rows}x{cols}"));
        for text in [shape, &sides.unwrap_or_default()].into_iter().filter(|text| !is_absent(text))
        {
            let stated = shape_of(text).map_err(|cause| format!("shape: {cause}"))?;
            if let Some(other) = shapes.required.replace(stated).filter(|&other| other != stated) {
                let flag = if self.shapes.required.is_some() { "--shape " } else { "" };
                return Err(format!("shape: {stated} contradicts {flag}{other}"));
            }
        }
        let within = |fault: Fault| format!("start: {}", fault.cause);
        let start = self.with_leading_zero(start);
        let tokens = lone_tokens(&start).map_err(within)?;
        if shapes.required.is_some() {
            return shapes.board(&tokens).map_err(within);
        }
        // A flat list takes its shape from a goal in rows, or from any cell such as `2x8`.
        let of_goal =
            goal.contains(['/', '[', '\n', ';']).then(|| goal.parse::<Goal>().ok()?.shape());
        let of_cells =
            cells.iter().zip(&self.columns.names).filter_map(|(cell, (_, field))| match field {
                Some(Field::Shape) => shape_of(cell).ok(),
                _ => cell.parse().ok(),
            });
        let mut stated = of_goal.flatten().into_iter().chain(of_cells);
        let stated = stated.find(|shape| shape.area().abs_diff(tokens.len()) <= 1);
        shapes.likely = stated.or(shapes.likely);
        let board = shapes.board(&tokens).map_err(within)?;
        // One side alone, or two under unknown names, state no shape. But they may speak against one.
        let shape = board.shape();
        let other_side = |side: usize| {
            let remedy = "name its sides rows and cols, or give --shape";
            (side != shape.rows() && side != shape.cols()).then(|| {
                format!(
                    "the board looks {shape}, but a field may give it a side of {side}; {remedy}"
                )
            })
        };
        let pieces = cells.iter().filter(|cell| cell.len() <= "[16, 16]".len());
        let pieces = pieces.flat_map(|cell| cell.split(['[', ']', '(', ')', ',', ' ']));
        let numbers = pieces.filter_map(|piece| piece.parse::<u8>().ok().map(usize::from));
        let numbers: Vec<usize> =
            numbers.filter(|&it| it > 1 && shape.area() % it == 0).take(16).collect();
        let has_partner = |&at: &usize| numbers[at + 1..].contains(&(shape.area() / numbers[at]));
        match (0..numbers.len()).find(has_partner).map(|at| other_side(numbers[at])) {
            None => self.has_no_sides = true,
            Some(cause) if self.other_sides.is_none() => {
                self.other_sides = cause.map(|cause| Fault::new(line, cause));
            }
            Some(_) => {}
        }
        rows.or(cols).and_then(other_side).map_or(Ok(board), Err)
    }

    fn goal(&mut self, text: &str, shape: Shape) -> Result<Board, String> {
        match &self.last_goal {
            (last, Some(goal)) if last == text && goal.shape() == shape => Ok(goal.clone()),
            _ => {
                let goal = self.with_leading_zero(text).parse().and_then(|g: Goal| g.board(shape));
                self.last_goal = (text.to_owned(), goal.clone().ok());
                goal.map_err(|error| error.to_string())
            }
        }
    }

    /// A spreadsheet takes `012345678` for a number, and saves it without its first tile.
    fn with_leading_zero<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if !lacks_leading_zero(text) {
            return text.into();
        }
        self.entries
            .note("gave boards of eight digits back their leading 0, which spreadsheets drop");
        format!("0{text}").into()
    }
}

fn lacks_leading_zero(text: &str) -> bool {
    text.len() == 8 && ('1'..='8').all(|tile| text.contains(tile))
}

/// The shape that `text` states: `2x3`, `[2, 3]` or `3`.
fn shape_of(text: &str) -> Result<Shape, String> {
    let sides = || size(&lone_tokens(text).ok()?);
    let shape = text.parse().or_else(|error| sides().map_or(Err(error), |(r, c)| Shape::new(r, c)));
    shape.map_err(|error| match error {
        ShapeError::Malformed(_) => format!("{} is not rows by columns, as in 3x4", quoted(text)),
        _ => error.to_string(),
    })
}

/// Whether `text` is how some program writes that there is no value.
pub(crate) fn is_absent(text: &str) -> bool {
    ["", "-", "na", "n/a", "nan", "null", "none"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Under real costs the decimals say how exact it is, and may follow a comma, as in a spreadsheet.
pub(crate) fn known_distance(text: &str, has_real_costs: bool) -> Result<Option<Distance>, String> {
    let real = || {
        let text = text.replace(',', ".");
        text.parse().ok().or_else(|| text.parse::<f64>().ok()?.to_string().parse().ok())
    };
    let known = || has_real_costs.then(real).flatten().or_else(|| distance(unescape(text)));
    let what = if has_real_costs { "a cost" } else { "a number of moves" };
    let cause = || format!("distance: {} is not {what}, or -1 for unsolvable", quoted(text));
    (!is_absent(text)).then(|| known().ok_or_else(cause)).transpose()
}

/// Results have one line a row, so that a file that was cut short can be mended.
pub(crate) fn cell_text(cell: &str) -> String {
    unescape(cell).replace(['\n', '\r'], " ")
}

pub(crate) fn may_be_goal(name: &str, holds: &str) -> String {
    let remedy = "name it goal if it is one, or else give --goal";
    format!("the field {} holds a {holds}; {remedy}", quoted(name))
}

pub(crate) fn unused_note(names: &BTreeSet<Arc<str>>) -> Option<String> {
    let names: Vec<String> = names.iter().take(8).map(|name| quoted(name)).collect();
    let note = || format!("ignored fields such as {}; they go only into reports", names.join(", "));
    (!names.is_empty()).then(note)
}
