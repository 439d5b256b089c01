//! Each solver against the baseline.

use super::{solver_cells, solver_columns, table};
use crate::stats::FEWEST_FOR_INTERVAL;
use crate::study::{Group, Measure};
use crate::table::{Column, Table, row};
use crate::unit::Unit;

pub(super) fn ratios(group: &Group) -> Table {
    let Some(baseline) = group.baseline else { return Table::default() };
    let heading = format!("Ratio to {}", baseline.name);
    let mut columns = solver_columns();
    columns.push(Column::text("baseline", ""));
    columns.push(Column::number("n", "n", Unit::Count).stub());
    let column = |measure: Measure| Column::ratio(measure.key(), measure.heading()).under(&heading);
    columns.extend(Measure::COSTS.map(column));
    let rows = group.solvers.iter().filter_map(|solver| {
        let pair = group.against_baseline(solver)?;
        let mut row = solver_cells(solver);
        row.extend(row![baseline.spec(), pair.instances.len()]);
        row.extend(Measure::COSTS.map(|measure| pair.ratio(measure).into()));
        Some(row)
    });
    let caption = format!(
        "The geometric mean of the solver's value over the baseline's, on the n instances that \
         both finished; below 1, the solver needs less. In brackets is the 95% bootstrap interval, \
         where n is {FEWEST_FOR_INTERVAL} or more."
    );
    Table { columns, blocks: vec![rows.collect()], ..table(group, "ratios", "Ratios", &caption) }
}
