//! A table as people see it: without empty columns, with its numbers printed and the best marked.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Best, Column, Table, Value};
use crate::label::Label;
use crate::unit::Unit;

pub(super) const DAGGER: &str = "† Stopped by tighter limits than a rival had.";

pub(super) struct View<'a> {
    pub columns: Vec<&'a Column>,
    pub blocks: Vec<Block>,
}

pub(super) struct Block {
    pub label: Option<Label>,
    pub rows: Vec<Vec<Cell>>,
    pub foot: Option<Vec<Cell>>,
}

pub(super) struct Cell {
    pub text: Label,
    pub number: Option<f64>,
    pub is_best: bool,
    /// The cells that it competes with have the same.
    contest: Option<usize>,
}

impl Cell {
    fn new(value: &Value, column: &Column) -> Self {
        let unit = column.unit.unwrap_or(Unit::Count);
        let ends = value.number().zip(value.ends()).map(|(number, (low, high))| {
            match column.is_symmetric {
                true => format!(" ± {}", unit.show(high - number)),
                false => format!(" [{}, {}]", unit.show(low), unit.show(high)),
            }
        });
        let (text, contest) = match value {
            Value::Name(name) => (name.clone(), None),
            Value::Rival { contest, .. } => (value.show(unit).into(), *contest),
            _ => (value.show(unit).into(), None),
        };
        Self {
            text: text.then(ends.unwrap_or_default()),
            number: value.number(),
            is_best: false,
            contest,
        }
    }
}

impl Table {
    pub(super) fn view(&self) -> View<'_> {
        let is_shown = |&place: &usize| {
            self.columns[place].is_shown() && self.rows().any(|row| row[place] != Value::Missing)
        };
        let places: Vec<usize> = (0..self.columns.len()).filter(is_shown).collect();
        let columns: Vec<&Column> = places.iter().map(|&place| &self.columns[place]).collect();
        let cells = |row: &Vec<Value>| {
            Vec::from_iter(places.iter().map(|&place| Cell::new(&row[place], &self.columns[place])))
        };
        let filled = || self.blocks.iter().enumerate().filter(|(_, rows)| !rows.is_empty());
        let has_several = filled().count() > 1;
        let blocks = filled().map(|(block, rows)| Block {
            label: self.labels.get(block).filter(|label| has_several && !label.is_empty()).cloned(),
            rows: rows.iter().map(cells).collect(),
            foot: self.feet.get(block).filter(|foot| !foot.is_empty()).map(cells),
        });
        let mut view = View { blocks: blocks.collect(), columns };
        view.mark_best();
        view
    }
}

impl View<'_> {
    /// Every row, those at the feet of blocks included.
    pub fn rows(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.blocks.iter().flat_map(|block| block.rows.iter().chain(&block.foot))
    }

    /// What must be said under the table.
    pub fn footnote(&self) -> Option<&'static str> {
        let headings = self.columns.iter().flat_map(|column| [&column.title, &column.group]);
        let mut texts = self.rows().flatten().map(|cell| &cell.text).chain(headings);
        texts.any(|text| text.contains('†')).then_some(DAGGER)
    }

    /// Cells that print alike tie, and where all tie none is the best.
    fn mark_best(&mut self) {
        let mut contests = BTreeMap::<_, Vec<(f64, String, &mut Cell)>>::new();
        for row in self.blocks.iter_mut().flat_map(|block| &mut block.rows) {
            for (cell, column) in row.iter_mut().zip(&self.columns) {
                if let (Some(best), Some(number), Some(contest)) =
                    (column.best, cell.number, cell.contest)
                {
                    let badness = if best == Best::Least { number } else { -number };
                    let printed = column.unit.unwrap_or(Unit::Count).show(number);
                    contests.entry(contest).or_default().push((badness, printed, cell));
                }
            }
        }
        for mut rivals in contests.into_values() {
            rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
            let winner = rivals[0].1.clone();
            if rivals.iter().any(|rival| rival.1 != winner) {
                rivals.into_iter().for_each(|(_, printed, cell)| cell.is_best = printed == winner);
            }
        }
    }
}

/// The stretches of columns that share a group.
pub(super) fn spans(columns: &[&Column]) -> Vec<Range<usize>> {
    let lengths = columns.chunk_by(|a, b| a.group == b.group).map(<[_]>::len);
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}
