//! The checks, `explore` and `pdb` beyond unit-cost tiles, and the published costs of each domain.

use std::collections::HashMap;
use std::fs;

use serde_json::Value;

use crate::program::{Sandbox, outside_data};

const QUICKLY: &str = "--boards 1 --node-limit 300";

#[test]
fn check_solver_passes_the_right_solvers_in_each_kind_of_domain() {
    let sandbox = Sandbox::new();
    for target in ["tiles:sqrt --shape 2x3", "pancake", "pancake --shape 40", "grid"] {
        let arguments = format!("check-solver --domain {target} astar:weight=1,2 {QUICKLY}");
        let verdicts = sandbox.npuz(&arguments).exits(0).stdout;
        assert_eq!(verdicts.matches(" passed as ").count(), 2, "{verdicts}");
    }
}

#[test]
fn check_solver_names_the_stack_that_an_outside_program_gets_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("lazy.sh", r#"echo '{"moves":""}'"#);
    let arguments = "check-solver --domain pancake --external 'lazy=sh lazy.sh'";
    let verdict = sandbox.npuz(arguments).exits(1).stdout;
    assert!(verdict.starts_with("lazy FAILED: in pancake of shape 2, from '1 0'"), "{verdict}");
}

#[test]
fn what_makes_no_sense_in_a_domain_is_refused_with_the_reason() {
    let sandbox = Sandbox::new();
    for (arguments, reason) in [
        ("check-solver bfs --domain grid", "domains in which every move costs 1"),
        ("check-solver astar:gap", "gap is not a heuristic of tiles"),
        ("check-heuristic manhattan --domain pancake --shape 5", "choose from zero, gap"),
        ("check-heuristic gap --domain pancake --shape 3x3", "give their number"),
        ("check-heuristic manhattan --domain tiles:heavy --shape 3x4 --all", "up to 10 cells"),
        ("check-heuristic pdb:groups=1-3:reflect=on --domain tiles:heavy --shape 2x2", "overest"),
        ("explore --domain tiles:sqrt --shape 2x2 --chart a.svg", "are costs"),
        ("explore --domain tiles:hevy --shape 2x2", "tiles:heavy"),
        ("pdb build gap --domain pancake --shape 5", "gap keeps no tables"),
    ] {
        assert_eq!(sandbox.npuz(arguments).exits(2).says(reason).stdout, "");
    }
}

#[test]
fn a_run_says_why_a_solver_is_unsupported_and_titles_each_space_in_words() {
    let sandbox = Sandbox::new();
    let rows = ["tiles,2x2,1 2 0 3,", "hanoi,3,AAA,", "grid:four-way,random-4x6-0-1,0 0,2 1"];
    sandbox.write("mixed.csv", format!("domain,shape,start,goal\n{}\n", rows.join("\n")));
    let output = sandbox.npuz("run --corpus mixed.csv -s bfs -s astar:pdb --out out").exits(0);
    let output = output.says("astar:pdb is unsupported on instance 1: pdb needs");
    for title in ["Towers of Hanoi, 3 disks", "4×6 map, 0% blocked (four-way)"] {
        assert!(output.stdout.contains(title), "{}", output.stdout);
    }
}

#[test]
fn check_heuristic_takes_every_state_of_a_small_space_and_a_sample_of_a_large_one() {
    let sandbox = Sandbox::new();
    sandbox.write("room.map", "type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n");
    for (arguments, states) in [
        ("linear-conflict --domain tiles:inverse --shape 2x3 --goal spiral", Some(360)),
        ("gap:ignore=1 --domain pancake --shape 5", Some(120)),
        ("octile --domain grid --shape room.map --goal '0 0'", Some(4)),
        ("gap --domain pancake --shape 12 --count 100", None),
    ] {
        let output = sandbox.npuz(&format!("check-heuristic --json {arguments}")).exits(0);
        let findings: Value = serde_json::from_str(&output.stdout).unwrap();
        let holds = ["admissible", "consistent", "updates"].map(|key| &findings[key]["holds"]);
        assert_eq!(holds, [true; 3], "{findings}");
        assert_eq!(findings["boards"].as_u64().filter(|_| findings["complete"] == true), states);
    }
}

#[test]
fn explore_counts_the_states_at_each_cost() {
    let sandbox = Sandbox::new();
    let rows = |flags: &str| {
        let output = sandbox.npuz(&format!("explore --domain {flags}")).exits(0).stdout;
        output.strip_prefix("distance,states\n").unwrap().trim().replace('\n', " ")
    };
    // OEIS A092113.
    assert_eq!(rows("pancake --shape 5 --chart a.svg"), "0,1 1,4 2,12 3,35 4,48 5,20");
    assert!(sandbox.read("a.svg").contains("<svg"));
    // Round the ring one way the tiles move in the order 2, 1, 3, and the other way 3, 1, 2.
    assert_eq!(rows("tiles:heavy --shape 2x2 --max-distance 6"), "0,1 2,1 3,2 4,1 6,2");
    assert_eq!(rows("grid --shape random-2x2-0-1 --goal '0 0'"), "0,1 1,2 1.414213562,1");
}

#[test]
fn explore_refuses_a_space_that_does_not_fit_and_says_what_would() {
    let sandbox = Sandbox::new();
    for target in ["pancake --shape 9", "tiles:sqrt --shape 3x3"] {
        let command = format!("explore --domain {target} --memory-limit 1MiB");
        let refused = sandbox.npuz(&command).exits(2);
        assert_eq!(refused.stdout, "");
        let offer = refused.stderr.rsplit("; ").next().unwrap().replace("should fit", "");
        assert!(sandbox.npuz(&format!("{command} {offer}")).exits(0).stdout.lines().count() > 4);
    }
}

#[test]
fn the_tables_of_other_costs_are_built_ahead_and_removed_apart_from_the_plain_ones() {
    let sandbox = Sandbox::new();
    let listed = || sandbox.npuz("pdb list").exits(0).stdout;
    sandbox.npuz("pdb build 1-5 --shape 2x3").exits(0);
    sandbox.npuz("pdb build 1-5 --shape 2x3 --domain tiles:heavy").exits(0);
    assert_eq!(sandbox.npuz("pdb check").exits(0).stdout.matches(": sound").count(), 2);
    let solve = "solve '1 2 3 / 0 4 5' --domain tiles:heavy --json -s astar:pdb:groups=1-5";
    let solved = sandbox.npuz(solve).exits(0);
    assert!(!solved.stderr.contains("building") && solved.stdout.contains(r#""h_start":9,"#));
    sandbox.npuz("pdb remove 1-5 --shape 2x3 --domain tiles:heavy").exits(0);
    assert!(listed().lines().count() == 1 && !listed().contains("-w"));
}

#[test]
fn a_known_distance_is_right_to_its_digits_even_if_it_took_root_two_in_single_precision() {
    let sandbox = Sandbox::new();
    // 32 + 48√2 is 99.88225099, which Moving AI publishes as 99.8822.
    let solve = "solve --domain grid --shape random-49x81-0-1 '0 0' --goal '80 48' -s astar";
    for (distance, status) in [("99.8822", 0), ("99.8823", 0), ("99.8821", 1), ("99.882250", 1)] {
        sandbox.npuz(&format!("{solve} --distance {distance}")).exits(status);
    }
}

type Record = HashMap<String, String>;

fn records(text: &str) -> Vec<Record> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The rows of a run that passes, in which every solver solves every instance.
fn solved(sandbox: &Sandbox, arguments: &str) -> Vec<Record> {
    sandbox.npuz(&format!("run {arguments} --out run")).exits(0);
    let rows = records(&sandbox.read("run/results.csv"));
    assert!(rows.iter().all(|row| row["status"] == "solved"));
    rows
}

/// The results of `solvers` on the `wanted` rows of `file`, whose costs must be the published ones.
fn assert_published_costs(file: &str, wanted: fn(&Record) -> bool, solvers: &str) -> Vec<Record> {
    let path = outside_data(&format!("reference/{file}"));
    let published = records(&fs::read_to_string(&path).unwrap()).into_iter().filter(wanted);
    let costs: HashMap<_, _> =
        published.map(|it| (it["id"].clone(), it["distance"].clone())).collect();
    let ids: Vec<String> = costs.keys().map(|id| format!("--id {id}")).collect();
    let arguments = format!("--corpus '{}' {} {solvers}", path.display(), ids.join(" "));
    let rows = solved(&Sandbox::new(), &arguments);
    assert_eq!(rows.len(), costs.len() * solvers.matches("-s ").count());
    for row in &rows {
        assert_eq!(row["cost"], costs[&row["instance"]], "{row:?}");
    }
    rows
}

#[test]
#[ignore = "needs the outside data"]
fn outside_heavy_korf_12_and_19_take_the_nodes_of_snlemons_search_and_the_root() {
    let wanted = |row: &Record| ["12", "19"].contains(&&*row["id"]);
    let rows = assert_published_costs("korf100-heavy.csv", wanted, "-s ida-star --jobs 1");
    let counts: Vec<[&str; 3]> = rows
        .iter()
        .map(|row| ["instance", "expanded", "generated"].map(|key| &*row[key]))
        .collect();
    assert_eq!(counts, [["12", "176933", "353087"], ["19", "52282746", "108061838"]]);
}

#[test]
#[ignore = "needs the outside data"]
fn outside_the_first_20_of_korfs_100_have_their_published_costs_with_heavy_tiles() {
    let wanted = |row: &Record| row["id"].parse::<u32>().unwrap() <= 20;
    let rows = assert_published_costs("korf100-heavy.csv", wanted, "-s astar:pdb-6-6-3 --jobs 2");
    assert_eq!(rows.len(), 20);
}

#[test]
#[ignore = "needs the outside data"]
fn outside_hard_stacks_have_their_known_distances() {
    let is_known = |row: &Record| !row["distance"].is_empty();
    assert_eq!(
        assert_published_costs("pancake-hard.csv", is_known, "-s ida-star --jobs 2").len(),
        207
    );
}

#[test]
#[ignore = "needs the outside data"]
fn outside_every_scenario_of_moving_ai_has_its_published_cost() {
    const SOLVERS: [&str; 6] = [
        "astar",
        "astar:differential",
        "bae-star:differential",
        "jps",
        "jps:table=on",
        "jps:differential:table=on",
    ];
    let mut scenarios = 0;
    for map in ["arena", "den312d", "den520d", "Berlin_0_256", "random512-10-0"] {
        let path = outside_data(&format!("reference/grids/{map}.map.scen"));
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().skip(1).filter_map(|line| line.split_whitespace().last());
        let published: Vec<f64> = lines.map(|cost| cost.parse().unwrap()).collect();
        let flags = format!("--corpus '{}' -s {} --jobs 2", path.display(), SOLVERS.join(" -s "));
        let rows = solved(&Sandbox::new(), &flags);
        assert_eq!(rows.len(), SOLVERS.len() * published.len());
        for row in &rows {
            let published = published[row["instance"].parse::<usize>().unwrap() - 1];
            // Some are written to six digits only.
            let error = (row["cost"].parse::<f64>().unwrap() - published).abs();
            assert!(error <= 5.1e-6 * published, "{row:?} is not {published}");
        }
        scenarios += rows.len();
    }
    assert_eq!(scenarios, SOLVERS.len() * 3968);
}
