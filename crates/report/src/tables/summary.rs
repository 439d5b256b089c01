//! `summary.csv`: every aggregate in one file.

use npuz_record::Status;

use super::coverage::status_key;
use super::{Average, everyone};
use crate::study::{Cohort, Measure};
use crate::table::{csv, row};

/// A row for each solver of each comparison, and one for each solver that is in none.
pub(crate) fn summary_csv(cohorts: &[Cohort]) -> String {
    let keys = |keys: &[&str]| keys.iter().map(|&key| key.to_owned()).collect::<Vec<_>>();
    let mut header = keys(&["shape", "boards", "solver", "name", "instances"]);
    header.extend(Status::ALL.map(status_key));
    header.extend(keys(&["comparison", "n", "length_mean", "h_start_mean"]));
    header.extend(Measure::COSTS.iter().flat_map(|&m| Average::ALL.map(|average| average.key(m))));
    header.extend(keys(&[Measure::Spread.key(), Measure::Rate.key(), "setup_seconds"]));

    let mut rows = Vec::new();
    for cohort in cohorts {
        let boards = if cohort.is_solvable { "solvable" } else { "unsolvable" };
        for (block, number) in everyone(cohort).zip(1_usize..) {
            for entry in block {
                let (solver, n) = (entry.solver, entry.instances.len());
                let mean = |measure| entry.average(Average::Mean, measure);
                let mut row = row![cohort.space.shape.clone(), boards, solver.spec(), solver.name];
                row.push(cohort.tally(solver, |_| true).into());
                row.extend(Status::ALL.map(|s| cohort.tally(solver, |other| other == s).into()));
                row.extend(row![(n > 0).then_some(number), n]);
                row.extend(row![mean(Measure::Length), mean(Measure::StartValue)]);
                row.extend(Measure::COSTS.into_iter().flat_map(|measure| entry.averages(measure)));
                row.extend(row![entry.spread(), entry.rate(), cohort.setup_seconds(solver)]);
                rows.push(row);
            }
        }
    }
    csv(&header.iter().map(String::as_str).collect::<Vec<_>>(), rows)
}
