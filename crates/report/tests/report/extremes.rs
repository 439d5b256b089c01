//! Runs with next to nothing in them, and with very much.

use npuz_record::{ReportSettings, Results, Row};

use crate::made_up::{Report, add, corpus, solved, stopped, verdict};

/// Writes the report, and sees that it has no number that is not one.
fn sensible(run: &Results) -> Report {
    let report = Report::of(run);
    let summary = npuz_report::summary(run, &verdict(run), &ReportSettings::default()).unwrap();
    let pages = report.all("").into_iter().map(|(name, text)| (name, text.replace("isNaN", "")));
    for (name, text) in pages.chain([("summary".to_owned(), summary)]) {
        let mut words = text.split(|c: char| !c.is_alphanumeric());
        assert_eq!(words.find(|word| ["NaN", "inf", "2147483647"].contains(word)), None, "{name}");
    }
    report
}

#[test]
fn no_rows_make_a_report_with_no_figures() {
    for run in [corpus([]), corpus([3])] {
        assert_eq!(sensible(&run).columns("summary.csv", "solver"), [""; 0]);
    }
}

#[test]
fn one_row_is_drawn() {
    let mut run = corpus([7]);
    add(&mut run, "a", [solved(100)]);
    assert_eq!(sensible(&run).columns("figures/expanded-4x4.csv", "distance median"), ["7 100"]);
}

#[test]
fn nothing_solved_is_said_in_words() {
    let mut run = corpus([7, 8]);
    add(&mut run, "a", [stopped(), stopped()]);
    add(&mut run, "b", [stopped(), Some(Row::default())]);
    let report = sensible(&run);
    assert!(report.read("report.md").contains("No solver finished any"));
    assert_eq!(
        report.columns("tables/coverage.csv", "solved node_limit error"),
        ["0 2 0", "0 1 1"]
    );
}

#[test]
fn zeros_have_a_place_on_a_logarithmic_axis() {
    let mut run = corpus([0; 6]);
    add(&mut run, "a", [0; 6].map(solved));
    add(&mut run, "b", [0; 6].map(solved));
    let report = sensible(&run);
    assert_eq!(report.columns("summary.csv", "expanded_geomean seconds_median"), ["0 0", "0 0"]);
    assert!(
        crate::made_up::texts(&report.read("figures/cactus-time-4x4.svg"))
            .contains(&"0".to_owned())
    );
}

#[test]
fn numbers_that_no_search_gives_overflow_nothing() {
    let mut run = corpus([1, u32::MAX]);
    let row = |seconds| Some(Row { seconds, generated: Some(u64::MAX), ..solved(1)? });
    add(&mut run, "a", [row(1e-300), row(1e300)]);
    add(&mut run, "b", [row(1e300), row(1e-300)]);
    assert_eq!(sensible(&run).columns("summary.csv", "n"), ["2", "2"]);
}

fn report_stays_small(instances: u32) {
    let mut run = corpus((0..instances).map(|instance| instance % 32));
    for (name, salt) in ["a", "b", "c", "d"].into_iter().zip(1_u64..) {
        let scattered = |i: u64| (i * i * salt * 7919 + i) % 1000 * (1 << (i % 32 / 2));
        add(&mut run, name, (0..instances.into()).map(|i| solved(scattered(i))));
    }
    let report = Report::set(
        &run,
        "table = [{ name = 't', rows = 'distance', columns = 'solver', values = 'seconds_median' }]
         figure = [{ name = 'f', x = 'expanded', y = 'quality_mean', series = 'solver' }]",
    );
    let mut files = report.files();
    let tidy = files.remove("tidy.csv").unwrap();
    assert_eq!(tidy.iter().filter(|&&byte| byte == b'\n').count(), run.rows.len() + 1);
    assert!(files.contains_key("tables/t.tex") && files.contains_key("figures/f.svg"));
    assert!(files["report.html"].len() < 2_000_000, "{}", files["report.html"].len());
    assert!(files.values().map(Vec::len).sum::<usize>() < 5_000_000);
    let weights = report.columns("figures/scatter-time-b-4x4.csv", "instances");
    assert_eq!(weights.iter().map(|weight| weight.parse::<u32>().unwrap()).sum::<u32>(), instances);
    let solved = report.columns("figures/cactus-time-4x4.csv", "solved");
    assert_eq!(solved.last(), Some(&instances.to_string()));
}

#[test]
fn thinned_figures_still_account_for_every_instance() {
    report_stays_small(10_000);
}

#[test]
#[ignore = "a million rows take some seconds"]
fn slow_a_million_rows_make_a_small_report() {
    report_stays_small(250_000);
}
