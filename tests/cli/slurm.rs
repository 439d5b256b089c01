//! `npuz submit`: against stand-ins for Slurm's programs, and against a real Slurm.
#![cfg(unix)]

mod mock;
mod real;

use std::fs;

use self::mock::Mock;
use crate::program::Sandbox;

/// A name with all that a shell or Slurm might read as something else.
const ODD: &str = "it's \"$(touch hacked)\" `x` 100%j *";

fn quoted(text: &str) -> String {
    shlex::try_quote(text).unwrap().into()
}

fn with_boards(name: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let corpus = sandbox.npuz("corpus --shape 2x3 --kind uniform --count 6").exits(0);
    sandbox.write(name, corpus.stdout);
    sandbox
}

/// A site with Slurm's usual settings, and six boards.
fn usual() -> Mock {
    Mock::new(with_boards("boards.csv"), "MaxArraySize = 1001")
}

/// The rows of a run, less their timings and memory.
fn answers(sandbox: &Sandbox, folder: &str) -> Vec<Vec<String>> {
    let results = sandbox.read(&format!("{folder}/results.csv"));
    let fields = |line: &str| line.split(',').take(10).map(String::from).collect();
    results.lines().map(fields).collect()
}

#[test]
fn the_jobs_make_the_rows_of_a_local_run_whatever_the_paths_hold() {
    let mock = Mock::new(with_boards(ODD), "MaxArraySize = 1001");
    let out = format!("{ODD}\n#SBATCH --hold");
    let experiment = format!("--corpus {} -s astar:pdb:groups=1-3/4,5 --repeats 2", quoted(ODD));
    let submit = format!("{experiment} --out {} --shards 2", quoted(&out));
    let output = mock.submit_with(&submit, ("FAILING_JOB", "")).exits(0);
    let jobs = "1 set up the solvers\n2 run shards 1-2\n3 merge, verify and report\n";
    assert_eq!(output.stdout, jobs);
    assert_eq!(mock.option(2, "dependency").unwrap(), "afterany:1");
    assert_eq!(mock.option(3, "dependency").unwrap(), "afterany:1:2");

    assert!(!mock.0.path("cache").exists(), "the login node builds nothing");
    mock.run(1, 0);
    assert!(mock.0.npuz("pdb list").exits(0).stdout.contains("2x3"));
    [(2, 2), (2, 1), (3, 0)].into_iter().for_each(|(id, task)| mock.run(id, task));
    mock.0.npuz(&format!("run {experiment} --out local")).exits(0);
    assert_eq!(answers(&mock.0, &out), answers(&mock.0, "local"));
    assert!(!mock.0.path("hacked").exists() && !mock.0.path("bin/hacked").exists());
    fs::remove_dir_all(mock.0.path(&out).join("slurm/shards/1")).unwrap();
    let again = mock.submit_with(&submit, ("FAILING_JOB", "")).exits(0).says("2 finished");
    assert_eq!(again.says("Nothing to submit").stdout, "");
}

#[test]
fn the_jobs_make_the_rows_of_a_local_run_in_every_domain() {
    let scenario = |ends| format!("0\troom.map\t3\t3\t{ends}\n");
    let scenarios = ["0\t0\t2\t2\t4", "0\t0\t2\t0\t2", "2\t0\t0\t1\t3"].map(scenario).concat();
    for experiment in [
        "--corpus room.scen --maps maps",
        "--corpus stacks.txt --domain pancake",
        "--corpus boards.csv --shape 2x3 --domain tiles:sqrt",
    ] {
        let mock = usual();
        mock.0.write("maps/room.map", "type octile\nheight 3\nwidth 3\nmap\n...\n.@.\n...\n");
        mock.0.write("room.scen", format!("version 1\n{scenarios}"));
        mock.0.write("stacks.txt", "3 1 4 2 5\n5 2 4 1 3\n");
        mock.0.write("boards.csv", "start\n4 1 2 0 5 3\n1 2 0 4 5 3\n");
        let experiment = format!("{experiment} -s astar -s ida-star");
        let submit = format!("{experiment} --out out --shards 2");
        mock.submit_with(&submit, ("FAILING_JOB", "")).exits(0);
        [(1, 0), (2, 1), (2, 2), (3, 0)].into_iter().for_each(|(id, task)| mock.run(id, task));
        mock.submit_with(&submit, ("FAILING_JOB", "")).exits(0).says("Nothing to submit");
        mock.0.npuz(&format!("run {experiment} --out local")).exits(0);
        assert_eq!(answers(&mock.0, "out"), answers(&mock.0, "local"));
        fs::remove_dir_all(mock.0.path("maps")).unwrap();
        mock.0.npuz("verify out").exits(0);
    }
}

#[test]
fn every_solver_is_set_up_whatever_its_name_and_only_once() {
    let mock = usual();
    let ready = mock.submit("-s astar:walking-distance --tables-only").exits(0).stdout;
    assert_eq!(
        ready,
        "bfs is ready for 1 2 3 4 5 0\nastar:walking-distance is ready for 1 2 3 4 5 0\n"
    );
    let first_job = |flags| mock.submit(flags).exits(0).stdout.lines().next().unwrap().to_owned();
    assert_eq!(first_job(""), "1 set up the solvers");
    mock.run(1, 0);
    assert_eq!(first_job(""), "4 run shards 1-6");
    assert_eq!(first_job("-s astar"), "6 set up the solvers");
}

#[test]
fn a_second_call_sends_what_is_neither_finished_nor_queued() {
    let mock = usual();
    mock.submit("").exits(0);
    assert_eq!(mock.option(2, "array").unwrap(), "1-6");
    [(1, 0), (2, 2)].into_iter().for_each(|(id, task)| mock.run(id, task));
    mock.enqueue(&[(2, "5"), (3, "N/A")]);
    mock.submit("").exits(0).says("1 finished, 1 in the queue, 4 to submit");
    assert_eq!(mock.option(4, "array").unwrap(), "1,3-4,6");
    assert_eq!(mock.option(5, "dependency").unwrap(), "afterany:2:3:4");

    mock.enqueue(&[(2, "5"), (4, "1"), (4, "3"), (4, "4"), (4, "6"), (5, "N/A")]);
    assert_eq!(mock.submit("").exits(0).stdout, "");
    // A solver that is added makes a finished shard unfinished.
    mock.submit("-s astar").exits(0);
    assert_eq!(mock.option(7, "array").unwrap(), "2");
}

#[test]
fn rows_that_were_retried_are_merged_even_if_their_own_merge_job_was_lost() {
    let mock = usual();
    let submit = |flags: &str| mock.submit(&format!("--shards 1 {flags}")).exits(0).stdout;
    submit("--node-limit 1");
    [1, 2, 3].into_iter().for_each(|id| mock.run(id, 1));
    assert_eq!(submit("--node-limit 1"), "");
    assert!(submit("--node-limit 1 --retry").starts_with("4 run shard 1\n"));
    mock.run(4, 1);
    assert_eq!(submit("--node-limit 1"), "6 merge, verify and report\n");
}

#[test]
fn a_submission_is_worked_on_as_any_folder_is() {
    let mock = usual();
    let mut first_job = 1;
    let mut submit_and_run = |flags: &str| {
        let output = mock.submit_with(&format!("--out out {flags}"), ("FAILING_JOB", "")).exits(0);
        for (line, id) in output.stdout.lines().zip(first_job..) {
            let tasks = if line.contains("run shards 1-2") { 2 } else { 1 };
            (1..=tasks).for_each(|task| mock.run(id, task));
            first_job += 1;
        }
        (output, mock.0.stored_rows("out").len())
    };
    assert_eq!(submit_and_run("--corpus boards.csv -s bfs --shards 2").1, 6);
    mock.0.write("more.csv", mock.0.npuz("corpus --shape 2x3 --kind uniform --count 8").stdout);
    assert_eq!(submit_and_run("--corpus more.csv -s bfs").1, 8);
    assert_eq!(submit_and_run("-s astar").1, 16);
    let (redone, rows) = submit_and_run("--redo astar");
    assert_eq!(
        (redone.says("discarded 8 rows").stderr.matches("discarded 4").count(), rows),
        (2, 16)
    );
    mock.0.npuz("drop out -s bfs").exits(0);
    assert_eq!(submit_and_run("--repeats 2").1, 16);
}

#[test]
fn more_memory_for_the_jobs_makes_the_shards_unfinished_that_had_too_little() {
    let mock = usual();
    mock.submit("--shards 1 --memory-limit 1B").exits(0);
    [1, 2].into_iter().for_each(|id| mock.run(id, 1));
    // As if the node had given out at a gibibyte, under a limit of a tebibyte.
    let results = "out/slurm/shards/1/results.csv";
    let short = mock.0.read(results).replace(",1,,tiles,", ",1000000000,,tiles,");
    mock.0.write(results, short.replace(",,1,,", ",,1099511627776,,"));
    let submit = |mem| mock.submit(&format!("--memory-limit 1TiB --mem {mem} --dry-run")).exits(0);
    submit("1G").says("0 to submit");
    submit("2G").says("1 to submit");
}

#[test]
fn a_submission_that_sbatch_cuts_off_is_completed_by_the_next() {
    let mock = usual();
    let first = mock.submit_with("--corpus boards.csv -s bfs --out out", ("FAILING_JOB", "3"));
    assert_eq!(
        first.exits(2).says("over quota").stdout,
        "1 set up the solvers\n2 run shards 1-6\n"
    );
    mock.enqueue(&["1", "2", "3", "4", "5", "6"].map(|task| (2, task)));
    assert_eq!(mock.submit("").exits(0).stdout, "4 merge, verify and report\n");
    assert_eq!(mock.option(4, "dependency").unwrap(), "afterany:2");
}

#[test]
fn the_default_fits_a_limit_of_100_jobs_and_a_lower_limit_is_filled() {
    let with_room = |room: &str, flags: &str| {
        let mock = usual();
        mock.0.write("boards.csv", mock.0.npuz("corpus --shape 2x3 --kind all").stdout);
        mock.0.write("room", room);
        mock.submit(flags)
    };
    assert!(with_room("100\n", "").exits(0).stdout.ends_with("1-98\n3 merge, verify and report\n"));
    let some = with_room("12\n", "--shards 20").exits(2).says("limit on submitted jobs");
    assert_eq!(some.stdout, "1 set up the solvers\n2 run shards 1-10\n3 run shard 11\n");
    let throttled = with_room("12\n", "--shards 20 --max-running 2").exits(2);
    assert_eq!(throttled.stdout, "1 set up the solvers\n2 run shards 1-10\n");
}

#[test]
fn the_shards_may_change_while_only_the_set_up_is_queued() {
    let mock = usual();
    mock.0.write("room", "1\n");
    assert_eq!(mock.submit("").exits(2).stdout, "1 set up the solvers\n");
    mock.enqueue(&[(1, "N/A")]);
    mock.0.write("room", "3\n");
    assert!(mock.submit("--shards 2").exits(0).stdout.starts_with("2 run shards 1-2\n"));
}

#[test]
fn the_queue_is_read_on_the_cluster_that_got_the_jobs() {
    for (flags, variable) in [
        ("", ("SBATCH_CLUSTERS", "far")),
        ("", ("SLURM_CLUSTERS", "far")),
        ("-- --cluster far", ("SLURM_CLUSTERS", "near")),
    ] {
        let mock = usual();
        let submit = format!("--corpus boards.csv -s bfs --out out --shards 1 {flags}");
        mock.submit_with(&submit, variable).exits(0);
        assert_eq!(mock.0.read("cluster3"), "far\n");
        mock.enqueue(&[(2, "1"), (3, "N/A")]);
        fs::rename(mock.0.path("queue"), mock.0.path("queuefar")).unwrap();
        ["queue", "queuenear"].into_iter().for_each(|queue| mock.0.write(queue, ""));
        assert_eq!(mock.submit_with(&submit, variable).exits(0).stdout, "");
        assert_eq!(mock.submit("").exits(0).stdout, "", "the folder knows its cluster");
        mock.submit("-- -Mnear").exits(2).says("has jobs on the cluster far");
        mock.0.write("queuefar", "");
        mock.submit("-- -Mnear").exits(0);
        assert_eq!(mock.0.read("cluster4"), "near\n");
    }
    let several = ("SLURM_CLUSTERS", "far,near");
    usual().submit_with("--corpus boards.csv", several).exits(2).says("several clusters");
}

#[test]
fn a_submission_of_format_1_goes_on_with_its_jobs_and_shards() {
    let mock = usual();
    mock.0.write("out/slurm/submission.json", include_str!("slurm/submission-1.json"));
    mock.0.npuz("run --corpus boards.csv -s bfs --shard 1/3 --out out/slurm/shards/1").exits(0);
    mock.0.write("queue", "40 N/A npuz-e1186ea3-tables\n41 3 npuz-e1186ea3-shards\n");
    let output = mock.submit("").exits(0).says("1 finished, 1 in the queue, 1 to submit");
    assert_eq!(output.stdout, "1 run shard 2\n2 merge, verify and report\n");
    assert_eq!(mock.option(2, "dependency").unwrap(), "afterany:40:41:1");
}

#[test]
fn arrays_stay_within_the_size_that_the_site_allows() {
    let few_tasks = "MaxArraySize = 1001\nSchedulerParameters = defer,max_array_tasks=3,bf_x=1";
    for (settings, arrays) in [
        ("MaxArraySize     = 5", [Some("1-4%2"), Some("1-2%2")]),
        (few_tasks, [Some("1-3%2"); 2]),
        ("MaxArraySize = 0", [None; 2]),
    ] {
        let mock = Mock::new(with_boards("boards.csv"), settings);
        let jobs = mock.submit("--max-running 2").exits(0).stdout.lines().count() as u32;
        assert_eq!(
            [2, 3].map(|id| mock.option(id, "array")),
            arrays.map(|it| it.map(String::from))
        );
        // The last task of the last array is the last shard.
        mock.run(jobs - 1, arrays[1].map_or(1, |array| array[2..3].parse().unwrap()));
        assert!(mock.0.read("out/slurm/shards/6/manifest.json").contains("6/6"));
    }
}

#[test]
fn options_reach_every_job_as_they_were_given() {
    let mock = usual();
    let named = "--partition short --account 'a b' --time 1:30:00 --mem 4G --jobs 2";
    mock.submit(&format!("{named} -- --comment {} --cpus-per-task=8", quoted(ODD))).exits(0);
    for id in [1, 2, 3] {
        let given = ["partition", "account", "time", "mem", "cpus-per-task"];
        let values = given.map(|name| mock.option(id, name).unwrap());
        assert_eq!(values, ["short", "a b", "1:30:00", "4G", "8"]);
        assert!(mock.arguments(id).windows(2).any(|pair| pair == ["--comment", ODD]));
    }
}

#[test]
fn a_dry_run_prints_the_jobs_without_slurm_and_writes_nothing() {
    let mock = usual();
    fs::remove_dir_all(mock.0.path("bin")).unwrap();
    let listing = mock.submit("--dry-run").exits(0).stdout;
    for part in ["#!/bin/sh", "--shard \"$shard/6\"", "--array=1-6", "afterany:JOB1"] {
        assert!(listing.contains(part), "{listing}");
    }
    mock.submit("").exits(2).says("cannot find scontrol");
    assert!(!mock.0.path("out").exists());
}

#[test]
fn what_would_spoil_a_submission_is_refused_and_nothing_is_sent() {
    let mock = usual();
    for (flags, cause) in [
        ("-- --array=1-2", "--shards"),
        ("-- -Jmine", "by their names"),
        ("-- --depend=afterok:7", "chains its own"),
        ("-- -Q", "hides the job's id"),
        ("-- --qos=long other.sh", "no option"),
        ("--shards 7", "6 instances"),
        ("--corpus -", "save it in a file"),
        ("-s astra", "astar"),
    ] {
        mock.submit(flags).exits(2).says(cause);
    }
    mock.0.write("out/thesis.tex", "");
    mock.submit("").exits(2).says("thesis.tex");
    fs::remove_file(mock.0.path("out/thesis.tex")).unwrap();
    assert_eq!(mock.0.read("ids"), "1\n");

    mock.submit("--shards 2").exits(0);
    mock.enqueue(&[(2, "1")]);
    mock.submit("--shards 3").exits(2).says("split into 2 shards");
    mock.0.write("more.txt", "1 2 0 3");
    mock.submit("--corpus more.txt").exits(2).says("another corpus");
    mock.0.write("out/slurm/submission.json", r#"{"format_version": 2}"#);
    mock.submit("").exits(2).says("upgrade npuz");
    assert_eq!(mock.0.read("ids"), "4\n");
}
