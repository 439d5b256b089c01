//! How every solver's runs ended.

use std::collections::BTreeMap;

use npuz_record::Status;

use super::{solver_cells, solver_columns};
use crate::study::{Cohort, ShownSolver, Study};
use crate::table::{Best, Column, Table, row};
use crate::unit::Unit;

pub(crate) fn coverage(study: &Study, cohorts: &[Cohort]) -> Table {
    let mut shapes = BTreeMap::<_, Vec<&Cohort>>::new();
    for cohort in cohorts {
        shapes.entry(&cohort.space).or_default().push(cohort);
    }
    let block = |cohorts: &Vec<&Cohort>| {
        let tally = |solver: &ShownSolver, wanted: &dyn Fn(Status) -> bool| -> usize {
            cohorts.iter().map(|cohort| cohort.tally(solver, wanted)).sum()
        };
        let solvers = study.solvers.iter().filter(|solver| tally(solver, &|_| true) > 0);
        let rows = solvers.map(|solver| {
            let mut row = row![cohorts[0].space.to_string()];
            row.extend(solver_cells(solver));
            row.push(tally(solver, &|_| true).into());
            row.extend(Status::ALL.map(|status| tally(solver, &|other| other == status).into()));
            row
        });
        rows.collect()
    };
    let mut columns = vec![Column::text("shape", "Shape").stub()];
    columns.extend(solver_columns());
    columns.push(Column::number("instances", "Given", Unit::Count));
    columns.extend(Status::ALL.map(|status| {
        let occurs =
            |cohort: &Cohort| cohort.solvers.iter().any(|s| cohort.tally(s, |it| it == status) > 0);
        status_column(status, status == Status::Solved || cohorts.iter().any(occurs))
    }));
    Table {
        name: "coverage".to_owned(),
        title: "Coverage".to_owned(),
        caption: "The instances that each solver was given, by how its run ended.".to_owned(),
        columns,
        blocks: shapes.values().map(block).collect(),
        competes_across: false,
    }
}

/// The name in CSV of the number of instances with this status.
pub(super) fn status_key(status: Status) -> String {
    status.name().replace('-', "_")
}

/// A column that is not shown is still in the CSV.
fn status_column(status: Status, is_shown: bool) -> Column {
    let word = status.name().trim_end_matches("-limit");
    let title = word[..1].to_uppercase() + &word[1..];
    let column = |title| Column::number(&status_key(status), title, Unit::Count);
    match status {
        _ if !is_shown => column(""),
        Status::Solved => column(&title).best(Best::Most),
        _ if status.is_limit() => column(word).under("Limit"),
        _ => column(&title),
    }
}
