//! Tables with a row for each distance.

use super::{Average, Entry, column_per_solver, table};
use crate::study::{Cohort, Measure};
use crate::table::{Column, Table, row};
use crate::unit::Unit;

const COMMON: &str = "Means over the n instances at each distance that every solver with an entry \
    finished. A solver has no entry where it would more than halve n.";

/// Expansions and time, and then Russell and Norvig's table.
pub(super) fn tables(cohort: &Cohort) -> [Table; 2] {
    let by_distance = cohort.by_distance().into_iter();
    let comparisons: Vec<_> = by_distance
        .filter_map(|(distance, instances)| Some((distance, cohort.comparison_on(&instances)?)))
        .collect();
    let fill = |table: Table, measures: [Measure; 2]| {
        let mut columns = vec![
            Column::number("distance", "Distance", Unit::Count).stub(),
            Column::number("n", "n", Unit::Count).stub(),
        ];
        for measure in measures {
            let (key, unit) = (Average::Mean.key(measure), Average::Mean.unit(measure));
            columns.extend(column_per_solver(cohort, measure, &key, unit));
        }
        let rows = comparisons.iter().map(|(distance, comparison)| {
            let mut row = row![*distance, comparison.instances.len()];
            for measure in measures {
                row.extend(cohort.solvers.iter().map(|&solver| {
                    let instances =
                        if comparison.has(solver) { &comparison.instances[..] } else { &[] };
                    Entry { solver, instances }.average(Average::Mean, measure).into()
                }));
            }
            row
        });
        Table { columns, blocks: vec![rows.collect()], competes_across: true, ..table }
    };
    let branching = format!(
        "{COMMON} The effective branching factor is that of a uniform tree with as many nodes and \
         the solution's depth."
    );
    [
        fill(
            table(cohort, "by-distance", "Means by distance", COMMON),
            [Measure::Expanded, Measure::Time],
        ),
        fill(
            table(cohort, "branching", "Search cost and branching factor", &branching),
            [Measure::Generated, Measure::Branching],
        ),
    ]
}
