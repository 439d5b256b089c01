//! `npuz report` and `npuz compare`, on real runs.

use std::fs;

use crate::program::Sandbox;

/// A sandbox with twelve 8-puzzles in `boards.csv`, and their run by `solvers` in `run`.
fn after_run(solvers: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let corpus = sandbox.npuz("corpus --shape 3x3 --kind uniform --count 12 --seed 3").exits(0);
    sandbox.write("boards.csv", corpus.stdout);
    sandbox.npuz(&format!("run --corpus boards.csv {solvers} --out run")).exits(0);
    sandbox
}

/// Recomputes `summary.csv` from `results.csv` with Python's own statistics.
const RECOMPUTE: &str = r#"
import collections, csv, math, statistics
runs = collections.defaultdict(lambda: collections.defaultdict(list))
for row in csv.DictReader(open("run/results.csv")):
    if row["status"] == "solved":
        runs[row["solver"]][row["instance"]].append(row)
summary = [row for row in csv.DictReader(open("run/summary.csv")) if row["comparison"] == "1"]
common = set.intersection(*(set(runs[row["solver"]]) for row in summary))
assert len(summary) == 3 and 0 < len(common) < 12, (summary, common)
averages = dict(mean=statistics.fmean, geomean=statistics.geometric_mean, median=statistics.median)
for row in summary:
    assert int(row["n"]) == len(common)
    for field in "expanded", "expanded_before_last", "generated", "seconds":
        repeats = (runs[row["solver"]][instance] for instance in common)
        values = [statistics.median(float(run[field]) for run in each) for each in repeats]
        for name, average in averages.items():
            expected = average([value or 1 for value in values] if name == "geomean" else values)
            assert math.isclose(float(row[f"{field}_{name}"]), expected, rel_tol=1e-8), (row, field)
"#;

#[test]
fn the_summary_is_what_python_computes_from_the_results() {
    let sandbox = after_run("-s bfs -s astar -s ida-star --repeats 3 --node-limit 60000");
    let mut python = std::process::Command::new("python3");
    let output = python.args(["-c", RECOMPUTE]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_deleted_report_comes_back_byte_for_byte() {
    let sandbox = after_run("-s astar -s ida-star");
    let files = [
        "report.html",
        "report.md",
        "summary.csv",
        "figures/time-3x3.svg",
        "tables/ratios-3x3.tex",
    ];
    let read = || files.map(|name| sandbox.read(&format!("run/{name}")));
    let before = read();
    files.iter().for_each(|name| fs::remove_file(sandbox.path("run").join(name)).unwrap());
    sandbox.npuz("report run").exits(0).says("report.html");
    assert!(read() == before);
}

#[test]
fn flags_take_short_specs_and_override_the_runs_own_settings() {
    let sandbox =
        after_run("-s astar -s ida-star -s bidir-bfs --name astar Old --baseline bidir-bfs");
    let before = sandbox.read("run/report.html");
    let flags = "--show ida-star --show astar --name astar 'A*' --size two-column --out paper/it";
    sandbox.npuz(&format!("report run {flags}")).exits(0);
    let ratios = sandbox.read("paper/it/tables/ratios-3x3.csv");
    let rows: Vec<_> = ratios.lines().skip(1).collect();
    assert!(
        rows.len() == 2 && rows[0].starts_with("astar:manhattan,A*,ida-star:manhattan,12,"),
        "{ratios}"
    );
    assert!(sandbox.read("paper/it/figures/time-3x3.svg").contains("width=\"504pt\""));
    assert!(sandbox.read("run/report.html") == before);
}

#[test]
fn bad_requests_are_refused_with_the_remedy() {
    let sandbox = after_run("-s astar");
    sandbox.npuz("report run --baseline astra").exits(2).says("did you mean astar:manhattan?");
    sandbox.npuz("report run --size huge").exits(2).says("two-column");
    sandbox.npuz("report nowhere").exits(2).says("nowhere");
    sandbox.npuz("report run --out boards.csv").exits(2).says("cannot write boards.csv");
    if !cfg!(feature = "images") {
        sandbox.npuz("report run --image pdf").exits(2).says("--features images");
    }
}

#[test]
fn the_report_of_a_run_with_rows_missing_opens_on_the_failure() {
    let sandbox = after_run("-s astar");
    let results = sandbox.read("run/results.csv");
    sandbox.write("run/results.csv", results.split_inclusive('\n').take(4).collect::<String>());
    sandbox.npuz("report run").exits(1);
    let page = sandbox.read("run/report.md");
    assert!(page.lines().nth(2).unwrap().starts_with("**FAILED"), "{page}");
}

#[test]
fn compare_sees_another_tie_break_but_not_another_kernel() {
    let sandbox = after_run("-s astar");
    for (spec, folder) in
        [("astar:tie=fifo", "fifo"), ("ida-star", "fast"), ("ida-star:kernel=plain", "plain")]
    {
        sandbox.npuz(&format!("run --corpus boards.csv -s {spec} --out {folder}")).exits(0);
    }
    let same = sandbox.npuz("compare fast plain").exits(0).stdout;
    assert!(same.contains("Every status, length and count is the same, in 12 pairs"), "{same}");
    let changes = sandbox.npuz("compare run fifo --csv").exits(0).stdout;
    assert!(changes.contains(",expanded,"), "{changes}");
    assert!(!changes.contains(",length,") && !changes.contains("before_last"), "{changes}");
}
