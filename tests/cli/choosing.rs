//! Sweeps of solvers, named corpora, and choosing instances for a run.

use std::collections::BTreeSet;

use crate::program::Sandbox;

const BOARDS: &str = "\
id,start,distance,group
1,1 2 3 4 5 6 7 0 8,1,easy
2,1 2 3 4 5 6 0 7 8,2,easy
3,1 2 3 0 5 6 4 7 8,3,easy
10,0 2 3 1 5 6 4 7 8,4,hard
odd,2 1 3 4 5 6 7 8 0,-1,hard
open,2 0 3 1 5 6 4 7 8,,
";

/// The values of a column in the rows of a folder, each once and in order.
fn column(sandbox: &Sandbox, folder: &str, name: &str) -> String {
    let rows = sandbox.stored_rows(folder);
    let values: BTreeSet<&str> = rows.iter().map(|row| &*row[name]).collect();
    Vec::from_iter(values).join(" ")
}

fn with_boards() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("b.csv", BOARDS);
    sandbox
}

#[test]
fn instances_are_chosen_by_id_group_and_distance() {
    let sandbox = with_boards();
    for (n, (flags, ids)) in [
        ("--id 2-10", "10 2 3"),
        ("--id 1,o*", "1 odd open"),
        ("--group hard", "10 odd"),
        ("--min-distance 3", "10 3"),
        ("--group easy --max-distance 2 --id 2-3", "2"),
    ]
    .into_iter()
    .enumerate()
    {
        sandbox.npuz(&format!("run --corpus b.csv -s astar {flags} --out r{n}")).exits(0);
        assert_eq!(column(&sandbox, &format!("r{n}"), "instance"), ids, "{flags}");
    }
}

#[test]
fn a_choice_that_misses_is_refused_with_what_there_is() {
    let sandbox = with_boards();
    for (flags, cause) in [
        ("--id 1,4-9", "no instance has the id \"4-9\""),
        ("--group eazy", "did you mean `easy`?"),
        ("--min-distance 5", "distances go from 1 to 4"),
        ("--group hard --id 1", "none has both"),
    ] {
        sandbox.npuz(&format!("run --corpus b.csv {flags} --out r")).exits(2).says(cause);
        assert!(!sandbox.path("r").exists());
    }
}

#[test]
fn a_corpus_has_a_name_and_a_choice_of_its_own_and_keeps_its_solvers_when_narrowed() {
    let sandbox = with_boards();
    let experiment = r#"
        [[corpus]]
        name = "stacks"
        domain = "pancake"
        shape = 5
        kind = "uniform"
        count = 2
        solvers = ["ida-star"]

        [[corpus]]
        name = "rest"
        files = "b.csv"
        only = { ids = [1, "open"] }
        solvers = ["astar:weight=2,3"]
    "#;
    sandbox.write("e.toml", experiment);
    sandbox.npuz("run e.toml --group rest --out rest").exits(0);
    assert_eq!(column(&sandbox, "rest", "instance"), "open");
    let swept = "astar:manhattan:weight=2 astar:manhattan:weight=3";
    assert_eq!(column(&sandbox, "rest", "solver"), swept);

    sandbox.npuz("run e.toml --group stacks --group easy --out both").exits(0);
    assert_eq!(sandbox.stored_rows("both").len(), 2 + 2);
    assert_eq!(column(&sandbox, "both", "solver"), format!("{swept} ida-star:gap"));

    sandbox.write("e.toml", experiment.replace("[1,", "[4,"));
    sandbox.npuz("run e.toml --out none").exits(2).says("e.toml:13: no instance has the id");
}

#[test]
fn a_sweep_is_every_combination_and_leaves_the_groups_of_a_database_whole() {
    let sandbox = with_boards();
    let sweeps = "-s astar:manhattan,linear-conflict:weight=1.5,2,3 \
                  -s ida-star:pdb:groups=1,2,3,4/5-8:reflect=on,off";
    sandbox.npuz(&format!("run --corpus b.csv --id 3 {sweeps} --out r")).exits(0);
    let solvers = column(&sandbox, "r", "solver");
    assert_eq!(solvers.split(' ').count(), 6 + 2);
    assert!(solvers.contains("astar:linear-conflict:weight=1.5 "));
    assert!(solvers.contains("ida-star:pdb:groups=1,2,3,4/5-8:reflect=off "));

    let solved = sandbox.npuz(&format!("solve 123456708 --json {sweeps}")).exits(0);
    assert_eq!(solved.stdout.lines().count(), 6 + 2);
    sandbox.npuz("solve 123456708 -s astar:weight=2,x").exits(2).says("not \"x\"");
}
