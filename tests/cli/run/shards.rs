//! Splitting a run, and joining it again.

use std::collections::BTreeSet;

use super::{BOARDS, with_boards};
use crate::program::Sandbox;

const RUN: &str = "run --corpus boards.csv -s astar -s bidir-bfs --repeats 2";

/// A sandbox with the shards `s/1` to `s/N`.
fn sharded(count: usize) -> Sandbox {
    let sandbox = with_boards();
    for index in 1..=count {
        sandbox.npuz(&format!("{RUN} --shard {index}/{count} --out s/{index}")).exits(0);
    }
    sandbox
}

#[test]
fn shards_merged_in_any_order_equal_a_whole_run_but_for_timings() {
    let sandbox = sharded(3);
    assert_eq!(
        sandbox.npuz("verify s/3").exits(0).stdout,
        "Shard 3/3. Passed: of 1 instance, 1 agreed.\n"
    );
    for (folder, instances) in [("s/1", 2), ("s/2", 2), ("s/3", 1)] {
        let rows = sandbox.stored_rows(folder);
        let ids: BTreeSet<&String> = rows.iter().map(|row| &row["instance"]).collect();
        assert_eq!((ids.len(), rows.len()), (instances, instances * 4));
    }
    sandbox.npuz(&format!("{RUN} --out whole")).exits(0);
    sandbox.npuz("merge s/1 s/2 s/3 --out forwards").exits(0);
    sandbox.npuz("merge s/3 s/1 s/2 s/1 --out shuffled").exits(0);
    assert_eq!(sandbox.snapshot("forwards"), sandbox.snapshot("shuffled"));
    assert_eq!(sandbox.untimed_rows("forwards"), sandbox.untimed_rows("whole"));
    assert_eq!(sandbox.stored_manifest("forwards"), sandbox.stored_manifest("whole"));
}

#[test]
fn a_merge_names_what_is_missing_and_can_be_made_again_when_it_is_there() {
    let sandbox = sharded(2);
    let partial =
        sandbox.npuz("merge s/1 s/never-ran --out s/all").exits(1).says("missing shards: 2/2");
    assert!(partial.stdout.contains("instance eleven: 4 runs are missing"), "{}", partial.stdout);
    sandbox.npuz("merge s/1 s/2 s/typo --out s/all").exits(2).says("s/typo has no manifest.json");

    let cpu = sandbox.stored_manifest("s/2")["machines"][0]["cpu"].to_string();
    sandbox.tamper("s/2/manifest.json", &format!("\"cpu\": {cpu}"), "\"cpu\": \"Z80\"");
    sandbox.npuz("merge s/2 s/1 --out s/all").exits(0).says("different CPUs").says("Z80");
    assert_eq!(sandbox.stored_rows("s/all").len(), 20);
}

#[test]
fn foreign_and_conflicting_rows_are_refused_before_anything_is_written() {
    let sandbox = sharded(2);
    sandbox.write("other.csv", BOARDS.replace("eleven", "twelve"));
    sandbox.npuz("run --corpus other.csv -s astar --shard 2/2 --out other").exits(0);
    sandbox
        .npuz("merge s/1 other --out merged")
        .exits(2)
        .says("other holds a run on another corpus");

    for (file, from, to, cause) in [
        ("results.csv", "solved,2,DR,2,2,", "solved,2,DR,2,3,", "conflicts with its row in"),
        ("results.csv", "\ntwo,", "\neleven,", "results.csv:2: a foreign row"),
        ("results.csv", "\ntwo,", "\nthree,", "results.csv:2: a foreign row"),
        ("manifest.json", "\"compiler\": \"", "\"compiler\": \"old ", "--mix-builds"),
    ] {
        sandbox.copy_run(&sandbox.path("s/1"), "copy");
        sandbox.tamper(&format!("copy/{file}"), from, to);
        sandbox.npuz("merge s/1 s/2 copy --out merged").exits(2).says(cause);
        assert!(!sandbox.path("merged").exists());
    }
    sandbox.npuz("merge s/2 copy --out merged --mix-builds").exits(0);
}

#[test]
fn a_merge_into_the_shards_parent_keeps_the_row_that_got_further() {
    let sandbox = with_boards();
    let shard = "run --corpus boards.csv -s bfs --shard 1/1 --out run/shards/1";
    sandbox.npuz(&format!("{shard} --node-limit 100")).exits(0);
    sandbox.npuz("merge run/shards/1 --out run").exits(0);
    assert!(sandbox.read("run/results.csv").contains("node-limit"));
    sandbox.npuz(shard).exits(0);
    sandbox.npuz("merge run/shards/1 --out run").exits(0).says("retried");
    assert_eq!(sandbox.untimed_rows("run"), sandbox.untimed_rows("run/shards/1"));
}
