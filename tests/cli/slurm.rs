//! `npuz submit`: against stand-ins for Slurm's programs, and against a real Slurm.
#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use crate::program::{Output, Sandbox, wait_until};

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

/// The rows of a run, less their timings and memory.
fn answers(sandbox: &Sandbox, folder: &str) -> Vec<Vec<String>> {
    let results = sandbox.read(&format!("{folder}/results.csv"));
    let fields = |line: &str| line.split(',').take(10).map(String::from).collect();
    results.lines().map(fields).collect()
}

/// Programs that note their calls, and that are the only ones on `PATH`.
struct Mock(Sandbox);

impl Mock {
    fn new(sandbox: Sandbox, settings: &str) -> Self {
        let sbatch = r#"read -r id < ids; echo $((id + 1)) > ids
            [ $id != "$FAILING_JOB" ] || { echo 'sbatch: error: over quota' >&2; exit 1; }
            printf '%s\0' "$@" > job$id; echo "$id;cluster""#;
        let squeue = r#"while read -r line; do echo "$line"; done < queue"#;
        let scontrol = format!("echo '{settings}'");
        for (name, text) in [("sbatch", sbatch), ("squeue", squeue), ("scontrol", &scontrol)] {
            sandbox.write(&format!("bin/{name}"), format!("#!/bin/sh\n{text}\n"));
            let executable = fs::Permissions::from_mode(0o755);
            fs::set_permissions(sandbox.path("bin").join(name), executable).unwrap();
        }
        sandbox.write("ids", "1\n");
        sandbox.write("queue", "");
        Self(sandbox)
    }

    fn usual() -> Self {
        Self::new(with_boards("boards.csv"), "MaxArraySize = 1001")
    }

    fn submit_with(&self, arguments: &str, variable: (&str, &str)) -> Output {
        let mut command = self.0.command(&format!("submit {arguments}"));
        command.env("PATH", self.0.path("bin")).envs([variable]).output().unwrap().into()
    }

    fn submit(&self, flags: &str) -> Output {
        self.submit_with(
            &format!("--corpus boards.csv -s bfs --out out {flags}"),
            ("FAILING_JOB", ""),
        )
    }

    fn arguments(&self, id: u32) -> Vec<String> {
        self.0.read(&format!("job{id}")).split_terminator('\0').map(String::from).collect()
    }

    fn option(&self, id: u32, name: &str) -> Option<String> {
        let prefix = format!("--{name}=");
        self.arguments(id).iter().rev().find_map(|it| it.strip_prefix(&prefix).map(String::from))
    }

    /// Runs one task of a job as Slurm would, from another folder.
    fn run(&self, id: u32, task: u32) {
        let script = self.arguments(id).into_iter().skip_while(|word| word.starts_with("--"));
        let mut sh = Command::new("sh");
        sh.args(script)
            .current_dir(self.0.path("bin"))
            .env("SLURM_ARRAY_TASK_ID", task.to_string());
        let output = sh.output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }

    fn enqueue(&self, tasks: &[(u32, &str)]) {
        let line = |&(id, task)| format!("{id} {task} {}\n", self.option(id, "job-name").unwrap());
        self.0.write(
            "queue",
            "77 1 other work\n".to_owned() + &String::from_iter(tasks.iter().map(line)),
        );
    }
}

#[test]
fn the_jobs_make_the_rows_of_a_local_run_whatever_the_paths_hold() {
    let mock = Mock::new(with_boards(ODD), "MaxArraySize = 1001");
    let out = format!("{ODD}\n#SBATCH --hold");
    let experiment = format!("--corpus {} -s astar:pdb:groups=1-3/4,5 --repeats 2", quoted(ODD));
    let submit = format!("{experiment} --out {} --shards 2", quoted(&out));
    let output = mock.submit_with(&submit, ("FAILING_JOB", "")).exits(0);
    let jobs = "1 build the pattern databases\n2 run shards 1-2\n3 merge, verify and report\n";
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
fn a_second_call_sends_what_is_neither_finished_nor_queued() {
    let mock = Mock::usual();
    mock.submit("").exits(0);
    assert_eq!(mock.option(1, "array").unwrap(), "1-6");
    mock.run(1, 2);
    mock.enqueue(&[(1, "5"), (2, "N/A")]);
    mock.submit("").exits(0).says("1 finished, 1 in the queue, 4 to submit");
    assert_eq!(mock.option(3, "array").unwrap(), "1,3-4,6");
    assert_eq!(mock.option(4, "dependency").unwrap(), "afterany:1:2:3");

    mock.enqueue(&[(1, "5"), (3, "1"), (3, "3"), (3, "4"), (3, "6"), (4, "N/A")]);
    assert_eq!(mock.submit("").exits(0).stdout, "");
    // A solver that is added makes a finished shard unfinished.
    mock.submit("-s astar").exits(0);
    assert_eq!(mock.option(5, "array").unwrap(), "2");
}

#[test]
fn rows_that_were_retried_are_merged_even_if_their_own_merge_job_was_lost() {
    let mock = Mock::usual();
    let submit = |flags: &str| mock.submit(&format!("--shards 1 {flags}")).exits(0).stdout;
    submit("--node-limit 1");
    [1, 2].into_iter().for_each(|id| mock.run(id, 1));
    assert_eq!(submit("--node-limit 1"), "");
    assert!(submit("--node-limit 1 --retry").starts_with("3 run shard 1\n"));
    mock.run(3, 1);
    assert_eq!(submit("--node-limit 1"), "5 merge, verify and report\n");
}

#[test]
fn a_submission_that_sbatch_cuts_off_is_completed_by_the_next() {
    let mock = Mock::usual();
    let first = mock.submit_with("--corpus boards.csv -s bfs --out out", ("FAILING_JOB", "2"));
    assert_eq!(first.exits(2).says("over quota").stdout, "1 run shards 1-6\n");
    mock.enqueue(&["1", "2", "3", "4", "5", "6"].map(|task| (1, task)));
    assert_eq!(mock.submit("").exits(0).stdout, "3 merge, verify and report\n");
    assert_eq!(mock.option(3, "dependency").unwrap(), "afterany:1");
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
            [1, 2].map(|id| mock.option(id, "array")),
            arrays.map(|it| it.map(String::from))
        );
        // The last task of the last array is the last shard.
        mock.run(jobs - 1, arrays[1].map_or(1, |array| array[2..3].parse().unwrap()));
        assert!(mock.0.read("out/slurm/shards/6/manifest.json").contains("6/6"));
    }
}

#[test]
fn options_reach_every_job_as_they_were_given() {
    let mock = Mock::usual();
    let named = "--partition short --account 'a b' --time 1:30:00 --mem 4G --jobs 2";
    mock.submit(&format!("{named} -- --comment {} --cpus-per-task=8", quoted(ODD))).exits(0);
    for id in [1, 2] {
        let given = ["partition", "account", "time", "mem", "cpus-per-task"];
        let values = given.map(|name| mock.option(id, name).unwrap());
        assert_eq!(values, ["short", "a b", "1:30:00", "4G", "8"]);
        assert!(mock.arguments(id).windows(2).any(|pair| pair == ["--comment", ODD]));
    }
}

#[test]
fn a_dry_run_prints_the_jobs_without_slurm_and_writes_nothing() {
    let mock = Mock::usual();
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
    let mock = Mock::usual();
    for (flags, cause) in [
        ("-- --array=1-2", "--shards"),
        ("-- -Jmine", "by their names"),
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
    mock.enqueue(&[(1, "1")]);
    mock.submit("--shards 3").exits(2).says("split into 2 shards");
    mock.0.write("more.txt", "1 2 0 3");
    mock.submit("--corpus more.txt").exits(2).says("another corpus");
    mock.0.write("out/slurm/submission.json", r#"{"format_version": 2}"#);
    mock.submit("").exits(2).says("upgrade npuz");
    assert_eq!(mock.0.read("ids"), "3\n");
}

/// What one of the real Slurm's programs prints.
fn slurm(line: &str) -> String {
    // Without this, the test would find a real cluster, or go looking for one.
    let settings = fs::read_to_string(env::var("SLURM_CONF").unwrap_or_default());
    assert!(settings.is_ok_and(|it| it.starts_with("ClusterName=test")), "use scripts/with-slurm");
    let output = Command::new("sh").args(["-c", line]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn wait_for_the_jobs_of(submitted: &Output) {
    let ids: Vec<_> = submitted.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
    wait_until(|| !slurm("squeue --noheader --format=%F").lines().any(|id| ids.contains(&id)));
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn slurm_a_killed_task_is_resubmitted_alone_and_the_run_ends_whole() {
    slurm("sinfo");
    let sandbox = with_boards(ODD);
    sandbox.write("solver.py", include_str!("../../examples/solver.py"));
    // The fifth shard, which is in a second array, hangs in its last run until it is killed.
    let hanging = r#"case $SLURM_JOB_NAME/$SLURM_ARRAY_TASK_ID in *+4/1)
            [ -e hung ] || { echo $SLURM_ARRAY_JOB_ID > draft; mv draft hung; sleep 600; }
        esac; exec python3 solver.py"#;
    sandbox.write("hang.sh", hanging);
    let solvers = "-s astar:pdb:groups=1-3/4,5 --external 'mine=sh hang.sh'";
    let experiment = format!("--corpus {} {solvers}", quoted(ODD));
    let out = format!("out {ODD}");
    let submit = format!("submit {experiment} --out {} --time 5 --mem 500M", quoted(&out));

    let first = sandbox.npuz(&submit).exits(0);
    assert_eq!(first.stdout.lines().count(), 4, "tables, two arrays, and the merge");
    wait_until(|| sandbox.path("hung").exists());
    assert_eq!(sandbox.npuz(&submit).exits(0).says("0 to submit").stdout, "");
    slurm(&format!("scancel {}_1", sandbox.read("hung").trim()));
    wait_for_the_jobs_of(&first);
    let verify = format!("verify {}", quoted(&out));
    sandbox.npuz(&verify).exits(1);
    let kept = sandbox.read(&format!("{out}/slurm/shards/5/results.csv"));
    assert_eq!(kept.lines().count(), 2, "the header, and the run before the kill");

    let second = sandbox.npuz(&submit).exits(0).says("5 finished, 0 in the queue, 1 to submit");
    assert!(second.stdout.contains("run shard 5\n"), "{second:?}");
    wait_for_the_jobs_of(&second);
    sandbox.npuz(&verify).exits(0);
    assert!(sandbox.read(&format!("{out}/slurm/shards/5/results.csv")).starts_with(&kept));
    sandbox.npuz(&format!("run {experiment} --out local")).exits(0);
    assert_eq!(answers(&sandbox, &out), answers(&sandbox, "local"));
    assert!(sandbox.path(&out).join("report.html").exists() && !sandbox.path("hacked").exists());
    sandbox.npuz(&submit).exits(0).says("Nothing to submit");
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn slurm_a_backslash_in_the_folder_keeps_no_job_from_its_log() {
    slurm("sinfo");
    let sandbox = with_boards("boards.csv");
    let submit = r"submit --corpus boards.csv -s bfs --shards 2 --mem 500M --out 'a\b %j'";
    wait_for_the_jobs_of(&sandbox.npuz(submit).exits(0));
    sandbox.npuz(r"verify 'a\b %j'").exits(0);
    assert!(sandbox.read(r"a\b %j/slurm/logs/merge.log").contains("report.html"));
}
