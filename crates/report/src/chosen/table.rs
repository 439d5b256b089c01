//! Lays cells out as a table.

use std::collections::HashMap;

use npuz_record::{Exhibit, FigureSize, Status};

use super::Scope;
use super::contest::{Contests, compared};
use super::pivot::{Pivot, combinations};
use super::request::{Kind, Request};
use crate::label::Label;
use crate::study::Statistic;
use crate::table::{Column, Table, Value};
use crate::text::{distinct, listed};
use crate::tidy::{Field, InstanceField, Schema, SolverField};
use crate::unit::{Unit, grouped};

const MOST_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 100;

/// The table that `exhibit` asks for, or why there is none.
pub(crate) fn table<'a>(
    scope: &Scope<'a>,
    schema: &Schema<'a>,
    exhibit: &'a Exhibit,
) -> Result<Table, String> {
    let request = Request::new(scope.study, schema, Kind::Table, exhibit)?;
    let mut pivot = Pivot::new(scope, schema, &request, |_| true)?;
    let is_bare =
        request.down.is_empty() && request.across.iter().all(|it| !matches!(it, Field::Solver(_)));
    let mut rows =
        pivot.add(if is_bare { &[Field::Solver(SolverField::Spec)] } else { &request.down });
    let mut columns = pivot.add(&request.across);
    let spaces = pivot.keep_spaces_apart();
    // A shape goes where its domain is.
    match request.across.contains(&Field::Instance(InstanceField::Domain)) {
        true => columns.extend(spaces),
        false => drop(rows.splice(..0, spaces)),
    }
    let last_rival =
        |keys: &[usize]| keys.iter().copied().rfind(|&key| pivot.keys[key].is_of_solver());
    let usual = Vec::from_iter(last_rival(&rows).or(last_rival(&columns)));
    let added = pivot.keep_solvers_apart(&[]);
    rows.extend(&added);
    let compared = compared(&pivot, &request, &usual, &added);
    let contests =
        Contests::new(&pivot, &request, [&compared, &compared], |attempt| attempt.is_complete)?;

    // The keys before the first that competes label blocks of rows.
    let blocked = rows.iter().position(|key| compared.contains(key) || added.contains(key));
    let grid = Grid::new(
        &pivot,
        &contests,
        &request.values,
        &rows,
        blocked.unwrap_or(rows.len().saturating_sub(1)),
        &columns,
    )?;
    let mut table = grid.table();
    table.fix_units();
    Ok(Table {
        name: exhibit.name.clone(),
        title: exhibit.title.clone().unwrap_or_else(|| exhibit.name.clone()),
        caption: caption(&pivot, &contests, &request.values, &compared),
        is_wide: exhibit.size.unwrap_or(scope.study.settings.size) == FigureSize::TwoColumn,
        ..table
    })
}

fn caption(pivot: &Pivot, contests: &Contests, values: &[Statistic], compared: &[usize]) -> String {
    let mut caption = values.iter().map(|value| value.title()).collect::<Vec<_>>().join("; ") + ".";
    if !compared.is_empty() {
        let names = listed(distinct(compared.iter().map(|&key| &pivot.keys[key].name)));
        caption += &format!(" Cells that differ only in {names} are rivals, and the best is bold.");
    }
    if !values.iter().any(|value| value.is_over_common()) {
        return caption + " n is the number of instances given.";
    }
    caption += &format!(" {}", contests.method());
    if contests.is_any_left_out() {
        caption += " A solver that would more than halve n shows in brackets how many it finished.";
    }
    caption
}

/// Where n is stated, which is the first of these that can hold it.
#[derive(Clone, Copy, PartialEq)]
enum Stated {
    UnderEachBlock,
    InEachRow,
    InEachCell,
}

struct Grid<'a> {
    pivot: &'a Pivot<'a>,
    contests: &'a Contests<'a>,
    values: &'a [Statistic<'a>],
    row_keys: &'a [usize],
    /// How many of those label blocks.
    blocked: usize,
    column_keys: &'a [usize],
    rows: Vec<Vec<u32>>,
    columns: Vec<Vec<u32>>,
    cells: HashMap<(Vec<u32>, Vec<u32>), usize>,
}

impl<'a> Grid<'a> {
    fn new(
        pivot: &'a Pivot<'a>,
        contests: &'a Contests<'a>,
        values: &'a [Statistic<'a>],
        row_keys: &'a [usize],
        blocked: usize,
        column_keys: &'a [usize],
    ) -> Result<Self, String> {
        let [rows, columns] =
            [row_keys, column_keys].map(|keys| combinations(&contests.cells, keys));
        if rows.len() > MOST_ROWS || columns.len() > MOST_COLUMNS {
            return Err(format!(
                "it has {} rows and {} columns, and the limits are {MOST_ROWS} and {MOST_COLUMNS}",
                rows.len(),
                columns.len()
            ));
        }
        let cells = contests
            .cells
            .iter()
            .map(|cell| (cell.at(row_keys), cell.at(column_keys)))
            .zip(0..)
            .collect();
        Ok(Self { pivot, contests, values, row_keys, blocked, column_keys, rows, columns, cells })
    }

    fn blocks(&self) -> impl Iterator<Item = &[Vec<u32>]> {
        self.rows.chunk_by(|a, b| a[..self.blocked] == b[..self.blocked])
    }

    fn cell(&self, row: &[u32], column: &[u32]) -> Option<usize> {
        self.cells.get(&(row.to_vec(), column.to_vec())).copied()
    }

    /// The different values of n in the cells of some rows and columns.
    fn ns(&self, rows: &[Vec<u32>], columns: &[Vec<u32>]) -> Vec<usize> {
        let cells =
            rows.iter().flat_map(|row| columns.iter().filter_map(|column| self.cell(row, column)));
        distinct(cells.filter_map(|cell| self.contests.n(cell, self.values)))
    }

    fn stated(&self) -> Stated {
        if self
            .blocks()
            .all(|block| self.columns.chunks(1).all(|column| self.ns(block, column).len() <= 1))
        {
            Stated::UnderEachBlock
        } else if self.rows.chunks(1).all(|row| self.ns(row, &self.columns).len() <= 1) {
            Stated::InEachRow
        } else {
            Stated::InEachCell
        }
    }

    fn table(&self) -> Table {
        let stated = if self.row_keys.is_empty() { Stated::InEachCell } else { self.stated() };
        let numbers: Vec<_> =
            self.values.iter().map(|&value| self.contests.numbers(value)).collect();
        let row = |levels: &Vec<u32>| {
            let mut row = Vec::new();
            for (&key, &level) in self.row_keys.iter().zip(levels) {
                let key = &self.pivot.keys[key];
                row.extend([Value::from(key.level(level)), Value::Name(key.label(level))]);
            }
            row.push(self.ns(std::slice::from_ref(levels), &self.columns).pop().into());
            for column in &self.columns {
                let cell = self.cell(levels, column);
                row.extend(
                    numbers.iter().enumerate().map(|(value, it)| self.value(cell, value, it)),
                );
                row.push(cell.and_then(|cell| self.contests.n(cell, self.values)).into());
            }
            row
        };
        let mut feet: Vec<_> = self
            .blocks()
            .filter(|_| stated == Stated::UnderEachBlock)
            .map(|it| self.foot(it))
            .collect();
        if feet.windows(2).all(|two| two[0] == two[1]) {
            feet.iter_mut().rev().skip(1).for_each(Vec::clear);
        }
        Table {
            columns: self.headings(stated),
            blocks: self.blocks().map(|block| block.iter().map(row).collect()).collect(),
            labels: self
                .blocks()
                .map(|block| self.pivot.label(&self.row_keys[..self.blocked], &block[0]))
                .collect(),
            feet,
            ..Table::default()
        }
    }

    fn value(&self, cell: Option<usize>, value: usize, numbers: &[Option<f64>]) -> Value {
        let Some(cell) = cell else { return Value::Missing };
        let entry = self.contests.entry(cell);
        match numbers[cell] {
            Some(number) => {
                let contest = self.contests.contest[cell] * self.values.len() + value;
                Value::Rival { number, contest, has_dagger: entry.solver.is_held_back }
            }
            None if entry.common.is_empty() && self.values[value].is_over_common() => {
                let [finished, given] = [entry.tally(Status::is_finished), entry.given.len()]
                    .map(|n| grouped(n as u128));
                let dagger = if entry.solver.is_held_back { "†" } else { "" };
                Value::Reason(format!("({finished}/{given}){dagger}").into())
            }
            None => Value::Missing,
        }
    }

    /// A row with each column's n, under the first of its averages.
    fn foot(&self, block: &[Vec<u32>]) -> Vec<Value> {
        let blank = || Value::from("");
        let mut foot = vec![blank(); 2 * self.row_keys.len() + 1];
        foot[2 * self.blocked + 1] = "n".into();
        let is_any_common = self.values.iter().any(|value| value.is_over_common());
        for column in self.columns.chunks(1) {
            let n = self.ns(block, column).pop().map_or_else(blank, |n| grouped(n as u128).into());
            foot.extend(
                self.values.iter().map(|it| {
                    if it.is_over_common() == is_any_common { n.clone() } else { blank() }
                }),
            );
            foot.push(blank());
        }
        foot
    }

    /// Programs get each key's value as `tidy.csv` has it, and n beside every cell.
    fn headings(&self, stated: Stated) -> Vec<Column> {
        let (mut headings, is_one_block) = (Vec::new(), self.blocks().count() == 1);
        for (place, &key) in self.row_keys.iter().enumerate() {
            let key = &self.pivot.keys[key];
            let heading = if key.is_numeric {
                Column::number("", key.heading(), Unit::Count)
            } else {
                Column::text("", key.heading())
            };
            headings.extend([
                Column::text(&key.name, ""),
                heading.stub().shown_if(place >= self.blocked || is_one_block),
            ]);
        }
        headings.push(
            Column::number("", "n", Unit::Count).stub().shown_if(stated == Stated::InEachRow),
        );
        for levels in &self.columns {
            let suffix: String = self
                .pivot
                .texts(self.column_keys, levels)
                .iter()
                .map(|it| format!(":{it}"))
                .collect();
            let is_one_deep = self.values.len() == 1 && stated != Stated::InEachCell;
            let group = self.pivot.label(self.column_keys, levels);
            for &value in self.values {
                let (title, group) = match self.column_keys.split_last() {
                    Some((&last, others)) if is_one_deep => {
                        self.nested(value, last, others, levels)
                    }
                    _ => (self.heading(value), group.clone()),
                };
                let column = Column::number(
                    &(self.contests.key(value) + &suffix),
                    title,
                    self.contests.unit(value),
                );
                headings.push(column.under(group).best(value.best()));
            }
            let n = Column::number(&format!("n{suffix}"), "n", Unit::Count);
            headings.push(n.under(group).shown_if(stated == Stated::InEachCell));
        }
        headings
    }

    /// With one number in a cell, the `last` key heads the column, under the `others` or that number's name.
    fn nested(
        &self,
        value: Statistic,
        last: usize,
        others: &[usize],
        levels: &[u32],
    ) -> (Label, Label) {
        let (key, level) = (&self.pivot.keys[last], levels[others.len()]);
        let name = self.pivot.study.own_label(&value.key()).unwrap_or_else(|| value.title().into());
        let name = self.as_ratio(value, name);
        let (title, group) = match others {
            [] if key.is_numeric => {
                (key.label(level), name.then(", by ").then(self.pivot.study.label(&key.name)))
            }
            [] => (key.label(level), name),
            _ => (key.full_label(self.pivot.study, level), self.pivot.label(others, levels)),
        };
        (if title.is_empty() { "none".into() } else { title }, group)
    }

    /// The kind of average is named unless it is the mean.
    fn heading(&self, value: Statistic) -> Label {
        let name = self.pivot.study.own_label(&value.key()).unwrap_or_else(|| match value {
            Statistic::Of(_, average) | Statistic::Counter(_, average)
                if average.name() != "mean" =>
            {
                format!("{}: {}", value.heading(), average.name()).into()
            }
            _ => value.heading().into(),
        });
        self.as_ratio(value, name)
    }

    /// A table in a paper has the author's caption, so the heading must say that it is a ratio.
    fn as_ratio(&self, value: Statistic, name: Label) -> Label {
        name.then(if self.contests.is_relative(value) { " / baseline" } else { "" })
    }
}
