//! Against the Slurm that `scripts/with-slurm` starts.

use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use super::{ODD, answers, quoted, with_boards};
use crate::program::{Output, wait_until};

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
    sandbox.write("solver.py", include_str!("../../../examples/solver.py"));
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
    assert_eq!(first.stdout.lines().count(), 4, "the set-up, two arrays, and the merge");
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

#[test]
#[ignore = "needs scripts/with-slurm"]
fn slurm_under_a_limit_on_submitted_jobs_each_call_gets_further() {
    slurm("sinfo");
    let sandbox = with_boards("boards.csv");
    // The jobs are held, so that none ends and makes room during a call.
    let submit = "submit --corpus boards.csv -s bfs --out out --mem 500M -- --qos=few --hold";
    let calls = [
        (2, &["set up the solvers", "run shards 1-2"][..]),
        (2, &["run shards 3-4", "run shard 5"]),
        (0, &["run shard 6", "merge, verify and report"]),
    ];
    for (status, purposes) in calls {
        let call = sandbox.npuz(submit).exits(status);
        let jobs = call.stdout.lines().map(|line| line.split_once(' ').unwrap());
        let (ids, sent): (Vec<_>, Vec<_>) = jobs.unzip();
        assert_eq!(sent, purposes);
        assert_eq!(call.stderr.contains("limit on submitted jobs"), status == 2);
        slurm(&format!("scontrol release {}", ids.join(",")));
        wait_for_the_jobs_of(&call);
    }
    sandbox.npuz("verify out").exits(0);
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn slurm_jobs_on_a_named_cluster_are_found_again() {
    slurm("sinfo");
    let sandbox = with_boards("boards.csv");
    let submit = "submit --corpus boards.csv -s bfs --out out --shards 2 --mem 500M";
    let first = sandbox.npuz(&format!("{submit} -- --cluster test -H")).exits(0);
    assert_eq!(sandbox.npuz(submit).exits(0).says("2 in the queue").stdout, "");
    for line in first.stdout.lines() {
        slurm(&format!("scancel {}", line.split(' ').next().unwrap()));
    }
}

#[test]
#[ignore = "needs scripts/with-slurm"]
fn slurm_a_suspended_task_is_still_queued_and_its_run_meets_no_time_limit() {
    const LIMIT: Duration = Duration::from_secs(8);
    slurm("sinfo");
    let sandbox = with_boards("boards.csv");
    sandbox.write("solver.py", include_str!("../../../examples/solver.py"));
    let gate = "echo $SLURM_JOB_ID > draft; mv draft job
        until [ -e open ]; do sleep 0.1; done; exec python3 solver.py";
    sandbox.write("gate.sh", gate);
    let submit = format!(
        "submit --corpus boards.csv --external 'mine=sh gate.sh' --time-limit {} --out out \
         --shards 1 --mem 500M",
        LIMIT.as_secs()
    );
    let submitted = sandbox.npuz(&submit).exits(0);
    wait_until(|| sandbox.path("job").exists());
    let job = sandbox.read("job").trim().to_owned();
    slurm(&format!("scontrol suspend {job}"));
    assert_eq!(sandbox.npuz(&submit).exits(0).says("1 in the queue").stdout, "");
    thread::sleep(LIMIT + Duration::from_secs(1));
    slurm(&format!("scontrol resume {job}"));
    // A limit that had run on would strike within this time.
    thread::sleep(Duration::from_secs(1));
    sandbox.write("open", "");
    wait_for_the_jobs_of(&submitted);
    let results = sandbox.read("out/results.csv");
    assert_eq!(results.matches(",mine,1,solved,").count(), 6, "{results}");
}
