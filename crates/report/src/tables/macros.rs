//! The headline numbers as LaTeX macros, so that a paper's prose follows its data.

use std::collections::HashSet;

use npuz_agreement::Verdict;
use npuz_record::{ReportSettings, Status};

use crate::Error;
use crate::study::{Average, Cohort, Entry, Measure, Statistic, Study};
use crate::table::Value;
use crate::text::{latex, slugs, slugs_within};
use crate::unit::Unit;

const USUAL_PREFIX: &str = "npuz";

/// `\newcommand` refuses a prefix that LaTeX has already. `MARK` tells this report from others.
const LOOKUP: &str = r"% \PREFIX{SHAPE}{SOLVER}{NUMBER} prints one of the numbers below.
\ifcsname PREFIX/report\endcsname
  \ifcsname PREFIX/report/MARK\endcsname\else\PackageWarning{npuz}{The macros of a second report
    replace those of the first. Draw one of them with --macro-prefix}\fi
\else
  \DEFINE\PREFIX[3]{\ifcsname PREFIX/#1/#2/#3\endcsname\csname PREFIX/#1/#2/#3\endcsname
    \else\PackageError{npuz}{The report has no number #1/#2/#3}{See macros.tex.}\fi}%
\fi
\expandafter\def\csname PREFIX/report\endcsname{}\expandafter\def\csname PREFIX/report/MARK\endcsname{}%
";

pub(crate) fn check_prefix(settings: &ReportSettings) -> Result<(), Error> {
    match settings.macro_prefix.as_deref() {
        Some(prefix) if prefix.is_empty() || !prefix.bytes().all(|c| c.is_ascii_alphabetic()) => {
            Err(Error::Settings(format!(
                "{prefix:.40?} cannot begin the name of a LaTeX macro; use the letters a to z and A to Z"
            )))
        }
        _ => Ok(()),
    }
}

pub(crate) fn macros(study: &Study, verdict: &Verdict, cohorts: &[&Cohort]) -> String {
    let prefix = study.settings.macro_prefix.as_deref().unwrap_or(USUAL_PREFIX);
    let totals = [
        ("Instances", study.instances.len()),
        ("Solvers", study.solvers.len()),
        ("Runs", study.run.rows.len()),
        ("Agreed", verdict.agreed),
        ("Failures", verdict.failures.len()),
    ];
    let mut text = String::new();
    for (name, count) in totals {
        text += &format!("\\def\\{prefix}{name}{{{}}}%\n", Unit::Count.show(count as f64));
    }
    // A long spec is cut in the names of files. Its macros answer to that name and to the whole.
    let specs = || study.run.manifest.solvers.iter().map(|record| record.name.as_str());
    let (short, whole) = (slugs(specs()), slugs_within(usize::MAX, specs()));
    for cohort in cohorts {
        let mut seen = HashSet::new();
        let entries = cohort.all_blocks().flat_map(|(_, block)| block);
        for entry in entries.filter(|entry| seen.insert(entry.solver.spec())) {
            let whole = specs().zip(&whole).find(|(spec, _)| *spec == entry.solver.spec());
            let whole = whole.map(|(_, slug)| slug).filter(|slug| !short.contains(slug));
            for (key, value) in numbers(cohort, entry) {
                for slug in [&entry.solver.slug].into_iter().chain(whole) {
                    let name = format!("{prefix}/{}/{slug}/{key}", cohort.slug);
                    text += &format!("\\expandafter\\def\\csname {name}\\endcsname{{{value}}}%\n");
                }
            }
        }
    }
    let mark =
        text.bytes().fold(0_u32, |mark, byte| mark.wrapping_mul(31).wrapping_add(byte.into()));
    let define = if prefix == USUAL_PREFIX { "providecommand" } else { "newcommand" };
    LOOKUP
        .replace("DEFINE", define)
        .replace("MARK", &format!("{mark:08x}"))
        .replace("PREFIX", prefix)
        + &text
}

/// Each number's name, and its LaTeX.
fn numbers<'a>(cohort: &'a Cohort<'a>, entry: Entry<'a>) -> Vec<(String, String)> {
    let mut numbers = vec![("name".to_owned(), entry.solver.own_name.latex())];
    let mut add = |key: &str, number: Option<f64>, unit| {
        if let value @ Value::Number(_) = number.into() {
            numbers.push((key.to_owned(), latex(&value.show(unit)).replace(' ', "~")));
        }
    };
    add("finished", Some(entry.tally(Status::is_finished) as f64), Unit::Count);
    add("setup", Some(entry.setup_seconds()), Unit::Seconds);
    for (key, statistic) in [
        ("instances", Statistic::Instances),
        ("wrong", Statistic::Wrong),
        ("n", Statistic::N),
        ("speed", Statistic::Rate),
        ("length-mean", Statistic::mean(Measure::Length)),
        ("cost-mean", Statistic::mean(Measure::Cost)),
        ("cost-ratio-mean", Statistic::mean(Measure::CostRatio)),
        ("h-mean", Statistic::mean(Measure::StartValue)),
    ] {
        add(key, statistic.of(entry), statistic.unit());
    }
    for measure in Measure::EFFORTS {
        let sample = entry.sample(measure);
        for average in Average::ALL {
            let value = sample.as_ref().map(|sample| average.of(sample, measure.unit()));
            add(&format!("{}-{}", measure.slug(), average.name()), value, measure.unit());
        }
    }
    if let Some(pair) = cohort.against_baseline(entry.solver) {
        add("ratio-n", Some(pair.instances.len() as f64), Unit::Count);
        for measure in [Measure::Expanded, Measure::Generated, Measure::Time] {
            let ratio = pair.ratio(measure);
            let (low, high) = ratio.and_then(|ratio| ratio.interval).unzip();
            let estimate = ratio.map(|ratio| ratio.estimate);
            for (end, value) in [("", estimate), ("-low", low), ("-high", high)] {
                add(&format!("{}-ratio{end}", measure.slug()), value, Unit::Factor);
            }
        }
    }
    numbers
}
