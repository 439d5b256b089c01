//! The tables that every report has.

mod by_distance;
mod by_instance;
mod by_solver;
mod coverage;
mod macros;
mod ratios;
mod summary;

pub(crate) use by_instance::by_instance;
pub(crate) use by_solver::means;
pub(crate) use coverage::coverage;
pub(crate) use macros::{check_prefix, macros};
pub(crate) use summary::summary_csv;

use npuz_record::{Exhibit, FigureSize};

use crate::chosen::{self, Scope, words};
use crate::study::{Cohort, Measure, ShownSolver};
use crate::table::{Best, Column, Table, Value, row};
use crate::tidy::Schema;
use crate::unit::Unit;

/// The tables that say something about `cohort`, apart from the main one and the one by instance.
pub(crate) fn aggregates(cohort: &Cohort, schema: &Schema) -> Vec<Table> {
    if cohort.comparisons.is_empty() {
        return Vec::new();
    }
    let mut tables = Vec::from_iter(by_group(cohort, schema));
    tables.extend(cohort.has_suboptimal().then(|| by_solver::quality(cohort)));
    tables.extend([ratios::ratios(cohort), by_solver::nodes(cohort), by_solver::time(cohort)]);
    tables.extend(by_solver::counters(cohort));
    tables.extend(by_distance::tables(cohort));
    tables.retain(|table| table.rows().next().is_some());
    tables
}

/// The groups that are pooled in every other table.
fn by_group(cohort: &Cohort, schema: &Schema) -> Option<Table> {
    let mut groups = cohort.instances.iter().map(|&instance| cohort.study.group(instance));
    let first = groups.next()?;
    groups.find(|&group| group != first)?;
    let Table { name, title, .. } = table(cohort, "by-group", "Means by group", "");
    let mut exhibit = Exhibit::default();
    exhibit.rows = words(["group", "solver"]);
    exhibit.values = words(["solved", "expanded_mean", "seconds_mean"]);
    let table = chosen::table(&Scope::of(cohort), schema, &exhibit).ok()?;
    Some(Table { name, title, ..table })
}

/// An empty table about `cohort`.
fn table(cohort: &Cohort, name: &str, title: &str, caption: &str) -> Table {
    Table {
        name: format!("{name}-{}", cohort.slug),
        title: format!("{title}, {}", cohort.label()),
        caption: caption.to_owned(),
        is_wide: cohort.study.settings.size == FigureSize::TwoColumn,
        ..Table::default()
    }
}

/// Programs get a solver's spec as well as its name.
fn solver_columns() -> Vec<Column> {
    vec![Column::text("solver", ""), Column::text("name", "Solver").stub()]
}

fn solver_cells(solver: &ShownSolver) -> Vec<Value> {
    row![solver.spec(), &solver.name]
}

/// One column for each solver, under a heading for `measure`.
fn column_per_solver(cohort: &Cohort, measure: Measure, key: &str, unit: Unit) -> Vec<Column> {
    let column = |solver: &&ShownSolver| {
        let key = format!("{key}:{}", solver.spec());
        Column::number(&key, &solver.name, unit).under(measure.title()).best(Best::Least)
    };
    cohort.solvers.iter().map(column).collect()
}
