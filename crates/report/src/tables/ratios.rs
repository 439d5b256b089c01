//! Each solver against the baseline.

use super::{solver_cells, solver_columns, table};
use crate::label::Label;
use crate::stats::FEWEST_FOR_INTERVAL;
use crate::study::{Cohort, Comparison, Measure};
use crate::table::{Best, Column, Table, Value, row};
use crate::unit::Unit;

pub(super) fn ratios<'a>(cohort: &Cohort<'a>) -> Table {
    let Some(baseline) = cohort.baseline else { return Table::default() };
    let pairs: Vec<_> = cohort.solvers.iter().filter_map(|s| cohort.against_baseline(s)).collect();
    // Ratios over different instances do not rank the solvers.
    let are_alike = pairs.windows(2).all(|two| two[0].instances == two[1].instances);
    let column = |measure: Measure| {
        let cost = if measure.unit() == Unit::Count { "Nodes" } else { "Resources" };
        let heading = Label::from(format!("{cost} relative to ")).then(&baseline.name);
        let column = Column::ratio(measure.key(), measure.heading()).under(&heading);
        if are_alike { column.best(Best::Least) } else { column }
    };
    let mut columns = solver_columns();
    columns.push(Column::text("baseline", ""));
    columns.push(Column::number("n", "n", Unit::Count).stub());
    columns.extend(Measure::EFFORTS.map(column));
    let row = |solver, n: usize, ratios: [Value; 5]| {
        [solver_cells(solver), row![baseline.spec(), n], ratios.to_vec()].concat()
    };
    let compared = |pair: &Comparison<'a>| {
        row(pair.solvers[0], pair.instances.len(), Measure::EFFORTS.map(|m| pair.ratio(m).into()))
    };
    let mut rows: Vec<_> = pairs.iter().map(compared).collect();
    if let Some(first) = pairs.first() {
        let n = cohort.instances.iter().filter(|&&instance| baseline.completed(instance)).count();
        let one = |measure| baseline.value(measure, first.instances[0]).map(|_| 1.0).into();
        rows.push(row(baseline, n, Measure::EFFORTS.map(one)));
    }
    let caption = format!(
        "The geometric mean of the solver's value over the baseline's, on the n instances that \
         both finished; below 1, the solver needs less. Easy instances weigh as much as hard ones, \
         so it is not the ratio of the means. In brackets is the 95% interval, where n is \
         {FEWEST_FOR_INTERVAL} or more."
    );
    Table { columns, blocks: vec![rows], ..table(cohort, "ratios", "Ratios", &caption) }
}
