//! The table with a row for each instance.

use super::{column_per_solver, table};
use crate::study::{Cohort, Measure, ShownSolver};
use crate::table::{Column, Table, Value, row};
use crate::unit::{Unit, counted};

/// Nobody reads more, and `results.csv` has the rest.
const MOST_ROWS: usize = 1000;

pub(crate) fn by_instance(cohort: &Cohort) -> Table {
    let mut measures = vec![Measure::Expanded, Measure::Generated, Measure::Time];
    measures.extend(cohort.has_suboptimal().then_some(cohort.size_of_solutions()));
    let size = if cohort.space.has_unit_costs { Unit::Count } else { Unit::Decimals(2) };
    let mut columns = vec![
        Column::text("instance", "Instance").stub(),
        Column::number("distance", "Distance", size).stub(),
    ];
    columns
        .extend(cohort.solvers.iter().map(|s| Column::text(&format!("status:{}", s.spec()), "")));
    for &measure in &measures {
        let unit = if measure.is_effort() { measure.unit() } else { size };
        columns.extend(column_per_solver(cohort, measure, measure.key(), unit));
    }
    let rows = cohort.instances.iter().take(MOST_ROWS).map(|&instance| {
        let mut row = row![cohort.study.id(instance), cohort.study.distance(instance)];
        row.extend(cohort.solvers.iter().map(|s| s.status(instance).map(|s| s.name()).into()));
        for &measure in &measures {
            row.extend(cohort.solvers.iter().map(|solver| cell(solver, measure, instance)));
        }
        row
    });
    let mut caption = "A time is the median of the repeats. A run that did not finish, or whose \
                       answer is refuted, says so in place of numbers."
        .to_owned();
    if cohort.instances.len() > MOST_ROWS {
        let (shown, all) = (counted(MOST_ROWS, "row"), counted(cohort.instances.len(), "instance"));
        caption += &format!(" The table ends after {shown}; results.csv has all {all}.");
    }
    let table = table(cohort, "by-instance", "By instance", &caption);
    Table { columns, blocks: vec![rows.collect()], competes_across: true, ..table }
}

fn cell(solver: &ShownSolver, measure: Measure, instance: usize) -> Value {
    match solver.attempt(instance) {
        Some(it) if it.judgement.is_refuted() => Value::Reason(it.judgement.name().into()),
        Some(it) if !it.status.is_finished() => Value::Reason(it.status.name().into()),
        _ => solver.value(measure, instance).into(),
    }
}
