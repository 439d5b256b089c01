//! Tables with a row for each solver of each comparison.

use std::collections::BTreeSet;

use npuz_core::Guarantee;
use npuz_record::Status;

use super::{Average, Entry, compared, everyone, solver_cells, solver_columns, table};
use crate::stats::Sample;
use crate::study::{Cohort, Measure};
use crate::table::{Best, Column, Table, Value, row};
use crate::unit::{Unit, grouped};

const COMMON: &str = "over the n instances that every solver of a block finished";

/// The classic table of heuristic search.
pub(crate) fn means(cohort: &Cohort) -> Table {
    use Measure::*;
    const MEASURES: [Measure; 5] = [StartValue, Expanded, Generated, Time, Memory];
    let column = |measure: Measure| {
        let (title, best) = match measure {
            StartValue => ("h", Best::Most),
            _ => (measure.heading(), Best::Least),
        };
        Column::number(&Average::Mean.key(measure), title, Average::Mean.unit(measure)).best(best)
    };
    let mut columns = vec![Column::number("", "Finished", Unit::Count)];
    columns.extend(MEASURES.map(column));
    columns.push(setup_column());
    let caption = format!(
        "Arithmetic means {COMMON}. h is the heuristic's value at the start. Set-up is the total \
         for building or loading tables, and is no part of the time."
    );
    let table = table(cohort, "by-solver", "Means by solver", &caption);
    fill(table, everyone(cohort), columns, |entry| {
        let tally =
            |wanted: fn(Status) -> bool| grouped(cohort.tally(entry.solver, wanted) as u128);
        let mut row = row![format!("{}/{}", tally(Status::is_finished), tally(|_| true))];
        row.extend(MEASURES.map(|measure| entry.average(Average::Mean, measure).into()));
        row.push(cohort.setup_seconds(entry.solver).into());
        row
    })
}

pub(super) fn nodes(cohort: &Cohort) -> Table {
    const MEASURES: [Measure; 3] = [Measure::Expanded, Measure::BeforeLast, Measure::Generated];
    let caption = format!(
        "Arithmetic mean, geometric mean and median {COMMON}. The expansions before the last layer \
         or iteration are those that no tie-breaking can change."
    );
    let columns = MEASURES.into_iter().flat_map(average_columns).collect();
    fill(table(cohort, "nodes", "Nodes", &caption), compared(cohort), columns, |entry| {
        MEASURES.into_iter().flat_map(|measure| entry.averages(measure)).collect()
    })
}

pub(super) fn time(cohort: &Cohort) -> Table {
    let caption = format!(
        "Arithmetic mean, geometric mean and median {COMMON}. An instance's time is the median of \
         its repeats, and the spread is their range over that median, for the median instance. \
         Speed is all nodes generated over all the time."
    );
    let mut columns = average_columns(Measure::Time).to_vec();
    columns.push(Column::number(Measure::Spread.key(), "spread", Unit::Share).under("Time"));
    columns.push(setup_column());
    columns.push(Column::number(Measure::Rate.key(), "Speed", Unit::Rate).best(Best::Most));
    columns.push(Column::text("kernel", "Kernel"));
    columns.extend(average_columns(Measure::Memory));
    fill(table(cohort, "time", "Time and memory", &caption), compared(cohort), columns, |entry| {
        let attempts = entry.instances.iter().filter_map(|&i| entry.solver.attempt(i));
        let kernels: BTreeSet<&str> = attempts.filter_map(|o| o.row.kernel.as_deref()).collect();
        let kernels = (!kernels.is_empty()).then(|| Vec::from_iter(kernels).join(", "));
        let mut row = entry.averages(Measure::Time).to_vec();
        row.extend(row![entry.spread(), cohort.setup_seconds(entry.solver), entry.rate(), kernels]);
        row.extend(entry.averages(Measure::Memory));
        row
    })
}

pub(super) fn quality(cohort: &Cohort) -> Table {
    let caption = format!(
        "Lengths and mean effort {COMMON}. Each length is set against the distance, or where that \
         is unknown against the shortest solution found."
    );
    let ratio = |key, title| Column::number(key, title, Unit::Decimals(3)).best(Best::Least);
    let mean = |measure: Measure, unit| {
        Column::number(&Average::Mean.key(measure), measure.heading(), unit).best(Best::Least)
    };
    let columns = vec![
        Column::text("guarantee", "Bound"),
        mean(Measure::Length, Unit::Decimals(2)),
        ratio("length_ratio_mean", "mean").under("Length / shortest"),
        ratio("length_ratio_max", "worst").under("Length / shortest"),
        Column::number("shortest_share", "Shortest", Unit::Share).best(Best::Most),
        mean(Measure::Expanded, Unit::Average),
        mean(Measure::Time, Unit::Seconds),
    ];
    fill(
        table(cohort, "quality", "Solution quality", &caption),
        compared(cohort),
        columns,
        |entry| {
            let bound = match entry.solver.record.guarantee {
                Guarantee::Optimal => "optimal".to_owned(),
                Guarantee::Within(factor) => format!("{factor}×"),
                _ => "none".to_owned(),
            };
            let ratio = |&instance: &usize| cohort.study.length_ratio(entry.solver, instance);
            let ratios = Sample::new(entry.instances.iter().filter_map(ratio));
            let ratios = ratios.as_ref();
            let shortest =
                ratios.map(|ratios| ratios.values().partition_point(|&ratio| ratio <= 1.0));
            let mean = |measure| entry.average(Average::Mean, measure);
            row![
                bound,
                mean(Measure::Length),
                ratios.map(Sample::mean),
                ratios.map(|ratios| ratios.quantile(1.0)),
                shortest.map(|count| count as f64 / entry.instances.len() as f64),
                mean(Measure::Expanded),
                mean(Measure::Time),
            ]
        },
    )
}

fn setup_column() -> Column {
    Column::number("setup_seconds", "Set-up", Unit::RoughSeconds)
}

fn average_columns(measure: Measure) -> [Column; 3] {
    Average::ALL.map(|average| {
        let column = Column::number(&average.key(measure), average.name(), average.unit(measure));
        column.under(measure.heading()).best(Best::Least)
    })
}

/// Gives each entry a row: its solver, n, and then its `cells` under `columns`.
fn fill<'a>(
    table: Table,
    blocks: impl Iterator<Item = Vec<Entry<'a>>>,
    columns: Vec<Column>,
    cells: impl Fn(Entry) -> Vec<Value>,
) -> Table {
    let n = vec![Column::number("n", "n", Unit::Count).stub()];
    let row = |entry: Entry| {
        [solver_cells(entry.solver), row![entry.instances.len()], cells(entry)].concat()
    };
    Table {
        columns: [solver_columns(), n, columns].concat(),
        blocks: blocks.map(|block| block.into_iter().map(row).collect()).collect(),
        ..table
    }
}
