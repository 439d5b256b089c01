//! What the figures plot, and how they are laid out.

use std::collections::BTreeSet;

use npuz_readback::Reading;
use npuz_record::{FigureSize, ReportSettings, Results, Row, Status};

use crate::made_up::{Report, add, corpus, solved, stopped, texts};

/// Solvers that need ever more nodes, the later ones stopped on the hard instances.
pub fn race(names: &[&str]) -> Results {
    let mut run = corpus((0..90).map(|instance| instance / 3));
    for (name, weakness) in names.iter().zip(0..) {
        let nodes = |i: u32| (1.1 + 0.02 * f64::from(weakness)).powi(i as i32) as u64 - 1;
        add(
            &mut run,
            name,
            (0..90).map(|i| if nodes(i) < 1_000_000 { solved(nodes(i)) } else { stopped() }),
        );
    }
    run
}

#[test]
fn a_median_is_drawn_only_where_stopped_runs_cannot_change_it() {
    let mut run = corpus([1, 1, 1, 2, 2, 2, 3, 3, 3]);
    let rows = [10, 20, 60, 30, 0, 50, 0, 70, 0].map(|n| if n > 0 { solved(n) } else { stopped() });
    add(&mut run, "a", rows);
    let report = Report::of(&run);
    let rows = report.columns("figures/expanded-4x4.csv", "distance n unsolved q1 median q3");
    assert_eq!(rows, ["1 3 0 15 20 40", "2 3 1 40 50 -", "3 3 2 - - -"]);
    assert!(
        texts(&report.read("figures/expanded-4x4.svg"))
            .contains(&"3 unsolved runs (node limit)".to_owned())
    );
}

#[test]
fn runs_on_an_instance_that_nobody_solved_are_counted_on_the_figure() {
    let mut run = corpus([1, 2]);
    run.instances[1].distance = None;
    add(&mut run, "a", [solved(5), stopped()]);
    let texts = texts(&Report::of(&run).read("figures/time-4x4.svg"));
    assert!(texts.contains(&"Not shown: 1 instance of unknown distance".to_owned()));
}

#[test]
fn a_cactus_counts_the_instances_within_each_budget() {
    let mut run = corpus([5; 5]);
    add(&mut run, "a", [solved(30), stopped(), solved(10), solved(30), solved(0)]);
    let rows = Report::of(&run).columns("figures/cactus-expanded-4x4.csv", "expanded solved");
    assert_eq!(rows, ["0 1", "10 2", "30 4"]);
}

#[test]
fn a_scatter_keeps_the_runs_that_either_solver_left_unsolved() {
    let mut run = corpus([5; 4]);
    add(&mut run, "a", [solved(10), solved(20), stopped(), solved(40)]);
    add(&mut run, "b", [solved(1), stopped(), solved(3), stopped()]);
    let report = Report::of(&run);
    let rows =
        report.columns("figures/scatter-expanded-b-4x4.csv", "expanded:a expanded:b status:b");
    assert_eq!(rows, ["10 1 solved", "20 - node-limit", "- 3 solved", "40 - node-limit"]);
    let texts = texts(&report.read("figures/scatter-expanded-b-4x4.svg"));
    assert!(
        ["× b: 2 unsolved runs (node limit)", "× a: 1 unsolved run (node limit)"]
            .iter()
            .all(|label| texts.iter().any(|text| text == label))
    );
}

#[test]
fn ten_long_names_fit_on_the_page() {
    let names: Vec<String> = (0..10)
        .map(|n| {
            format!(
                "ida-star:walking-distance-{n}:kernel=portable{n}:threads=many{n}:reflect=off{n}"
            )
        })
        .collect();
    let run = race(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for (size, width) in [(FigureSize::OneColumn, "237.6pt"), (FigureSize::TwoColumn, "504pt")] {
        let mut settings = ReportSettings::default();
        settings.size = size;
        let report = Report::with(&run, &settings);
        assert!(
            report.all(".svg").iter().all(|(_, svg)| svg.contains(&format!(" width=\"{width}\"")))
        );
        npuz_readback::check_report(report.0.path());
    }
}

#[test]
fn the_same_rows_in_any_order_give_the_same_bytes() {
    let mut run = race(&["p", "q", "r"]);
    let first = Report::of(&run).files();
    run.rows.reverse();
    assert!(first == Report::of(&run).files());
    for figure in first.keys().filter_map(|name| name.strip_suffix(".svg")) {
        assert!(first.contains_key(&format!("{figure}.csv")));
    }
}

#[test]
fn a_curve_is_not_hidden_by_one_that_nearly_coincides_with_it() {
    let mut run = corpus([1, 2, 3, 4]);
    add(&mut run, "a", [10, 1000, 20_000, 500_000].map(solved));
    add(&mut run, "b", [10, 1001, 20_020, 499_000].map(solved));
    let report = Report::of(&run);
    let [svg, csv] = ["svg", "csv"].map(|it| report.read(&format!("figures/expanded-4x4.{it}")));
    let mut places = npuz_readback::check(&svg, &csv).unwrap().markers();
    // They are drawn series by series, so a has the first and the third distance.
    let drawn = places.clone();
    places.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(drawn, [0, 2, 1, 3].map(|distance| places[distance]));
}

#[test]
fn curves_that_run_close_together_leave_no_distance_without_a_marker() {
    let mut run = corpus([1, 2, 3, 4, 5]);
    // The first is close to both others, which are not close to each other.
    for (solver, percent) in [("a", 100), ("b", 110), ("c", 90)] {
        add(&mut run, solver, [1, 10, 100, 1000, 100_000].map(|it| solved(it * percent)));
    }
    let reading = Reading::of(&Report::of(&run).read("figures/expanded-4x4.svg")).unwrap();
    let columns: BTreeSet<_> =
        reading.markers().iter().map(|it| (it.0 / 5.0).round() as i32).collect();
    assert_eq!(columns.len(), 5, "{columns:?}");
}

#[test]
fn an_exact_heuristic_lies_on_the_diagonal_where_distances_are_merged() {
    let distances = [1, 20, 21, 22, 30, 31, 32, 33, 50];
    let mut run = corpus(distances);
    add(&mut run, "a:h", distances.map(|it| Some(Row { h_start: Some(it.into()), ..solved(9)? })));
    let report = Report::of(&run);
    let points = report.columns("figures/heuristic-4x4.csv", "distance median");
    assert_eq!(points, ["20 20", "30 30", "33 33"]);
    let heading = &texts(&report.read("figures/heuristic-4x4.svg"))[0];
    assert!(heading.ends_with("3 per point"), "{heading}");
}

#[test]
fn a_solver_that_counts_nothing_is_in_no_figure_of_counts_though_some_of_its_runs_fail() {
    let mut run = corpus([1, 2, 3]);
    add(&mut run, "a", [5, 10, 20].map(solved));
    add(&mut run, "c", [6, 12, 24].map(solved));
    let silent = |status| Some(Row { status, seconds: 0.1, ..Row::default() });
    add(&mut run, "b", [Status::Solved, Status::Solved, Status::Error].map(silent));
    let report = Report::of(&run);
    let solvers = |figure| report.columns(&format!("figures/{figure}-4x4.csv"), "solver").concat();
    assert_eq!([solvers("expanded"), solvers("by-solver-expanded")], ["aaaccc", "ac"]);
    assert_eq!([solvers("time"), solvers("by-solver-time")], ["aaacccbbb", "acb"]);
    assert!(!report.read("figures/by-solver-expanded-4x4.svg").contains("unsolved"));
}

#[test]
fn a_box_is_over_all_its_instances_or_is_not_drawn() {
    let mut run = corpus([1, 2, 3]);
    add(&mut run, "a", [5, 10, 20].map(solved));
    add(&mut run, "b", [solved(5), solved(10), solved(20).map(|it| Row { expanded: None, ..it })]);
    add(&mut run, "c", [6, 12, 24].map(solved));
    let boxes = Report::of(&run).columns("figures/by-solver-expanded-4x4.csv", "solver n median");
    assert_eq!(boxes, ["a 3 10", "c 3 12"]);
}

#[test]
fn values_near_a_power_of_ten_do_not_get_a_decade_on_either_side() {
    let mut run = corpus([1, 2]);
    add(&mut run, "a", [950, 1100].map(solved));
    let reading = Reading::of(&Report::of(&run).read("figures/expanded-4x4.svg")).unwrap();
    let labels = reading.y_axes()[0].1.join(" ").replace(',', "");
    let is_near = |label: &str| (500..=2000).contains(&label.parse().unwrap());
    assert!(labels.split(' ').all(is_near), "{labels}");
}
