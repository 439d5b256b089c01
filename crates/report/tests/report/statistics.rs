//! Spreads, tests, scales and the macros of cells. The expected figures are SciPy's.

use npuz_core::domain::Distance;
use npuz_readback::Reading;
use npuz_record::{Results, Row, Status};

use crate::made_up::{Report, add, corpus, solved, stopped};

const BASE: [u64; 8] = [10, 25, 40, 70, 110, 300, 520, 900];

fn rivals() -> Results {
    let mut run = corpus([4, 4, 4, 4, 9, 9, 9, 9]);
    add(&mut run, "base", BASE.map(solved));
    add(&mut run, "fast", [9, 12, 44, 20, 50, 110, 100, 120].map(solved));
    add(&mut run, "tied", [10, 50, 20, 140, 330, 100, 1040, 900].map(solved));
    add(&mut run, "weak", [solved(1)].into_iter().chain(vec![stopped(); 7]));
    run
}

#[track_caller]
fn assert_near(row: &str, expected: &[f64]) {
    let numbers: Vec<f64> = row.split(' ').map(|field| field.parse().unwrap()).collect();
    let is_near = |(number, expected): (&f64, &f64)| (number - expected).abs() <= 1e-5 * expected;
    assert!(numbers.len() == expected.len() && numbers.iter().zip(expected).all(is_near), "{row}");
}

#[test]
fn each_cell_is_tested_against_its_baseline() {
    let report = Report::set(
        &rivals(),
        "table = [{ name = 't', values = 'expanded_mean', baseline = 'base' }]",
    );
    let file = "tables/t-tests.csv";
    assert_eq!(
        report.columns(file, "solver value n"),
        ["fast expanded_mean 8", "tied expanded_mean 8", "weak expanded_mean 0"]
    );
    let rows = report.columns(file, "ratio ratio_low ratio_high p p_holm");
    assert_near(&rows[0], &[0.393957, 0.216438, 0.717076, 0.015625, 0.03125]);
    assert_near(&rows[1], &[1.18921, 0.627392, 2.25412, 0.78125, 0.78125]);
    assert_eq!(rows[2], "- - - - -");
}

#[test]
fn the_usual_tests_are_corrected_for_the_ratios_that_are_shown_and_no_more() {
    let mut run = corpus([4; 8]);
    add(&mut run, "astar", (1..=8).map(|it| solved(100 * it)));
    add(&mut run, "b", (1..=8).map(|it| solved(100 * it - 8 * (it + 1) * it)));
    // Eight ratios below 1 have p = 2/256. There are five measures, since neither solver counts states.
    let tests = Report::of(&run).columns("tables/ratios-4x4-tests.csv", "p p_holm");
    assert_eq!(tests.len(), 5);
    tests.iter().for_each(|test| assert_near(test, &[2.0 / 256.0, 5.0 * 2.0 / 256.0]));
}

#[test]
fn an_interval_of_quality_ends_at_1() {
    let mut run = corpus([4; 8]);
    add(&mut run, "a", vec![solved(1); 7].into_iter().chain([stopped()]));
    let report =
        Report::set(&run, "table = [{ name = 't', values = 'quality_mean', spread = 'ci' }]");
    let ends = report.columns("tables/t.csv", "quality_mean_low quality_mean_high");
    assert_near(&ends[0], &[0.579422, 1.0]);
}

#[test]
fn a_caption_speaks_of_unsolved_runs_only_where_there_are_some() {
    let speaks = |run: &Results| Report::of(run).read("figures/time-4x4.tex").contains("unsolved");
    let mut run = corpus([4, 9]);
    add(&mut run, "a", [solved(1), solved(9)]);
    assert!(!speaks(&run));
    add(&mut run, "b", [solved(1), stopped()]);
    assert!(speaks(&run));

    // An answer by parity is no search, but neither is it unsolved.
    let mut run = corpus([4]);
    run.instances[0].distance = Some(Distance::Unsolvable);
    for (solver, expanded) in [("a", 9), ("b", 12), ("parity", 0)] {
        add(
            &mut run,
            solver,
            [solved(expanded).map(|it| Row { status: Status::Unsolvable, ..it })],
        );
    }
    assert!(
        !Report::of(&run).read("figures/by-solver-time-4x4-unsolvable.tex").contains("unsolved")
    );
}

#[test]
fn a_spread_is_of_the_average_that_it_stands_with() {
    for (value, spread, expected) in [
        ("expanded_mean", "ci", [20.0321, 96.2179]),
        ("expanded_geomean", "ci", [16.9559, 93.3343]),
        ("expanded_median", "ci", [9.0, 120.0]),
        ("expanded_median", "quartiles", [18.0, 102.5]),
        ("expanded_mean", "sd", [12.5605, 103.69]),
        ("expanded_geomean", "sd", [14.3443, 110.328]),
    ] {
        let report = Report::set(
            &rivals(),
            &format!("table = [{{ name = 't', values = '{value}', spread = '{spread}' }}]"),
        );
        assert_near(
            &report.columns("tables/t.csv", &format!("{value}_low {value}_high"))[1],
            &expected,
        );
    }
    let shown = |spread| {
        Report::set(
            &rivals(),
            &format!("table = [{{ name = 't', values = 'expanded_mean', spread = '{spread}' }}]"),
        )
        .shown("t")
    };
    assert_eq!(
        [&shown("sd")[2], &shown("quartiles")[2]],
        ["fast **58 ± 46**", r"fast **58 \[18, 103\]**"]
    );
}

#[test]
fn the_interval_of_a_ratio_is_paired() {
    // Twice the baseline on every instance is exactly 2, however widely the instances differ.
    let mut run = corpus([5; 8]);
    add(&mut run, "base", BASE.map(solved));
    add(&mut run, "double", BASE.map(|nodes| solved(2 * nodes)));
    for value in ["expanded_mean", "expanded_geomean"] {
        let report = Report::set(
            &run,
            &format!(
                "table = [{{ name = 't', values = '{value}', baseline = 'base', spread = 'ci' }}]"
            ),
        );
        let keys = format!("{value}_ratio {value}_ratio_low {value}_ratio_high");
        assert_eq!(report.columns("tables/t.csv", &keys), ["1 - -", "2 2 2"]);
    }
}

#[test]
fn any_cell_of_the_users_table_is_a_macro() {
    let tables = "table = [
        { name = 't', rows = 'solver', columns = 'distance', values = 'seconds_mean' },
        { name = 'u', values = ['solved', 'expanded_mean'], baseline = 'base' }]";
    let macros = Report::set(&rivals(), tables).read("tables/macros.tex");
    for (name, text) in [
        ("t/fast/9", r"95.0~\ensuremath{\mu}s"),
        ("t/fast/9-n", "4"),
        ("t/weak/9", "{(}0/4)"),
        ("u/weak/solved", "1"),
        ("u/fast/expanded-mean", "0.235"),
        ("u/fast/expanded-mean-p-holm", "0.031"),
    ] {
        assert!(
            macros.contains(&format!("npuz/cell/{name}\\endcsname{{{text}}}")),
            "{name} in {macros}"
        );
    }
}

#[test]
fn the_user_sets_scales_and_ranges() {
    let figure = |keys: &str| {
        Report::set(
            &rivals(),
            &format!("figure = [{{ name = 'f', x = 'distance', y = 'expanded_mean', {keys} }}]"),
        )
    };
    let read = |report: &Report| Reading::of(&report.read("figures/f.svg")).unwrap();
    assert!(read(&figure("series = 'solver'")).y_axes()[0].0);
    assert!(!read(&figure("y-scale = 'linear'")).y_axes()[0].0);
    assert_eq!(
        read(&figure("y-range = [1, 1e3]")).y_axes(),
        [(true, vec!["1", "10", "100", "1,000"])]
    );

    // What is outside a range is left out and counted, and is not drawn on the border.
    let narrow = figure("y-range = [0, 100]");
    let reading = read(&narrow);
    assert_eq!((reading.y_axes()[0].1.last(), reading.markers().len()), (Some(&"100"), 4));
    assert!(narrow.read("report.md").contains("leave out 2 points"));
}

#[test]
fn the_panels_of_one_number_have_one_kind_of_scale() {
    let mut run = corpus([4, 9]);
    add(&mut run, "base", [100, 100].map(solved));
    add(&mut run, "other", [110, 90_000].map(solved));
    let report = Report::set(
        &run,
        "figure = [{ name = 'f', x = 'solver', y = 'expanded_mean', panels = 'distance', baseline = 'base' }]",
    );
    let reading = Reading::of(&report.read("figures/f.svg")).unwrap();
    assert_eq!(Vec::from_iter(reading.y_axes().iter().map(|axis| axis.0)), [true, true]);
}

#[test]
fn subscripts_and_superscripts_are_drawn_as_such() {
    let report = Report::set(&rivals(), r"names = { base = 'A\(^*_\varepsilon\)', fast = 'h_1' }");
    let reading = Reading::of(&report.read("figures/time-4x4.svg")).unwrap();
    assert_eq!([&reading.legend[0].name, &reading.legend[1].name], ["A^*_ε", "h_1"]);
    assert!(report.read("report.html").contains("A<sup>*</sup><sub>ε</sub>"));
}
