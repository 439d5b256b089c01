//! `summary.csv`: every aggregate in one file.

use npuz_record::Status;

use crate::study::{Attempt, Average, Cohort, Measure, Statistic, Study, describe_limits};
use crate::table::{Value, csv, row};

/// A row for each solver of each comparison, and one for each solver that is in none. The columns
/// of the first release come first.
pub(crate) fn summary_csv(study: &Study, cohorts: &[Cohort]) -> String {
    use Measure::{Cost, CostRatio, CpuTime, Length, StartValue};
    use Statistic::*;
    let statuses = Status::ALL.into_iter().filter(|&status| status != Status::GaveUp);
    let counts: Vec<Statistic> = [Instances].into_iter().chain(statuses.map(Ended)).collect();
    let mut numbers = vec![N, Statistic::mean(Length), Statistic::mean(StartValue)];
    numbers.extend(
        Measure::EFFORTS.into_iter().flat_map(|it| Average::ALL.map(|average| Of(it, average))),
    );
    numbers.extend([Spread, Rate, Setup, Wrong, Ended(Status::GaveUp)]);
    numbers.extend([Cost, CostRatio].map(Statistic::mean));
    numbers.extend([Of(CostRatio, Average::Greatest), Quality]);
    numbers.extend(Average::ALL.map(|average| Of(CpuTime, average)));
    numbers.extend(study.counters.iter().map(|name| Counter(name, Average::Mean)));

    let keys = |statistics: &[Statistic]| statistics.iter().map(|it| it.key()).collect::<Vec<_>>();
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect::<Vec<_>>();
    let header = [
        names(&["shape", "boards", "solver", "name"]),
        keys(&counts),
        names(&["comparison"]),
        keys(&numbers),
        names(&["domain", "group", "limits"]),
    ];
    let mut rows = Vec::new();
    for cohort in cohorts {
        let boards = if cohort.is_solvable { "solvable" } else { "unsolvable" };
        for ((_, block), number) in cohort.all_blocks().zip(1_usize..) {
            rows.extend(block.into_iter().map(|entry| {
                let values = |statistics: &[Statistic]| {
                    statistics.iter().map(|it| Value::from(it.of(entry))).collect()
                };
                let limits = describe_limits(entry.attempts().map(Attempt::limits));
                let fields: [Vec<Value>; 5] = [
                    row![&*cohort.space.shape, boards, entry.solver.spec(), &entry.solver.own_name],
                    values(&counts),
                    row![(!entry.common.is_empty()).then_some(number)],
                    values(&numbers),
                    row![cohort.space.domain(), cohort.group, limits],
                ];
                fields.concat()
            }));
        }
    }
    csv(&header.iter().flatten().map(String::as_str).collect::<Vec<_>>(), rows)
}
