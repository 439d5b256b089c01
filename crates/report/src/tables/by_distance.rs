//! Tables with a row for each distance.

use super::{column_per_solver, table};
use crate::study::{Cohort, Measure, Statistic};
use crate::table::{Column, Table, row};
use crate::unit::Unit;

const COMMON: &str = "Means over the n instances at each distance that every solver with an entry \
    finished. A solver has no entry where it would more than halve n. Distances with \
    few instances share a row.";

/// Expansions and time, and then Russell and Norvig's table.
pub(super) fn tables(cohort: &Cohort) -> [Table; 2] {
    let bins = cohort.by_distance().into_iter();
    let comparisons: Vec<_> =
        bins.filter_map(|bin| Some((cohort.comparison_on(&bin.instances)?, bin))).collect();
    let fill = |table: Table, measures: [Measure; 2]| {
        let mut columns = vec![
            Column::number("", "Distance", Unit::Count).stub(),
            Column::text("distance", ""),
            Column::number("n", "n", Unit::Count).stub(),
        ];
        for measure in measures {
            let mean = Statistic::mean(measure);
            columns.extend(column_per_solver(cohort, measure, &mean.key(), mean.unit()));
        }
        columns.extend(["distance_min", "distance_max"].map(|key| Column::text(key, "")));
        let rows = comparisons.iter().map(|(comparison, bin)| {
            let mut row = row![bin.label(), bin.mean, comparison.instances.len()];
            for measure in measures {
                row.extend(cohort.solvers.iter().map(|&solver| {
                    let common =
                        if comparison.has(solver) { &comparison.instances[..] } else { &[] };
                    Statistic::mean(measure).of(cohort.entry(solver, common)).into()
                }));
            }
            [row, row![bin.least, bin.most]].concat()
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
