//! Real signals, a real failed write and a real second process.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};

use crate::program::{PROGRAM, Sandbox};

/// Some hundred short runs, and then one that waits for as long as the file `hold` is there.
const EXPERIMENT: &str = r#"
solvers = ["astar", "ida-star", "bidir-bfs"]

[[external]]
name = "gate"
command = "sh gate.sh"

[[corpus]]
shape = "3x3"
kind = "uniform"
count = 150
solvers = ["astar", "ida-star", "bidir-bfs"]

[[corpus]]
files = "one.txt"
"#;
const RUN: &str = "run e.toml --out run";
/// Far past what a loaded machine needs, and far short of what the searches here would take.
const PATIENCE: Duration = Duration::from_secs(60);

fn held_experiment() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("e.toml", EXPERIMENT);
    sandbox.write("one.txt", "1 2 0 3");
    let gate = "touch waiting; while [ -e hold ]; do sleep 0.05; done; echo '{\"moves\":\"R\"}'";
    sandbox.write("gate.sh", gate);
    sandbox.write("hold", "");
    sandbox
}

/// The rows of the solvers inside the program, whose memory is the same in every run.
fn own_rows(sandbox: &Sandbox, folder: &str) -> Vec<super::Record> {
    sandbox.untimed_rows(folder).into_iter().filter(|row| row["solver"] != "gate").collect()
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "waited in vain");
        sleep(Duration::from_millis(1));
    }
}

fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

#[test]
fn a_run_killed_at_random_moments_ends_with_the_rows_of_an_unbroken_one() {
    let sandbox = held_experiment();
    let size = || fs::metadata(sandbox.path("run/results.csv")).map_or(0, |file| file.len());
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let mut saved = Vec::new();
    for (round, name) in ["KILL", "INT", "KILL", "TERM"].into_iter().cycle().take(12).enumerate() {
        let mut child =
            sandbox.command(&format!("{RUN} --jobs {}", 1 + round % 2)).spawn().unwrap();
        if round < 4 {
            // While it starts, and makes or reads its folder.
            sleep(Duration::from_millis(random.next_u64() % 60));
        } else {
            let target = size() + 1 + random.next_u64() % 4000;
            wait_until(|| size() >= target || sandbox.path("waiting").exists());
        }
        // A background job inherits an ignored Ctrl-C, and loses any that comes before its handler.
        wait_until(|| {
            signal(&child, name);
            child.try_wait().unwrap().is_some()
        });
        assert!(matches!(child.wait().unwrap().code(), None | Some(130)), "round {round}");

        let now = fs::read(sandbox.path("run/results.csv")).unwrap_or_default();
        assert!(now.starts_with(&saved), "rows were lost in round {round}");
        saved = now[..now.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)].to_vec();
    }
    fs::remove_file(sandbox.path("hold")).unwrap();
    sandbox.npuz(RUN).exits(0).says("resuming");
    sandbox.npuz("run e.toml --out unbroken").exits(0);
    assert_eq!(own_rows(&sandbox, "run"), own_rows(&sandbox, "unbroken"));
}

#[test]
fn a_full_disk_stops_the_run_and_the_same_command_finishes_it() {
    let sandbox = held_experiment();
    fs::remove_file(sandbox.path("hold")).unwrap();
    sandbox.npuz("run e.toml --out unbroken").exits(0);
    // In blocks of 512 or 1,024 bytes: too few for the manifest, the corpus, and the results.
    for blocks in [1, 5, 31] {
        let limited = format!("ulimit -f {blocks}; exec \"$0\" {RUN}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &limited, &PROGRAM]).current_dir(sandbox.path(""));
        let output = shell.output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{said}");
        assert!(
            said.contains("cannot write run/") && said.contains(&format!("npuz {RUN}")),
            "{said}"
        );
    }
    sandbox.npuz(RUN).exits(0).says("resuming");
    assert_eq!(own_rows(&sandbox, "run"), own_rows(&sandbox, "unbroken"));
}

#[test]
fn a_folder_that_another_process_is_writing_is_refused_untouched() {
    let sandbox = held_experiment();
    let run = "run e.toml --corpus one.txt -s gate --out run";
    let mut first = sandbox.command(run).spawn().unwrap();
    wait_until(|| sandbox.path("waiting").exists());
    let before = sandbox.snapshot("run");
    let refusals = [run, "merge run --out run"].map(|command| sandbox.npuz(command));
    let after = sandbox.snapshot("run");
    fs::remove_file(sandbox.path("hold")).unwrap();
    assert!(first.wait().unwrap().success());

    for refusal in refusals {
        refusal.exits(2).says("another npuz is writing to run");
    }
    assert_eq!(after, before);
}

/// Starts a search that would take years, and reads standard error up to a line with `text`.
fn endless_search_that_said(
    sandbox: &Sandbox,
    text: &str,
) -> (Child, String, impl BufRead + use<>) {
    sandbox.write("far.txt", "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1");
    let run = "run --corpus far.txt -s ida-star:zero --time-limit 60s";
    let mut child = sandbox.command(run).spawn().unwrap();
    let mut errors = BufReader::new(child.stderr.take().unwrap());
    let line = errors.by_ref().lines().map(Result::unwrap).find(|line| line.contains(text));
    (child, line.expect(text), errors)
}

#[test]
fn ctrl_c_stops_a_long_search_and_gives_the_command_that_goes_on() {
    let sandbox = Sandbox::new();
    let (mut child, line, errors) = endless_search_that_said(&sandbox, "1 to run");
    signal(&child, "INT");
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let (folder, _) = line.split_once(':').unwrap();
    let last = errors.lines().last().unwrap().unwrap();
    assert_eq!(
        last,
        format!("  npuz run --corpus far.txt -s ida-star:zero --time-limit 60s --out {folder}")
    );
}

#[test]
fn the_rows_of_quick_runs_do_not_wait_for_a_long_search_or_an_outside_program() {
    let sandbox = Sandbox::new();
    let near = "1 2 3 4 5 6 7 8 9 10 11 12 13 14 0 15\n1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 12\n";
    sandbox.write("boards.txt", format!("{near}0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1\n"));
    let lines = |name| fs::read_to_string(sandbox.path(name)).map_or(0, |it| it.lines().count());
    let run = "run --corpus boards.txt -s ida-star:zero --time-limit 1h --out run";
    let mut child = sandbox.command(run).spawn().unwrap();
    wait_until(|| lines("run/results.csv") == 3);
    child.kill().unwrap();
    child.wait().unwrap();

    let sandbox = held_experiment();
    sandbox.write("gate.sh", "cp run/results.csv seen.csv; echo '{\"moves\":\"R\"}'");
    sandbox.npuz(RUN).exits(0);
    assert_eq!(
        sandbox.read("seen.csv").lines().count(),
        sandbox.read("run/results.csv").lines().count() - 1
    );
}

#[test]
fn stored_rows_stay_through_an_interrupted_retry_and_one_that_gets_less_far() {
    let sandbox = Sandbox::new();
    sandbox.write("far.txt", "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1");
    sandbox.npuz("run --corpus far.txt -s ida-star:zero --node-limit 1e4 --out run").exits(0);
    let stored = sandbox.read("run/results.csv");
    for name in ["TERM", "KILL"] {
        let mut child = sandbox.command("run --out run --node-limit 1e15").spawn().unwrap();
        wait_until(|| sandbox.path("run/journal.csv").exists());
        signal(&child, name);
        child.wait().unwrap();
        assert_eq!(sandbox.read("run/results.csv"), stored);
        sandbox.npuz("run --out run --retry --node-limit 10").exits(0).says("which stay: 1");
        assert_eq!(sandbox.read("run/results.csv"), stored);
    }
}

#[test]
fn a_run_that_was_suspended_past_its_time_limit_is_made_again() {
    let sandbox = held_experiment();
    let run = "run e.toml --corpus one.txt -s gate --time-limit 2s --out run";
    let gate = "[ -e waiting ] && exec echo '{\"moves\":\"R\"}'; touch waiting; kill -STOP $PPID; exec sleep 60";
    sandbox.write("gate.sh", gate);
    let mut child = sandbox.command(run).spawn().unwrap();
    wait_until(|| sandbox.path("waiting").exists());
    sleep(Duration::from_millis(2500));
    wait_until(|| {
        signal(&child, "CONT");
        child.try_wait().unwrap().is_some()
    });
    assert_eq!(sandbox.stored_rows("run")[0]["status"], "solved");
}

#[test]
#[ignore = "the first line of progress comes after five seconds"]
fn slow_a_long_search_logs_its_bound_and_its_nodes_per_second() {
    let sandbox = Sandbox::new();
    let (mut child, line, _errors) = endless_search_that_said(&sandbox, "runs done");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(line.starts_with("0 of 1 runs done; bound "), "{line}");
    assert!(line.contains(" nodes/s") && line.contains("ida-star:zero"), "{line}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it fills 400 MB twice"]
fn slow_searches_that_outgrow_the_ulimit_get_memory_limit_rows() {
    let sandbox = Sandbox::new();
    sandbox.write("far.txt", "0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1");
    // The second limit is more than the process can get, so its allocations fail.
    for (folder, flags) in [("default", "--jobs 2"), ("failing", "--memory-limit 100GiB")] {
        let solvers = "-s bfs -s bidir-bfs -s astar";
        let run = format!(
            "ulimit -v 600000; exec \"$0\" run --corpus far.txt {solvers} {flags} --out {folder}"
        );
        let mut shell = Command::new("sh");
        shell.args(["-c", &run, &PROGRAM]).current_dir(sandbox.path(""));
        let output = shell.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let rows = sandbox.stored_rows(folder);
        assert_eq!(rows.iter().map(|row| &row["status"]).collect::<Vec<_>>(), ["memory-limit"; 3]);
    }
}
