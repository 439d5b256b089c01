//! Going on in a folder that holds a run, and the folders that are refused.

use super::{BOARDS, with_boards};

#[test]
fn adding_a_solver_or_repeats_runs_only_what_is_new() {
    let sandbox = with_boards();
    let run = "run --corpus boards.csv --out run";
    sandbox.npuz(&format!("{run} -s astar")).exits(0);
    let first = sandbox.read("run/results.csv");
    sandbox.npuz(&format!("{run} -s ida-star")).exits(0).says("5 stored, 5 to run");
    let both = "-s astar:manhattan -s astar -s ida-star --repeats 2";
    sandbox.npuz(&format!("{run} {both}")).exits(0).says("10 stored, 10 to run");
    assert!(sandbox.read("run/results.csv").starts_with(&first));

    sandbox.npuz(&format!("run --corpus boards.csv --out at-once --jobs 3 {both}")).exits(0);
    assert_eq!(sandbox.untimed_rows("run"), sandbox.untimed_rows("at-once"));
}

#[test]
fn runs_that_hit_a_limit_are_made_again_under_a_higher_one_and_only_then() {
    let sandbox = with_boards();
    let run = |limits: &str| {
        sandbox.npuz(&format!("run --corpus boards.csv -s bfs --out run {limits}")).exits(0)
    };
    let stopped = || sandbox.read("run/results.csv").matches("node-limit").count();
    run("--node-limit 100");
    assert_eq!(stopped(), 2);
    let finished = sandbox.stored_rows("run").remove(0);

    run("--node-limit 50 --time-limit 1h").says("5 stored, 0 to run");
    run("--node-limit 100 --retry").says("3 stored, 2 to run");
    run("--node-limit 2000").says("3 stored, 2 to run");
    assert_eq!(stopped(), 1);
    run("").says("4 stored, 1 to run");
    assert_eq!((stopped(), sandbox.stored_rows("run").len()), (0, 5));
    assert_eq!(sandbox.stored_rows("run")[0], finished);
}

#[test]
fn a_last_line_cut_inside_a_number_is_noticed_and_run_again() {
    let sandbox = with_boards();
    let run = "run --corpus boards.csv -s astar --out run";
    sandbox.npuz(run).exits(0);
    let (whole, text) = (sandbox.untimed_rows("run"), sandbox.read("run/results.csv"));
    sandbox.write("run/results.csv", &text[..text.rfind(char::is_numeric).unwrap()]);

    sandbox.npuz("verify run").exits(1).says("cut short");
    sandbox.npuz(run).exits(0).says("cut short").says("4 stored, 1 to run");
    assert_eq!(sandbox.untimed_rows("run"), whole);
}

#[test]
fn a_folder_that_the_run_cannot_join_is_refused_untouched() {
    let sandbox = with_boards();
    sandbox.write("other.csv", BOARDS.replace("eleven", "twelve"));
    sandbox.write("thesis/chapter.tex", "irreplaceable");
    sandbox.write("site/manifest.json", "{\"name\": \"my site\"}");
    sandbox.write("sheet/results.csv", "my own results");
    sandbox.npuz("run --corpus boards.csv -s astar --out run").exits(0);
    for (folder, flags, cause) in [
        ("thesis", "--corpus boards.csv", "holds \"chapter.tex\" and no run"),
        ("sheet", "--corpus boards.csv", "holds \"results.csv\" and no run"),
        ("site", "--corpus boards.csv", "not a manifest of npuz"),
        ("run", "--corpus other.csv", "a run on another corpus"),
        ("run", "--corpus boards.csv --shard 1/2", "holds a whole run"),
        ("run", "--corpus boards.csv --baseline greedy", "greedy"),
    ] {
        let before = sandbox.snapshot(folder);
        sandbox.npuz(&format!("run {flags} --out {folder}")).exits(2).says(cause);
        assert_eq!(sandbox.snapshot(folder), before, "{flags}");
    }
    sandbox.npuz("run --corpus boards.csv --out boards.csv").exits(2).says("cannot write");
    assert_eq!(sandbox.read("boards.csv"), BOARDS);
}

#[test]
#[cfg(unix)]
fn a_crashed_external_is_retried_on_request_but_cannot_change_its_command() {
    let sandbox = with_boards();
    sandbox.write("one.txt", "1 2 0 3");
    sandbox.write("mine.sh", "echo oops >&2; exit 3");
    let run = |flags: &str| sandbox.npuz(&format!("run --corpus one.txt -s bfs --out run {flags}"));
    let mine = "--external 'mine=sh mine.sh'";
    assert!(run(mine).exits(1).says("--retry").stdout.contains("oops"));

    sandbox.write("mine.sh", "echo '{\"moves\":\"R\"}'");
    run("--external 'mine=sh other.sh'").exits(2).says("\"mine\" is \"sh mine.sh\"");
    run(&format!("{mine} --retry")).exits(0).says("1 stored, 1 to run");
    run("--external 'astar=sh mine.sh'").exits(2).says("another name");
    run(&format!("{mine} --guarantee mien=2")).exits(2).says("did you mean `mine`?");
    run(&format!("{mine} --guarantee mine=0.5")).exits(2).says("not a guarantee");
}
