//! Graphs from files, from a course's table to a run's folder.

use std::fs;

use serde_json::Value;

use crate::program::Sandbox;

/// The challenge's format, with a cycle of free arcs. From 1 to 5 costs 9, and nothing leads to 1.
const ROADS: &str =
    "c roads\np sp 5 7\na 1 2 4\na 2 3 0\na 3 2 0\na 3 4 2\na 1 4 8\na 4 5 3\na 5 5 1\n";
const PLACES: &str = "p aux sp co 5\nv 1 0 0\nv 2 3 0\nv 3 3 0\nv 4 5 0\nv 5 8 0\n";
const TOWNS: &str = "from,to,cost\n=1+1,\"Washington, DC\",2\n\"Washington, DC\",São Paulo,3\n\
    =1+1,São Paulo,6\nSão Paulo,<b>St.Louis,1\n<b>St.Louis,NA,1\n";

#[test]
fn a_query_file_finds_its_graph_and_the_coordinates() {
    let sandbox = Sandbox::new();
    sandbox.write("set/USA-road-t.X.gr", ROADS);
    sandbox.write("set/USA-road-d.X.co", PLACES);
    sandbox.write("set/USA-road-t.X.3.p2p", "c\np aux sp p2p 2\nq 1 5\nq 5 1\n");
    sandbox.write("X.ss", "p aux sp ss 1\ns 2\n");
    assert_eq!(sandbox.npuz("solve set --quiet").exits(0).stdout, "9\n-1\n");
    let row =
        sandbox.npuz("solve set/USA-road-t.X.3.p2p --domain graph:two-way --json").exits(0).stdout;
    assert_eq!(row.matches("\"h_start\":8").count(), 2, "{row}");
    let sources = "solve X.ss --shape set/USA-road-t.X.gr --quiet";
    assert_eq!(sandbox.npuz(&format!("{sources} --goal 5")).exits(0).stdout, "5\n");
    sandbox.npuz(sources).exits(2).says("X.ss:2: this file has only sources");
    sandbox.npuz("solve X.ss --goal 5").exits(2).says("there is no X.gr beside this file");
    sandbox.npuz("solve set/USA-road-t.X.gr").exits(2).says("this is a graph");
}

#[test]
fn bad_input_exits_2_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gr", ROADS);
    sandbox.write("a.p2p", "p aux sp p2p 2\nq 1 5\nq 1 6\n");
    sandbox.write("cut.gr", &ROADS[..ROADS.len() - 12]);
    sandbox.write("minus.csv", "from,to,cost\nA,B,1\nB,A,-2\n");
    sandbox.npuz("solve minus.csv").exits(2).says("minus.csv: this is a graph");
    sandbox.npuz("solve a.p2p").exits(2).says("a.p2p:3: the goal \"6\" is not a node of a.gr");
    sandbox
        .npuz("solve --domain graph --shape cut.gr 1 5")
        .exits(2)
        .says("cut.gr:8: the file ends");
    sandbox
        .npuz("solve --domain graph --shape minus.csv A B")
        .exits(2)
        .says("minus.csv:3: the cost -2");
}

#[test]
fn names_stay_text_from_the_arguments_to_the_results_and_the_figures() {
    let sandbox = Sandbox::new();
    sandbox.write("towns.csv", TOWNS);
    let graph = "--domain graph --shape towns.csv";
    let page = sandbox.npuz(&format!("solve {graph} =1+1 '<b>St.Louis' --figures out")).exits(0);
    assert!(
        page.stdout.contains("\"Washington, DC\" \"São Paulo\" <b>St.Louis"),
        "{}",
        page.stdout
    );
    let (picture, play) = (sandbox.read("out/solution.svg"), sandbox.read("out/play.html"));
    assert!(picture.contains(">Washington, DC<") && picture.contains(">&lt;b&gt;St.Louis<"));
    assert!(!play.contains("<b>St") && sandbox.read("out/solution.csv").contains("'=1+1"));
    let replay =
        format!("replay {graph} 'Washington, DC' --goal NA 'São Paulo' '<b>St.Louis' NA --quiet");
    assert_eq!(sandbox.npuz(&replay).exits(0).stdout, "5\n");

    sandbox.write("trips.csv", "start,goal,distance\n=1+1,NA,7\n\"Washington, DC\",São Paulo,3\n");
    sandbox.npuz(&format!("run --corpus trips.csv {graph} -s astar -s mm --out run")).exits(0);
    assert!(sandbox.read("run/corpus.csv").contains(",'=1+1,NA,7,"));
    assert!(sandbox.read("run/results.csv").contains(",astar:zero,"), "there are no coordinates");
    assert!(sandbox.npuz("verify run").exits(0).stdout.contains("Passed"));
}

#[test]
fn check_heuristic_names_the_node_where_a_table_fails() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "from,to,cost\nS,A,1\nS,B,4\nA,B,1\nB,G,5\nC,G,1\nS,D,1\n");
    let table = |rows: &str| sandbox.write("h.csv", format!("node,h\nS,7\nB,1\nD,inf\n{rows}"));
    let graph = "--domain graph --shape a.csv --goal G";
    table("A,5.5\nC,2\n");
    let output = sandbox.npuz(&format!("check-heuristic table:file=h.csv {graph} --json")).exits(0);
    let findings: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(findings["admissible"]["counterexample"]["board"], "C");
    assert_eq!((&findings["admissible"]["failures"], &findings["boards"]), (&1.into(), &5.into()));
    // C has 2 before an arc of 1 to the goal, A 5.5 before one to B, and S 7 before one to A.
    assert_eq!(findings["consistent"]["failures"], 3);

    // B is expanded too soon, so the optimum takes reopening it.
    let solve = |spec: &str| sandbox.npuz(&format!("solve S {graph} --quiet -s {spec}"));
    assert_eq!(solve("astar:table:file=h.csv").exits(0).stdout, "7\n");
    assert_eq!(solve("astar:table:file=h.csv:reopen=off").exits(0).stdout, "9\n");
    for (rows, message) in [
        ("A,1\n", "h.csv:5: the table ends without \"C\""),
        ("A,1\nZ,1\n", "h.csv:6: the name \"Z\" is not a node"),
        ("A,1\nA,2\n", "h.csv:6: \"A\" has a value already"),
        ("A,-1\n", "h.csv:5: the h -1 is negative"),
    ] {
        table(rows);
        solve("astar:table:file=h.csv").exits(2).says(message);
    }
}

#[test]
fn a_fault_in_a_graph_is_placed_in_its_file_and_not_in_the_argument() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.csv", "from,to,cost\nA,B,-2\n");
    sandbox.npuz("solve --domain graph --shape bad.csv A B").exits(2).says("error: bad.csv:2: ");
}

#[test]
fn a_folder_needs_no_table_to_be_checked_and_notices_when_that_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("set/a.csv", "from,to,cost\nS,G,5\n");
    sandbox.write("set/trips.csv", "domain,shape,start,goal\ngraph,a.csv,S,G\n");
    let run = |h: u32| {
        sandbox.write("h.csv", format!("node,h\nS,{h}\n"));
        sandbox.npuz("run --corpus set -s astar:table:file=h.csv -s dijkstra --out run")
    };
    run(3).exits(0);
    run(4).says("another version");
    fs::remove_file(sandbox.path("h.csv")).unwrap();
    sandbox.npuz("verify run").exits(0);
    sandbox.npuz("report run").exits(0);
    let trace = sandbox.npuz("solve --domain graph --shape set/a.csv S G -s mm:zero --trace");
    assert!(trace.exits(0).stdout.contains("     1        0        0        0  S\n"));
}

#[test]
fn a_folder_is_checked_from_its_own_copy_of_a_graph_that_stayed_on_disk() {
    let sandbox = Sandbox::new();
    let comments = format!("c {}\n", "x".repeat(1 << 16)).repeat(260);
    sandbox.write("in/a.gr", (comments + ROADS).replace('\n', "\r\n"));
    sandbox.write("in/a.co", PLACES);
    sandbox.write("in/a.p2p", "p aux sp p2p 1\nq 1 5\n");
    sandbox.npuz("run --corpus in/a.p2p --out run").exits(0);
    fs::remove_dir_all(sandbox.path("in")).unwrap();
    assert!(sandbox.npuz("verify run").exits(0).stdout.contains("Passed"));
    sandbox.write("run/maps/a.co", PLACES.replace("8 0", "7 0"));
    sandbox.npuz("verify run").exits(2).says("not the corpus that the run was made on");
}

#[test]
fn the_conformance_kit_passes_searches_from_either_end_and_depth_first() {
    let arguments = "check-solver --domain graph astar nbs bts --boards 1 --node-limit 300";
    assert_eq!(Sandbox::new().npuz(arguments).exits(0).stdout.matches(" passed as ").count(), 3);
}
