//! What the figures plot, and how they are laid out.

use std::collections::BTreeSet;

use npuz_record::{FigureSize, ReportSettings, Results};
use roxmltree::{Document, Node};

use crate::made_up::{Report, add, corpus, solved, stopped, texts};

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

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
    assert!(texts(&report.read("figures/expanded-4x4.svg")).contains(&"unsolved: 3".to_owned()));
}

#[test]
fn runs_on_an_instance_that_nobody_solved_are_counted_on_the_figure() {
    let mut run = corpus([1, 2]);
    run.instances[1].distance = None;
    add(&mut run, "a", [solved(5), stopped()]);
    let texts = texts(&Report::of(&run).read("figures/time-4x4.svg"));
    assert!(texts.contains(&"unsolved: 1 of unknown distance".to_owned()));
}

#[test]
fn a_mark_is_at_the_height_of_its_tick() {
    let mut run = corpus([1, 2, 3]);
    add(&mut run, "astar:manhattan", [10, 1000, 100_000].map(solved));
    let svg = Report::of(&run).read("figures/time-4x4.svg");
    let svg = Document::parse(&svg).unwrap();
    let marks = svg.descendants().filter(|node| node.has_tag_name("circle")).skip(1);
    let heights: Vec<f64> = marks.map(|mark| number(mark, "cy")).collect();
    assert_eq!(heights.len(), 3);
    for (height, label) in heights.into_iter().zip(["10 µs", "1 ms", "100 ms"]) {
        let label =
            svg.descendants().find(|n| n.is_element() && n.text().map(str::trim) == Some(label));
        // The label's baseline is a third of its size below its middle.
        assert!((number(label.unwrap(), "y") - 30.0 - height).abs() < 5.0);
    }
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
        ["unsolved: 2", "unsolved: 1"].iter().all(|label| texts.iter().any(|text| text == label))
    );
}

#[test]
fn a_solver_keeps_its_colour_when_others_are_hidden_or_renamed() {
    let run = race(&["p", "q", "r"]);
    let colours = |shown: &[&str]| {
        let mut settings = ReportSettings::default();
        settings.solvers = shown.iter().map(|&spec| spec.to_owned()).collect();
        settings.names.insert(shown[0].to_owned(), "First".to_owned());
        let svg = Report::with(&run, &settings).read("figures/time-4x4.svg");
        let svg = Document::parse(&svg).unwrap();
        let samples = svg.descendants().filter_map(|node| node.attribute("stroke"));
        samples
            .filter(|&stroke| stroke != "none")
            .take(shown.len())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let all = colours(&["p", "q", "r"]);
    assert_eq!(BTreeSet::from_iter(&all).len(), 3);
    assert_eq!(colours(&["r", "p"]), [all[2].clone(), all[0].clone()]);
}

#[test]
fn ten_long_names_fit_on_the_page_and_above_the_data() {
    let names: Vec<String> = (0..10)
        .map(|n| format!("ida-star:walking-distance:kernel=portable{n}:threads=16:reflect=off"))
        .collect();
    let run = race(&names.iter().map(String::as_str).collect::<Vec<_>>());
    for (size, width) in [(FigureSize::OneColumn, "237.6pt"), (FigureSize::TwoColumn, "504pt")] {
        let mut settings = ReportSettings::default();
        settings.size = size;
        let report = Report::with(&run, &settings);
        for (name, svg) in report.all(".svg") {
            let svg = Document::parse(&svg).unwrap();
            assert_eq!(svg.root_element().attribute("width"), Some(width));
            let page = svg.descendants().find(|node| node.has_tag_name("rect")).unwrap();
            for text in svg.descendants().filter(|node| node.has_tag_name("text")) {
                // No line of these names is narrower than 4 points a letter.
                let least = 40.0 * text.text().unwrap().trim().chars().count() as f64;
                let is_flush_left = text.attribute("text-anchor") == Some("start");
                let end = number(text, "x") + if is_flush_left { least } else { 0.0 };
                assert!(
                    end <= number(page, "width") && number(text, "y") < number(page, "height"),
                    "{name}"
                );
            }
        }
        let svg = report.read("figures/cactus-time-4x4.svg");
        assert!(names.iter().all(|name| texts(&svg).concat().contains(name)));
        let svg = Document::parse(&svg).unwrap();
        let legend = svg
            .descendants()
            .filter(|n| n.is_element() && n.text().is_some_and(|t| t.contains("reflect")));
        let legend_bottom = legend.map(|text| number(text, "y")).fold(0.0, f64::max);
        let lines = svg.descendants().filter_map(|node| node.attribute("points"));
        let data = lines
            .map(|line| line.split_whitespace().collect::<Vec<_>>())
            .filter(|line| line.len() > 4);
        let heights =
            data.flatten().map(|point| point.split_once(',').unwrap().1.parse::<f64>().unwrap());
        assert!(heights.reduce(f64::min).unwrap() > legend_bottom && legend_bottom > 0.0);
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
fn redrawing_removes_the_figures_that_no_longer_apply_and_nothing_else() {
    let run = race(&["p", "q"]);
    let report = Report::of(&run);
    let own = ["figures/mine.svg", "notes.md"];
    own.iter().for_each(|name| std::fs::write(report.0.path().join(name), "mine").unwrap());
    let list = report.read(".report-files") + "notes.md\nfigures/../notes.md\n";
    std::fs::write(report.0.path().join(".report-files"), list).unwrap();
    let mut settings = ReportSettings::default();
    settings.baseline = Some("q".to_owned());
    report.redraw(&run, &settings);
    let mut expected = Report::with(&run, &settings).files();
    expected.extend(own.map(|name| (name.to_owned(), b"mine".to_vec())));
    assert!(report.files() == expected);
    assert!(!expected.contains_key("figures/scatter-time-q-4x4.svg"));
}
