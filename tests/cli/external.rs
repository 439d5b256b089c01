//! Outside programs as solvers, through the commands.
#![cfg(unix)]

use std::collections::HashMap;

use crate::program::Sandbox;

/// Both boards are one move, `R`, from the goal.
const BOARDS: &str = "shape,start,goal\n2x2,1 2 0 3,1 2 3 0\n1x3,1 0 2,1 2 0\n";
const RUN: &str = "run --corpus boards.csv -s bfs --out out --external 'mine=sh mine.sh'";

fn with_script(script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("boards.csv", BOARDS);
    sandbox.write("mine.sh", script);
    sandbox
}

fn rows_of(sandbox: &Sandbox, solver: &str) -> Vec<HashMap<String, String>> {
    let mut results = csv::Reader::from_path(sandbox.path("out/results.csv")).unwrap();
    let rows = results.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.filter(|row| row["solver"] == solver).collect()
}

#[test]
fn the_python_example_has_the_moves_and_counts_of_ida_star() {
    let sandbox = Sandbox::new();
    sandbox.write("solver.py", include_str!("../../examples/solver.py"));
    let boards = "shape,start,goal
3x3,2 8 3 1 6 4 7 0 5,1 2 3 8 0 4 7 6 5
3x2,3 5 1 0 4 2,0 1 2 3 4 5
3x2,5 3 1 0 4 2,0 1 2 3 4 5
1x4,0 2 3 1,1 2 3 0
1x1,0,0";
    sandbox.write("boards.csv", boards);
    let external = "--external 'python=python3 -S solver.py'";
    sandbox.npuz(&format!("run --corpus boards.csv -s ida-star --out out {external}")).exits(0);
    let (theirs, ours) = (rows_of(&sandbox, "python"), rows_of(&sandbox, "ida-star:manhattan"));
    assert_eq!(theirs.iter().filter(|row| row["status"] == "solved").count(), 3);
    for (theirs, ours) in theirs.iter().zip(&ours).filter(|(row, _)| row["status"] == "solved") {
        for field in ["moves", "expanded", "generated"] {
            assert_eq!(theirs[field], ours[field]);
        }
    }
}

#[test]
fn counts_that_a_program_leaves_out_stay_empty() {
    let sandbox = with_script(r#"echo '{"moves":"R","generated":2}'"#);
    sandbox.npuz(RUN).exits(0);
    let row = &rows_of(&sandbox, "mine")[0];
    assert_eq!([&row["length"], &row["expanded"], &row["generated"]], ["1", "", "2"]);
}

#[test]
fn paths_are_replayed_and_held_to_the_declared_guarantee() {
    for (moves, flags, status) in [
        ("\"RLR\"", "", 1),
        ("\"RLR\"", "--guarantee mine=2.9", 1),
        ("\"RLR\"", "--guarantee mine=3", 0),
        ("\"L\"", "--guarantee mine=valid", 1),
        ("null", "--guarantee mine=valid", 1),
    ] {
        let sandbox = with_script(&format!("echo '{{\"moves\":{moves}}}'"));
        sandbox.npuz(&format!("{RUN} {flags}")).exits(status);
    }
}

#[test]
fn a_crash_is_an_error_row_and_the_other_solvers_go_on() {
    let sandbox = with_script("echo 'IndexError: too far' >&2; exit 1");
    sandbox.npuz(RUN).exits(1);
    let rows = rows_of(&sandbox, "mine");
    assert_eq!((rows.len(), &*rows[1]["status"]), (2, "error"));
    assert!(rows[1]["note"].ends_with("IndexError: too far"), "{rows:?}");
    assert_eq!(rows_of(&sandbox, "bfs").len(), 2);
}

#[test]
fn verify_report_and_merge_never_start_a_program() {
    let sandbox = with_script(r#"echo started >> starts; echo '{"moves":"R"}'"#);
    for command in [RUN, "verify out", "report out", "merge out --out merged"] {
        sandbox.npuz(command).exits(0);
        assert_eq!(sandbox.read("starts").lines().count(), 2, "after {command}");
    }
}

#[test]
fn a_missing_program_is_refused_before_anything_runs() {
    let sandbox = with_script("");
    sandbox.npuz(&RUN.replace("sh mine.sh", "./absent")).exits(2).says("./absent");
    assert!(!sandbox.path("out").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_outlives_npuz_however_that_is_stopped() {
    use std::fs;
    use std::process::Command;

    use crate::program::wait_until;

    for signal in ["INT", "TERM", "KILL"] {
        let sandbox = with_script("sleep 600 & echo $$ $! > draft; mv draft pids; wait");
        let mut npuz = sandbox.command(RUN).spawn().unwrap();
        wait_until(|| sandbox.path("pids").exists());
        let kill = format!("kill -s {signal} {}", npuz.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        npuz.wait().unwrap();
        for pid in sandbox.read("pids").split_whitespace() {
            // A zombie has no command line.
            wait_until(|| fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty());
        }
        assert!(rows_of(&sandbox, "mine").is_empty(), "a run that was cut off has no row");
    }
}
