//! How every solver's runs ended.

use npuz_record::Status;

use super::{solver_cells, solver_columns};
use crate::study::{Cohort, Entry, Statistic, Study};
use crate::table::{Column, Table, Value, row};
use crate::unit::Unit;

pub(crate) fn coverage(study: &Study, cohorts: &[Cohort]) -> Table {
    // The first release had no `gave_up` and no `wrong`, and its columns keep their places.
    let released = Status::ALL.into_iter().filter(|&status| status != Status::GaveUp);
    let mut endings: Vec<Statistic> = released.map(Statistic::Ended).collect();
    endings.extend([Statistic::Ended(Status::GaveUp), Statistic::Wrong]);
    let block = |cohorts: &[Cohort]| {
        let given: Vec<usize> =
            cohorts.iter().flat_map(|cohort| &cohort.instances).copied().collect();
        let entries =
            study.solvers.iter().map(|solver| Entry { solver, given: &given, common: &[] });
        let Cohort { space, group, .. } = &cohorts[0];
        let rows = entries.filter(|entry| entry.attempts().next().is_some()).map(|entry| {
            let mut row = row![format!("{space} {}", group.unwrap_or_default()).trim_end()];
            row.extend(solver_cells(entry.solver));
            row.extend([Statistic::Instances].iter().chain(&endings).map(|it| it.of(entry).into()));
            row
        });
        rows.collect()
    };
    let blocks = cohorts.chunk_by(|a, b| (&a.space, a.group) == (&b.space, b.group));
    let blocks: Vec<Vec<Vec<Value>>> = blocks.map(block).collect();
    let mut columns = vec![Column::text("shape", "Shape").stub()];
    columns.extend(solver_columns());
    columns.push(Column::number("instances", "Given", Unit::Count));
    for ending in endings {
        let occurs = blocks.iter().flatten().any(|row| row[columns.len()] != Value::Number(0.0));
        columns.push(column(ending).shown_if(occurs || ending == Statistic::Ended(Status::Solved)));
    }
    Table {
        name: "coverage".to_owned(),
        title: "Coverage".to_owned(),
        caption: "The instances that each solver was given, by how its run ended. An answer that \
                  the check refuted counts as wrong, and as nothing else."
            .to_owned(),
        columns,
        blocks,
        ..Table::default()
    }
}

fn column(ending: Statistic) -> Column {
    match ending {
        Statistic::Ended(status) if status.is_limit() => {
            Column::number(&ending.key(), status.name().trim_end_matches("-limit"), Unit::Count)
                .under("Limit")
        }
        _ => Column::number(&ending.key(), ending.heading(), Unit::Count).best(ending.best()),
    }
}
