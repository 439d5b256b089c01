//! The programs in `examples/`, which add a search and a heuristic to the command line.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::Command;

use crate::program::{Output, Sandbox};

/// Runs an example in `sandbox`. `cargo test` builds the examples, unless it is told one target.
fn example(name: &str, sandbox: &Sandbox, arguments: &str) -> Output {
    let built = Path::new(env!("CARGO_BIN_EXE_npuz")).with_file_name("examples");
    let program = built.join(format!("{name}{EXE_SUFFIX}"));
    assert!(program.exists(), "{program:?} is missing; run `cargo build --examples` first");
    let mut command = Command::new(program);
    command.args(shlex::split(arguments).unwrap()).current_dir(sandbox.path(""));
    let output = command.env("NPUZ_CACHE_DIR", sandbox.path("cache")).output().unwrap();
    Output {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

const QUICKLY: &str = "--boards 1 --node-limit 500";

#[test]
fn each_example_is_under_80_lines() {
    for source in
        [include_str!("../../examples/rbfs.rs"), include_str!("../../examples/gaschnig.rs")]
    {
        assert!(source.lines().count() < 80);
    }
}

#[test]
fn an_added_search_is_listed_and_conforms_with_the_built_in_heuristics() {
    let sandbox = Sandbox::new();
    assert!(example("rbfs", &sandbox, "list").stdout.contains("order in linear space"));
    let arguments = format!("check-solver rbfs rbfs:linear-conflict {QUICKLY}");
    let verdicts = example("rbfs", &sandbox, &arguments).exits(0).stdout;
    assert!(verdicts.contains("rbfs:linear-conflict passed as optimal"), "{verdicts}");
}

#[test]
fn an_added_search_gets_the_corpus_the_checks_and_the_report() {
    let sandbox = Sandbox::new();
    sandbox.write("boards.txt", "102754863\n163402578\n213456780\n");
    example("rbfs", &sandbox, "run --corpus boards.txt -s rbfs -s astar --out run").exits(0);
    assert!(sandbox.read("run/results.csv").contains("rbfs:manhattan,1,solved,18,"));
    assert!(sandbox.read("run/report.html").contains("rbfs:manhattan"));
    // The stored rows need no solver.
    sandbox.npuz("verify run").exits(0);
}

#[test]
fn an_added_heuristic_keeps_its_promise_and_serves_the_built_in_searches() {
    let sandbox = Sandbox::new();
    example("gaschnig", &sandbox, "check-heuristic gaschnig --shape 2x3").exits(0);
    let specs =
        ["astar", "ida-star", "bae-star", "mm", "greedy"].map(|it| format!("{it}:gaschnig"));
    let arguments = format!("check-solver {} {QUICKLY}", specs.join(" "));
    let verdicts = example("gaschnig", &sandbox, &arguments).exits(0).stdout;
    assert_eq!(verdicts.matches(" passed as ").count(), specs.len());
    // Three tiles in a cycle without the blank take four jumps.
    let row = example("gaschnig", &sandbox, "solve 312456780 -s astar:gaschnig --json").stdout;
    assert!(row.contains(r#""h_start":4,"#), "{row}");
}

#[test]
fn check_solver_exits_1_for_a_wrong_program_and_names_the_board() {
    let sandbox = Sandbox::new();
    sandbox.write("lazy.sh", r#"echo '{"moves":""}'"#);
    let verdict = sandbox.npuz("check-solver --external 'lazy=sh lazy.sh'").exits(1).stdout;
    assert!(verdict.starts_with("lazy FAILED: on the 1x4 board '1 2 0 3'"), "{verdict}");
}
