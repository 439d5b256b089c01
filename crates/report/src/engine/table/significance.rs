//! Whether the cells of a table differ from their baselines by more than chance.

use super::{Grid, Source};
use crate::stats::{Ratio, holm, signed_rank_test};
use crate::study::Statistic;
use crate::table::{Column, Table, Value, row};
use crate::unit::Unit;

/// One number of one cell against the same of its baseline, instance by instance.
pub(super) struct Test<'a> {
    pub cell: usize,
    pub value: Statistic<'a>,
    /// These are missing if the two have no instance in common.
    pub ratio: Option<Ratio>,
    pub p: Option<f64>,
    /// `p`, corrected for the number of tests in the table.
    pub p_holm: Option<f64>,
}

/// A test for each average of each cell but the baselines. A column that only the CSV has gets none,
/// since it may repeat another, and each further test weakens the rest.
pub(super) fn tests<'a>(grid: &Grid<'a>) -> Vec<Test<'a>> {
    let (contests, request, mut tests) = (grid.contests, grid.contests.request, Vec::new());
    let shown = request.items.iter().filter_map(|(column, source)| match source {
        Source::Number(value) if column.is_shown() => Some(value),
        _ => None,
    });
    let mut values = Vec::from_iter(request.values.iter().chain(shown).copied());
    values.retain(|&it| request.is_relative(it) && it.average().is_some());
    for cell in grid.cells().filter(|&cell| contests.baseline[cell].is_some_and(|it| it != cell)) {
        for &value in &values {
            let (ratio, p) =
                contests.pair(cell, value).map_or((None, None), |(own, baseline, unit)| {
                    let pairs =
                        || own.values().iter().copied().zip(baseline.values().iter().copied());
                    (
                        Ratio::of(pairs(), unit.least()),
                        Some(signed_rank_test(pairs(), unit.least())),
                    )
                });
            if p.is_some() || request.is_chosen {
                tests.push(Test { cell, value, ratio, p, p_holm: None });
            }
        }
    }
    let corrected = holm(&Vec::from_iter(tests.iter().filter_map(|test| test.p)));
    tests
        .iter_mut()
        .filter(|test| test.p.is_some())
        .zip(corrected)
        .for_each(|(it, p)| it.p_holm = Some(p));
    tests
}

/// The `tests` as a table of their own.
pub(super) fn table(grid: &Grid, tests: &[Test]) -> Table {
    let Grid { pivot, contests, .. } = grid;
    let keys = &[grid.block_keys, grid.row_keys, grid.column_keys].concat();
    let mut columns = Vec::new();
    for key in keys.iter().map(|&key| &pivot.keys[key]) {
        columns.extend([Column::text(key.name, ""), Column::text("", &key.heading).stub()]);
    }
    columns.extend([
        Column::text("value", ""),
        Column::text("", "Of").stub(),
        Column::number("n", "n", Unit::Count),
        Column::ratio("ratio", "Ratio [95%]"),
        Column::number("p", "p", Unit::Chance),
        Column::number("p_holm", "p, corrected", Unit::Chance),
    ]);
    let row = |&Test { cell, value, ratio, p, p_holm }: &Test| {
        let cell = &contests.cells[cell];
        let levels = pivot.values(keys, cell).flat_map(|it| row![&*it.text, &it.label]);
        let n = if p.is_some() { cell.common.len() } else { 0 };
        levels
            .chain(row![value.key(), value.heading(), n, ratio, p, p_holm])
            .collect::<Vec<Value>>()
    };
    let caption = "The geometric mean of a cell's values over those of its baseline, instance by \
                   instance, with its 95% interval. p is that of the two-sided Wilcoxon signed-rank \
                   test on the logarithms of those ratios. It is corrected by Holm's method for the \
                   number of tests in this table.";
    Table {
        name: format!("{}-tests", pivot.request.name),
        title: format!("{}: tests against the baseline", pivot.request.title),
        caption: caption.to_owned(),
        columns,
        blocks: vec![tests.iter().map(row).collect()],
        ..Table::default()
    }
}
