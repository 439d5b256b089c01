//! The headline numbers as LaTeX macros, so that a paper's prose follows its data.

use npuz_agreement::Verdict;
use npuz_record::Status;

use super::{Average, Entry, everyone};
use crate::study::{Cohort, Measure, Study};
use crate::table::Value;
use crate::text::latex;
use crate::unit::Unit;

const LOOKUP: &str = r"% \npuz{SHAPE}{SOLVER}{NUMBER} prints one of the numbers below.
\providecommand\npuz[3]{\ifcsname npuz/#1/#2/#3\endcsname\csname npuz/#1/#2/#3\endcsname
  \else\PackageError{npuz}{The report has no number #1/#2/#3}{See macros.tex.}\fi}%
";

pub(crate) fn macros(study: &Study, verdict: &Verdict, cohorts: &[&Cohort]) -> String {
    let mut text = LOOKUP.to_owned();
    let totals = [
        ("Instances", study.run.instances.len()),
        ("Solvers", study.solvers.len()),
        ("Runs", study.run.rows.len()),
        ("Agreed", verdict.agreed),
        ("Failures", verdict.failures.len()),
    ];
    for (name, count) in totals {
        text += &format!("\\def\\npuz{name}{{{}}}%\n", Unit::Count.show(count as f64));
    }
    for cohort in cohorts {
        let entries: Vec<Entry> = everyone(cohort).flatten().collect();
        for solver in &cohort.solvers {
            let first = entries.iter().find(|entry| entry.solver.spec() == solver.spec());
            for (key, value, unit) in first.into_iter().flat_map(|&entry| numbers(cohort, entry)) {
                if value != Value::Missing {
                    let name = format!("npuz/{}/{}/{key}", cohort.slug(), solver.slug);
                    let value = latex(&value.show(unit));
                    let value = if key == "name" { value } else { value.replace(' ', "~") };
                    text += &format!("\\expandafter\\def\\csname {name}\\endcsname{{{value}}}%\n");
                }
            }
        }
    }
    text
}

fn numbers<'a>(cohort: &Cohort<'a>, entry: Entry<'a>) -> Vec<(String, Value, Unit)> {
    let solver = entry.solver;
    let mut numbers = Vec::new();
    let mut add = |key: &str, value: Value, unit| numbers.push((key.to_owned(), value, unit));
    add("name", solver.name.into(), Unit::Count);
    add("instances", cohort.tally(solver, |_| true).into(), Unit::Count);
    add("finished", cohort.tally(solver, Status::is_finished).into(), Unit::Count);
    add("n", entry.instances.len().into(), Unit::Count);
    add("setup", cohort.setup_seconds(solver).into(), Unit::Seconds);
    add("speed", entry.rate().into(), Unit::Rate);
    add("length-mean", entry.average(Average::Mean, Measure::Length).into(), Unit::Decimals(2));
    add("h-mean", entry.average(Average::Mean, Measure::StartValue).into(), Unit::Decimals(2));
    for measure in Measure::COSTS {
        for (average, value) in Average::ALL.into_iter().zip(entry.averages(measure)) {
            add(&format!("{}-{}", measure.slug(), average.name()), value, measure.unit());
        }
    }
    if let Some(pair) = cohort.against_baseline(solver) {
        add("ratio-n", pair.instances.len().into(), Unit::Count);
        for measure in [Measure::Expanded, Measure::Generated, Measure::Time] {
            let ratio = pair.ratio(measure);
            let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
            let estimate = ratio.map(|ratio| ratio.estimate);
            for (end, value) in [("", estimate), ("-low", low), ("-high", high)] {
                add(&format!("{}-ratio{end}", measure.slug()), value.into(), Unit::Factor);
            }
        }
    }
    numbers
}
