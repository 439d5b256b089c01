//! What a run stores, and how a failure is shown.

use std::fs;

use super::{BOARDS, records, with_boards};
use crate::program::Sandbox;

#[test]
fn a_corpus_alone_runs_the_four_main_solvers_once_each_into_a_new_folder() {
    let sandbox = with_boards();
    let output = sandbox.npuz("run --corpus boards.csv").exits(0);
    assert!(output.stdout.ends_with("Passed: of 5 instances, 5 agreed.\n"), "{}", output.stdout);

    let made = fs::read_dir(sandbox.path("reports/runs")).unwrap().next().unwrap().unwrap();
    let folder = format!("reports/runs/{}", made.file_name().display());
    let rows = sandbox.stored_rows(&folder);
    for board in records(BOARDS) {
        let own: Vec<_> = rows.iter().filter(|row| row["instance"] == board["id"]).collect();
        let solvers: Vec<&str> = own.iter().map(|row| &*row["solver"]).collect();
        assert_eq!(solvers, ["bfs", "bidir-bfs", "astar:manhattan", "ida-star:manhattan"]);
        assert!(own.iter().all(|row| row["length"] == board["distance"].replace("-1", "")));
    }
    for name in ["corpus.csv", "summary.csv", "report.html", "figures", "tables"] {
        assert!(made.path().join(name).exists(), "{name}");
    }
}

#[test]
fn without_a_solver_each_domain_gets_those_that_serve_it_and_finish() {
    let sandbox = Sandbox::new();
    let corpus = |(domain, shape)| {
        format!("[[corpus]]\ndomain = '{domain}'\nshape = '{shape}'\nkind = 'uniform'\ncount = 3\n")
    };
    let corpora = [
        ("grid", "random-64x64-20-1"),
        ("tiles:sqrt", "2x4"),
        ("tiles:heavy", "2x4"),
        ("pancake", "7"),
    ];
    sandbox.write("e.toml", corpora.map(corpus).concat());
    let output = sandbox.npuz("run e.toml --out run").exits(0);
    assert!(output.stdout.ends_with("Passed: of 12 instances, 12 agreed.\n"), "{output:?}");
    assert!(sandbox.stored_rows("run").iter().all(|row| row["status"].contains("solv")));
}

#[test]
fn the_manifest_says_what_ran_where_and_under_which_limits() {
    let sandbox = Sandbox::new();
    sandbox.write("a b.toml", "seed = 7\n[[corpus]]\nshape = '2x2'\nkind = 'uniform'\ncount = 2");
    let flags = "--jobs 2 --time-limit 1.5s --memory-limit 1MiB --node-limit 99";
    sandbox.npuz(&format!("run 'a b.toml' --out=run {flags}")).exits(0);
    let manifest = sandbox.stored_manifest("run");
    let expected = serde_json::json!({
        "format_version": 3,
        "seed": 7,
        "jobs": 2,
        "limits": {"seconds": 1.5, "bytes": 1_048_576, "nodes": 99},
        "command": format!("npuz run 'a b.toml' {flags}"),
    });
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(manifest[key], *value, "{key}");
    }
    assert_eq!(manifest["builds"][0]["version"], env!("CARGO_PKG_VERSION"));
    assert!(manifest["builds"][0]["compiler"].as_str().unwrap().starts_with("rustc 1."));
    assert_eq!(manifest["corpus_hash"].as_str().unwrap().len(), 64);
    for key in ["cpu", "system", "kernel"] {
        assert!(!manifest["machines"][0][key].as_str().unwrap().is_empty(), "{key}");
    }
}

#[test]
#[cfg(unix)]
fn a_wrong_solver_is_named_with_a_solve_line_that_fails_again() {
    let sandbox = Sandbox::new();
    sandbox.write("one.csv", "id,start,goal\n=it's,1 2 0 3,1 2 3 0\n");
    sandbox.write("a detour.sh", "echo started >> log; echo '{\"moves\":\"RLR\"}'");
    let run = r#"run --corpus one.csv -s bfs --external "mine=sh 'a detour.sh'" --out run"#;
    let failed = sandbox.npuz(run).exits(1).stdout;
    let message = "instance =it's: mine took 3 moves and should be optimal, but bfs found 1\n";
    let (_, rest) = failed.split_once(message).expect(&failed);

    assert!(sandbox.npuz("verify run").exits(1).stdout.starts_with(message));
    sandbox.npuz("merge run --out merged").exits(1);
    sandbox.npuz("report run");
    assert_eq!(sandbox.read("log"), "started\n", "only `run` starts an external solver");

    let solve = rest.lines().next().unwrap().trim().strip_prefix("npuz ").unwrap();
    sandbox.npuz(solve).exits(1);
    sandbox.npuz(&format!("{run} --guarantee mine=2.5")).exits(1);
    sandbox.npuz(&format!("{run} --guarantee mine=3")).exits(0);
    let row = &sandbox.stored_rows("run")[1];
    assert_eq!([&row["instance"], &row["expanded"], &row["generated"]], ["'=it's", "", ""]);
}

#[test]
fn verify_finds_each_edit_of_the_results_from_the_files_alone() {
    let sandbox = with_boards();
    sandbox.npuz("run --corpus boards.csv -s bfs -s astar --out good").exits(0);
    let results = sandbox.read("good/results.csv");
    let line = |start| results.lines().find(|line| line.starts_with(start)).unwrap();
    let (two, spiral) = (line("two,bfs"), line("spiral,bfs"));
    let longer = two.replace("solved,2,DR,", "solved,4,DUDR,").replace(",tiles,2,", ",tiles,4,");
    for (from, to, found) in [
        ("solved,2,DR,", "solved,2,RD,", "instance two: bfs gave a path that does not replay"),
        (two, &longer, "instance two: bfs took 4 moves and should be optimal"),
        ("solved,2,DR,", "unsolvable,,,", "instance two: bfs says that there is no solution"),
        (&format!("{spiral}\n"), "", "instance spiral: 1 run is missing, of bfs"),
    ] {
        sandbox.copy_run(&sandbox.path("good"), "bad");
        sandbox.tamper("bad/results.csv", from, to);
        let output = sandbox.npuz("verify bad").exits(1);
        assert!(output.stdout.starts_with(found), "{}", output.stdout);
    }

    // The status must tell of the failure even when nobody reads the words.
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let unread = sandbox.command("verify bad").stdout(writer).output().unwrap();
    assert_eq!(unread.status.code(), Some(1));
    sandbox.npuz("verify nowhere").exits(2).says("nowhere has no manifest.json");
}

#[test]
#[cfg(unix)]
fn every_solvers_faults_are_counted_and_all_can_be_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("b.csv", sandbox.npuz("corpus --shape 2x3 --kind uniform --count 30").stdout);
    sandbox.write("denier.sh", "echo '{\"moves\":null}'");
    let solvers = "--external 'crasher=sh -c \"exit 3\"' --external 'denier=sh denier.sh' -s bfs";
    let some = sandbox.npuz(&format!("run --corpus b.csv {solvers} --out run")).exits(1).stdout;
    let all = sandbox.npuz("verify run --all").exits(1).stdout;
    for (output, listed) in [(some, 3), (all, 30)] {
        let counts = "crasher: crashed on 30 instances\ndenier: wrong on 30 instances\nFAILED";
        assert!(output.contains(counts), "{output}");
        assert_eq!(output.matches(": denier says that there is no solution").count(), listed);
    }
}

#[test]
#[cfg(unix)]
fn a_length_alone_is_stored_without_moves_and_checked_against_the_optimum() {
    let sandbox = with_boards();
    let run = "run --corpus boards.csv --id two,spiral -s bfs --out run";
    let mine = "--external 'mine=echo 2' --protocol mine=numbers";
    let output = sandbox.npuz(&format!("{run} {mine}")).exits(1).stdout;
    assert!(output.contains("instance spiral: mine claims 2 moves, but the known distance is 4"));
    assert!(
        output.ends_with("1 agreed; 2 answers have no moves, and were not replayed.\n"),
        "{output}"
    );
    let row = &sandbox.stored_rows("run")[1];
    assert_eq!([&row["solver"], &row["length"], &row["moves"]], ["mine", "2", ""]);
    sandbox.npuz("run --out run --repeats 2").exits(1).says("4 stored, 4 to run");
    assert!(sandbox.npuz("verify run").stdout.contains("mine: wrong on 1 instance\n"));
}

#[test]
#[cfg(unix)]
fn beside_other_jobs_only_a_search_on_one_thread_has_a_processor_time() {
    let sandbox = with_boards();
    let solvers = "-s ida-star:threads=2 -s ida-star:threads=01 --id sixteen";
    for (jobs, expected) in [(1, [true, true]), (2, [true, false])] {
        sandbox
            .npuz(&format!("run --corpus boards.csv {solvers} --jobs {jobs} --out {jobs}"))
            .exits(0);
        let mut rows = sandbox.stored_rows(&jobs.to_string());
        rows.sort_by_key(|row| row["solver"].clone());
        assert_eq!(Vec::from_iter(rows.iter().map(|row| !row["cpu_seconds"].is_empty())), expected);
    }
}

#[test]
fn each_row_has_its_own_limits_its_program_and_its_processor_time() {
    let sandbox = with_boards();
    sandbox.npuz("run --corpus boards.csv -s astar --out run").exits(0);
    sandbox.npuz("run --corpus boards.csv -s bfs --node-limit 500 --out run").exits(0);
    let hash = sandbox.stored_manifest("run")["builds"][0]["program_hash"].clone();
    for row in sandbox.stored_rows("run") {
        assert_eq!(row["node_limit"], if row["solver"] == "bfs" { "500" } else { "" });
        assert_eq!(row["program"], hash.as_str().unwrap()[..10]);
        assert_eq!(row["cpu_seconds"].parse::<f64>().is_ok(), cfg!(unix));
    }
}
