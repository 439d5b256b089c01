//! Tables with a row for each solver of each comparison.

use std::collections::BTreeSet;

use npuz_core::Guarantee;
use npuz_record::Status;

use super::{solver_cells, solver_columns, table};
use crate::label::Label;
use crate::study::{Average, Cohort, Entry, Measure, Statistic};
use crate::table::{Best, Column, Table, Value, row};
use crate::text::distinct;
use crate::unit::{Unit, grouped};

const COMMON: &str = "over the n instances that every solver of a block finished";

/// The classic table of heuristic search. People see only the columns that say something.
pub(crate) fn means(cohort: &Cohort) -> Table {
    use Measure::*;
    let entries: Vec<Entry> = cohort.all_blocks().flat_map(|(_, block)| block).collect();
    let finished = |entry: &Entry| (entry.tally(Status::is_finished), entry.attempts().count());
    let heuristics = distinct(cohort.solvers.iter().map(|solver| solver.parts.heuristic));
    let has_heuristics = heuristics.iter().filter(|name| !name.is_empty()).count() > 1;
    let has_setup = entries.iter().any(|entry| entry.setup_seconds() >= 1e-3);
    let mut statistics = vec![
        (Statistic::mean(StartValue), has_heuristics, 2),
        (Statistic::mean(Expanded), true, 0),
        (Statistic::mean(Generated), true, 3),
        (Statistic::mean(Time), true, 0),
        (Statistic::mean(Memory), true, 1),
        (Statistic::Setup, has_setup, 4),
        (Statistic::mean(cohort.size_of_solutions()), cohort.has_suboptimal(), 0),
        (Statistic::Wrong, entries.iter().any(|entry| entry.wrong() > 0), 0),
    ];
    // A run that a limit stopped is in no mean of effort, but it may have a solution to show.
    let mut attempts = entries.iter().flat_map(|entry| entry.attempts());
    let has_best_so_far = attempts.any(|it| it.status.is_limit() && it.best_cost().is_some());
    statistics.extend(has_best_so_far.then_some((Statistic::Quality, true, 0)));
    let is_any_unfinished = entries.iter().map(finished).any(|(finished, given)| finished < given);
    let mut columns = vec![Column::number("", "Finished", Unit::Count).shown_if(is_any_unfinished)];
    columns.extend(
        statistics.iter().map(|&(it, is_shown, spare)| column(it).shown_if(is_shown).spare(spare)),
    );
    let mut caption = format!("Arithmetic means {COMMON}.");
    if has_heuristics {
        caption += " h is the heuristic's value at the start.";
    }
    if has_best_so_far {
        caption += " Quality is the best known cost over a run's own, or 0 without a solution, and \
                    its mean includes the runs that a limit stopped.";
    }
    if has_setup {
        caption +=
            " Set-up is the total for building or loading tables, and is no part of the time.";
    }
    fill(
        table(cohort, "by-solver", "Means by solver", &caption),
        cohort.all_blocks(),
        columns,
        |entry| {
            let (finished, given) = finished(&entry);
            let mut row = row![format!("{}/{}", grouped(finished as u128), grouped(given as u128))];
            row.extend(statistics.iter().map(|(statistic, ..)| statistic.of(entry).into()));
            row
        },
    )
}

pub(super) fn nodes(cohort: &Cohort) -> Table {
    const MEASURES: [Measure; 3] = [Measure::Expanded, Measure::BeforeLast, Measure::Generated];
    let caption = format!(
        "Arithmetic mean, geometric mean and median {COMMON}. The expansions before the last layer \
         or iteration are those that no tie-breaking can change, which only an optimal search has."
    );
    let columns = MEASURES.into_iter().flat_map(average_columns).collect();
    fill(table(cohort, "nodes", "Nodes", &caption), cohort.blocks(), columns, |entry| {
        MEASURES.into_iter().flat_map(|measure| averages(entry, measure)).collect()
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
    columns.extend([
        column(Statistic::Setup),
        column(Statistic::Rate),
        Column::text("kernel", "Kernel"),
    ]);
    columns.extend(average_columns(Measure::Memory));
    fill(table(cohort, "time", "Time and memory", &caption), cohort.blocks(), columns, |entry| {
        let attempts = entry.common.iter().filter_map(|&i| entry.solver.attempt(i));
        let kernels: BTreeSet<&str> = attempts.filter_map(|it| it.row.kernel.as_deref()).collect();
        let kernels = (!kernels.is_empty()).then(|| Vec::from_iter(kernels).join(", "));
        let mut row = averages(entry, Measure::Time).to_vec();
        row.extend(row![entry.spread(), entry.setup_seconds(), entry.rate(), kernels]);
        row.extend(averages(entry, Measure::Memory));
        row
    })
}

pub(super) fn quality(cohort: &Cohort) -> Table {
    let size = cohort.size_of_solutions();
    let (key, best) = (size.key(), if size == Measure::Length { "Shortest" } else { "Cheapest" });
    let caption = format!(
        "Solutions and mean effort {COMMON}. Each {key} is set against the distance, or where that \
         is unknown against the best solution found."
    );
    let ratio = |average: Average, title| {
        let column =
            Column::number(&format!("{key}_ratio_{}", average.name()), title, Unit::Decimals(3));
        column.best(Best::Least).under(format!("{} / best", size.heading()))
    };
    let columns = vec![
        Column::text("guarantee", "Bound"),
        column(Statistic::mean(size)),
        ratio(Average::Mean, "mean"),
        ratio(Average::Greatest, "worst"),
        Column::number("shortest_share", best, Unit::Share).best(Best::Most),
        column(Statistic::mean(Measure::Expanded)),
        column(Statistic::mean(Measure::Time)),
    ];
    fill(
        table(cohort, "quality", "Solution quality", &caption),
        cohort.blocks(),
        columns,
        |entry| {
            let bound = match entry.solver.record.guarantee {
                Guarantee::Optimal => "optimal".to_owned(),
                Guarantee::Within(factor) => format!("{factor}×"),
                _ => "none".to_owned(),
            };
            let ratios = entry.sample(Measure::CostRatio);
            let best = ratios.map(|ratios| ratios.values().partition_point(|&ratio| ratio <= 1.0));
            let mean = |measure| entry.average(Average::Mean, measure);
            row![
                bound,
                mean(size),
                mean(Measure::CostRatio),
                entry.average(Average::Greatest, Measure::CostRatio),
                best.map(|count| count as f64 / entry.common.len() as f64),
                mean(Measure::Expanded),
                mean(Measure::Time),
            ]
        },
    )
}

/// The solvers' own counters, if any keeps one.
pub(super) fn counters(cohort: &Cohort) -> Option<Table> {
    let counters = cohort.study.counters.iter().map(|name| Statistic::Counter(name, Average::Mean));
    let counters: Vec<Statistic> = counters.collect();
    let caption = format!("Arithmetic means of what the solvers count themselves, {COMMON}.");
    let columns = counters.iter().map(|&counter| column(counter)).collect();
    let counts = |entry: &Entry| counters.iter().any(|counter| counter.of(*entry).is_some());
    let blocks =
        cohort.blocks().map(|(label, block)| (label, block.into_iter().filter(counts).collect()));
    counters.first()?;
    Some(fill(table(cohort, "counters", "Counters", &caption), blocks, columns, |entry| {
        counters.iter().map(|counter| counter.of(entry).into()).collect()
    }))
}

fn column(statistic: Statistic) -> Column {
    Column::number(&statistic.key(), statistic.heading(), statistic.unit()).best(statistic.best())
}

fn average_columns(measure: Measure) -> [Column; 3] {
    Average::ALL.map(|average| {
        let statistic = Statistic::Of(measure, average);
        let column = Column::number(&statistic.key(), average.name(), statistic.unit());
        column.under(measure.heading()).best(Best::Least)
    })
}

fn averages(entry: Entry, measure: Measure) -> [Value; 3] {
    let sample = entry.sample(measure);
    Average::ALL.map(|average| sample.as_ref().map(|it| average.of(it, measure.unit())).into())
}

/// Gives each entry a row: its solver, n, and then its `cells` under `columns`.
fn fill<'a>(
    table: Table,
    blocks: impl Iterator<Item = (Label, Vec<Entry<'a>>)>,
    columns: Vec<Column>,
    cells: impl Fn(Entry) -> Vec<Value>,
) -> Table {
    let n = vec![Column::number("n", "n", Unit::Count).stub()];
    let row = |entry: Entry| {
        [solver_cells(entry.solver), row![entry.common.len()], cells(entry)].concat()
    };
    let (labels, blocks) =
        blocks.map(|(label, block)| (label, block.into_iter().map(row).collect())).unzip();
    Table { columns: [solver_columns(), n, columns].concat(), blocks, labels, ..table }
}
