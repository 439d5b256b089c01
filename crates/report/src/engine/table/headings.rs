//! The words of a table: what stands over its columns and its blocks, before its rows, and under it.

use npuz_record::{Spread, Status};

use super::{Grid, Row, Stated};
use crate::engine::Comparisons;
use crate::engine::pivot::Cell;
use crate::label::Label;
use crate::study::Average;
use crate::table::{Column, Value};
use crate::text::{distinct, listed};
use crate::tidy::{Field, InstanceField};
use crate::unit::Unit;

impl Grid<'_> {
    /// The columns that say what a row is about, each with its value there. Programs get each key as
    /// `tidy.csv` has it, and people get its label.
    pub fn stubs(&self, row: &Row, stated: Stated) -> Vec<(Column, Value)> {
        let (request, cell, mut stubs) = (self.pivot.request, self.first_cell(row), Vec::new());
        let is_one_block = cell.at(self.block_keys)
            == self.first_cell(&self.rows[self.rows.len() - 1]).at(self.block_keys);
        let for_programs = |key, value: Value| (Column::text(key, ""), value);
        for (place, &key) in self.block_keys.iter().chain(self.row_keys).enumerate() {
            let (key, level) = (&self.pivot.keys[key], cell.levels[key]);
            let heading = Column::number("", &key.heading, Unit::Count);
            let heading = if key.is_numeric { heading } else { Column::text("", &key.heading) };
            let is_shown = place >= self.block_keys.len() || is_one_block;
            stubs.push(for_programs(key.name, key.levels[level].text.clone().into()));
            stubs.push((heading.stub().shown_if(is_shown), (&key.levels[level].label).into()));
            if key.names_solvers() && !request.items.is_empty() {
                stubs.push(for_programs("name", (&cell.solver.own_name).into()));
            }
            if let Some(bin) = request.bins.get(level) {
                stubs.push(for_programs("distance_min", bin.least.into()));
                stubs.push(for_programs("distance_max", bin.most.into()));
            }
        }
        let is_by_instance = request.down.contains(&Field::Instance(InstanceField::Id));
        if request.items.is_empty() || self.has_averages() && !is_by_instance {
            let n =
                Column::number(if request.items.is_empty() { "" } else { "n" }, "n", Unit::Count);
            let value = self.ns(row).pop().unwrap_or(0).into();
            stubs.push((n.stub().shown_if(stated == Stated::InEachRow), value));
        }
        stubs
    }

    /// The heading of a source, or else of n, in the column of `cell`.
    pub fn heading(&self, cell: &Cell, source: Option<usize>, stated: Stated) -> Column {
        let Self { pivot, column_keys: keys, .. } = *self;
        let (request, words) = (pivot.request, pivot.scope.study.words);
        let suffix: String =
            pivot.values(keys, cell).map(|level| format!(":{}", level.text)).collect();
        let Some(source) = source else {
            let n = Column::number(&format!("n{suffix}"), "n", Unit::Count);
            return n.under(pivot.label(keys, cell)).shown_if(stated == Stated::InEachCell);
        };
        let Some(&value) = request.values.get(source) else {
            let column = request.items[source].0.clone();
            return if keys.is_empty() {
                column
            } else {
                column.repeated(&suffix, pivot.heading(keys, cell))
            };
        };
        // A table in a paper has the author's caption, so the heading must say that it is a ratio.
        let name = |usual: String| {
            let name = words.own(&value.key()).unwrap_or(usual.into());
            name.then(if self.contests.request.is_relative(value) { " / baseline" } else { "" })
        };
        let (title, group) = match (keys.split_last(), value.average()) {
            // With one number in a cell, the last key heads the column, under the others or that number's name.
            (Some((&last, others)), _)
                if request.values.len() == 1 && stated != Stated::InEachCell =>
            {
                let (key, whole) = (&pivot.keys[last], pivot.label(&[last], cell));
                match others {
                    [] if key.is_numeric => (
                        pivot.heading(keys, cell),
                        name(value.title()).then(", by ").then(words.column(key.name)),
                    ),
                    [] => (pivot.heading(keys, cell), name(value.title())),
                    _ => (
                        if whole.is_empty() { pivot.heading(&[last], cell) } else { whole },
                        pivot.label(others, cell),
                    ),
                }
            }
            (_, None | Some(Average::Mean)) => (name(value.heading()), pivot.label(keys, cell)),
            (_, Some(average)) => {
                (name(format!("{}: {}", value.heading(), average.name())), pivot.label(keys, cell))
            }
        };
        let column = Column::number(
            &(self.contests.request.key(value) + &suffix),
            title,
            self.contests.request.unit(value),
        );
        let is_symmetric =
            request.spread == Some(Spread::Sd) && value.average() != Some(Average::Geometric);
        let has_ends = request.spread.is_some() && value.average().is_some();
        column.under(group).best(value.best()).with_ends(has_ends, is_symmetric)
    }

    pub fn block_label(&self, block: &[Row]) -> Label {
        let first = self.first_cell(&block[0]);
        let is_answered = |row: &Row| {
            self.contests.entry(row[0].unwrap_or_default()).tally(Status::is_finished) > 0
        };
        match self.pivot.request.comparisons {
            Comparisons::Every if !first.common.is_empty() => {
                Label::from("Finished by ").then(self.contests.members(first))
            }
            Comparisons::Every if block.iter().all(is_answered) => "Answered with no search".into(),
            Comparisons::Every => "Finished none".into(),
            _ => self.pivot.label(self.block_keys, first),
        }
    }

    pub fn caption(&self, compared: &[usize]) -> String {
        let titles: Vec<String> = self.statistics().iter().map(|value| value.title()).collect();
        let mut caption = titles.join("; ") + ".";
        if !compared.is_empty() {
            let keys = compared.iter().map(|&key| &self.pivot.keys[key]);
            let names = keys.map(|key| if key.names_solvers() { "solver" } else { key.name });
            let names = listed(distinct(names));
            caption += &format!(" The best {names} of each comparison is in bold.");
        }
        if self.is_even.iter().any(|it| !it.0)
            && self.statistics().iter().any(|it| !it.is_over_finished())
        {
            caption += " Where rivals were given different instances, their counts and quality are \
                        over their own, and none of those is bold.";
        }
        if !self.has_averages() {
            return caption + " n is the number of instances given.";
        }
        caption += &format!(" {}", self.contests.method(true));
        if self.contests.is_any_left_out() {
            caption +=
                " A solver that would more than halve n shows in brackets how many it finished.";
        }
        caption
    }
}
