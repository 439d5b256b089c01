//! Corpora of pancakes, grids and tiles with costs: read and generated.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use npuz_core::SpecError;
use npuz_core::domain::{Domain, Instance};
use npuz_corpus::{AnyRecipe, Input, Kind, Loaded, ReadError};
use npuz_domains::grid::Grid;
use npuz_domains::pancake::Pancake;
use npuz_domains::tiles::Tiles;
use tempfile::TempDir;

pub fn catalogue(spec: &str) -> Result<Arc<dyn Domain>, SpecError> {
    match (spec, Tiles::named(spec)) {
        (_, Some(tiles)) => Ok(Arc::new(tiles)),
        ("pancake", _) => Ok(Arc::new(Pancake)),
        ("grid", _) => Ok(Arc::new(Grid::default())),
        _ => Err(SpecError::new(format!("unknown domain {spec}"))),
    }
}

fn read(domain: &str, text: impl AsRef<[u8]>) -> Result<Loaded, ReadError> {
    let mut input = Input::default();
    input.domain = Some(domain.to_owned()).filter(|spec| !spec.is_empty());
    input.read_stream("f", text.as_ref(), &catalogue)
}

/// `id domain shape: start > goal = distance`, for each instance.
fn spelt(instances: &[Instance]) -> Vec<String> {
    let spell = |Instance { id, problem: it, distance, .. }: &Instance| {
        let distance = distance.map_or(String::new(), |known| format!(" = {known}"));
        format!("{id} {} {}: {} > {}{distance}", it.domain(), it.shape(), it.start(), it.goal())
    };
    instances.iter().map(spell).collect()
}

#[track_caller]
fn all_read_as(domain: &str, expected: &[&str], texts: &[&str]) {
    for text in texts {
        let loaded = read(domain, text).unwrap_or_else(|error| panic!("{error}, in:\n{text}"));
        assert_eq!(spelt(&loaded.instances), expected, "{text}");
    }
}

#[track_caller]
fn all_refused(domain: &str, cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let found = read(domain, text).map(|it| spelt(&it.instances)).map_err(|it| it.to_string());
        assert!(found.as_ref().is_err_and(|it| it.starts_with(expected)), "{text}\n{found:?}");
    }
}

#[test]
fn stacks_are_read_from_lists_tables_and_json() {
    all_read_as(
        "pancake",
        &["1 pancake 3: 3 1 2 > 1 2 3", "2 pancake 4: 1 0 3 2 > 0 1 2 3"],
        &[
            "3 1 2\n1 0 3 2",
            "\u{feff}# mine\r\n[3, 1, 2]\r\n\r\n1\t0\t3\t2 # two\r\n",
            "2\n3 1 2\n1 0 3 2",
            "3\n3 1 2\n4\n1 0 3 2",
            "Stack\n3 1 2\n1 0 3 2",
            "Week 3;;\n\nID;Initial state;Goal\n1;3,1,2;NA\n2;1,0,3,2;",
            "{\"start\": [3, 1, 2]}\n{\"start\": \"1 0 3 2\", \"shape\": 4}",
        ],
    );
    all_read_as(
        "pancake",
        &["1 pancake 3: 3 1 2 > 3 2 1"],
        &["3 1 2 -> 3 2 1", "start,target\n3 1 2,2 1 0", "{'from': [3,1,2], 'my_goal': [3,2,1]}"],
    );
    for sizes in [0..100, 1..129] {
        let stack = sizes.rev().map(|size| size.to_string()).collect::<Vec<_>>().join(" ");
        assert_eq!(read("pancake", &stack).unwrap().instances[0].problem.start(), stack);
    }
}

#[test]
fn a_malformed_stack_is_refused_with_its_line() {
    all_refused(
        "pancake",
        &[
            ("1 2 3\n\n1 3 3", "f:3: pancake 3 appears twice and pancake 2 is missing"),
            ("1 two 3", "f:1: \"two\" is not a pancake"),
            ("4\n3 1 2", "f:2: the stack has 3 pancakes, but its shape says 4"),
            ("2 1\n7", "f:2: a stack has 2 to 128 pancakes"),
            ("# nothing", "f: there is no instance"),
            ("id,start\na,2 1\n\na,1 2", "f:4: the id \"a\" is repeated from line 2"),
            ("start,distance\n2 1,1.5", "f:2: distance: \"1.5\" is not a number of moves"),
            ("start,target\n3 1 2,1 2 2", "f:2: in the goal, pancake 2 appears twice"),
            ("start,Ziel\n3 1 2,3 2 1", "f:2: the field \"Ziel\" holds a state"),
            ("start,goal,end\n2 1,1 2,2 1", "f:2: \"end\" holds a second goal"),
        ],
    );
    all_refused("", &[("domain,start,goal\npancake,2 1,\npancake,2 1", "f:3: this row is short")]);
}

#[test]
fn a_domain_column_is_obeyed_ignored_or_refused_by_what_it_holds() {
    let mixed =
        "id,Domain,start,distance\na,pancake,2 1,1\nb,,1203,1\nc,tiles:sqrt,1203,\"1,7320\"";
    let expected = [
        "a pancake 2: 2 1 > 1 2 = 1",
        "b tiles 2x2: 1 2 0 3 > 1 2 3 0 = 1",
        "c tiles:sqrt 2x2: 1 2 0 3 > 1 2 3 0 = 1.7320",
    ];
    all_read_as("", &expected, &[mixed]);
    let exponent = ["1 tiles:sqrt 2x2: 1 2 0 3 > 1 2 3 0 = 1.732"];
    all_read_as("tiles:sqrt", &exponent, &["start,distance\n1203,1.732E+00"]);
    assert!(!read("", mixed).unwrap().notes.concat().contains("ignored"));
    for other in ["STP", "week 3", "grad", "tiles 8"] {
        let loaded = read("", format!("domain,start\n{other},1203")).unwrap();
        assert_eq!(spelt(&loaded.instances), ["1 tiles 2x2: 1 2 0 3 > 1 2 3 0"]);
        assert!(loaded.notes[0].starts_with("ignored fields such as \"domain\""), "{other}");
    }
    for slip in ["tiles:hevy", "tiles-heavy", "tile:heavy", "heavy", "Pancakes", "pancak", "grids"]
    {
        all_refused("", &[(&format!("domain,start\n{slip},1203"), "f:2: unknown domain")]);
    }
    all_refused("", &[("domain,start\npancake,2 1\nSTP,1203", "f:3: unknown domain STP")]);
    let other = "f:2: this is of the domain pancake, but --domain is tiles:heavy";
    all_refused("tiles:heavy", &[("domain,start\npancake,2 1", other)]);
    let costs = read("tiles:heavy", "start,distance\n1203,1").unwrap().notes.concat();
    assert!(costs.contains("took the known distances for costs in tiles:heavy"), "{costs}");
}

#[test]
fn an_instance_of_any_domain_keeps_its_group_and_its_other_columns() {
    for row in ["pancake,2 1", "tiles:heavy,1203"] {
        let text = format!("domain,start,group,seed,end\n{row},easy,7,12:03:04");
        let instance = read("", text).unwrap().instances.remove(0);
        let columns: Vec<_> = instance.columns.iter().map(|(a, b)| (&**a, &**b)).collect();
        assert_eq!(columns, [("seed", "7"), ("end", "12:03:04")]);
        assert_eq!(instance.group.as_deref(), Some("easy"));
    }
}

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n..T.\n..@.\n";
const SCENARIO: &str = "version 1\n0\tmaps/dao/a.map\t4\t2\t0\t0\t1\t1\t1.41421356\n";

/// What `first` is read as among `files`, with the folder's name left out of any error.
fn in_folder(
    files: &[(&str, &str)],
    first: &str,
    maps: Option<&str>,
) -> Result<Vec<String>, String> {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut input = Input::default();
    input.maps = maps.map(|name| folder.path().join(name));
    let loaded = input.read_paths(&[folder.path().join(first)], &catalogue);
    let prefix = folder.path().join("").display().to_string();
    loaded.map(|it| spelt(&it.instances)).map_err(|error| error.to_string().replace(&prefix, ""))
}

#[test]
fn a_scenario_finds_its_map_beside_it_or_in_the_folder_given() {
    let found = |id: &str| Ok(vec![format!("{id} grid a.map: 0 0 > 1 1 = 1.41421356")]);
    let old = "version 1.0\r\n0 a.map 4 2 0 0 1 1 1.41421356\r\n";
    let table = "domain,map,start,goal,distance\ngrid,a.map,0 0,1 1,1.41421356";
    for (text, place, maps) in [
        (SCENARIO, "a.map", None),
        (SCENARIO, "maps/dao/a.map", None),
        (old, "elsewhere/a.map", Some("elsewhere")),
        (table, "a.map", None),
    ] {
        assert_eq!(in_folder(&[("s", text), (place, MAP)], "s", maps), found("1"), "{text}");
    }
    assert_eq!(
        in_folder(&[("d/a.scen", SCENARIO), ("d/a.map", MAP)], "d", None),
        found("a.scen:1")
    );
}

#[test]
fn a_scenarios_distance_of_0_between_two_cells_is_not_known() {
    let lines = "version 1\n0 a.map 4 2 0 0 3 0 0\n0 a.map 4 2 1 1 1 1 0";
    let found = in_folder(&[("s", lines), ("a.map", MAP)], "s", None).unwrap();
    assert_eq!(found, ["1 grid a.map: 0 0 > 3 0", "2 grid a.map: 1 1 > 1 1 = 0"]);
}

#[test]
fn a_malformed_map_or_scenario_is_refused_with_its_file_and_line() {
    let refusal = |scenario: &str, map: &str| {
        in_folder(&[("s", scenario), ("a.map", map)], "s", None).unwrap_err()
    };
    for (right, wrong, expected) in [
        ("\t1.41421356", "", "s:2: there are 8 fields"),
        ("1.41421356", "far", "s:2: \"far\": a distance is"),
        ("\t1\t1\t", "\t2\t1\t", "s:2: the goal 2 1 is on an obstacle of a.map"),
        ("\t0\t0\t", "\t4\t0\t", "s:2: the start 4 0 is off a.map"),
        ("\t4\t2\t", "\t2\t4\t", "s:2: this says that maps/dao/a.map is 2 wide and 4 high"),
        ("a.map", "b.map", "s:2: the map \"b.map\" is not in"),
    ] {
        let found = refusal(&SCENARIO.replace(right, wrong), MAP);
        assert!(found.starts_with(expected), "{found}");
    }
    for (right, wrong, expected) in [
        ("..@.", "..@", "a.map:6: the row has 3 cells, but the width is 4"),
        ("..T.", "..?.", "a.map:5: '?' at X = 2 is no terrain"),
        ("height 2", "height 3", "a.map:6: the map ends after 2 rows"),
    ] {
        let found = refusal(SCENARIO, &MAP.replace(right, wrong));
        assert!(found.contains(expected), "{found}");
    }
    assert!(refusal(MAP, MAP).starts_with("s: this is a map"));
}

fn generate(domain: &str, shape: &str, kind: Kind, count: Option<u64>) -> Vec<Instance> {
    let mut recipe = AnyRecipe::of(shape, kind);
    recipe.count = count;
    recipe.generate_in(&*catalogue(domain).unwrap(), &|_| ()).unwrap()
}

#[test]
fn all_stacks_of_six_lie_at_the_published_distances() {
    let (all, mut sizes) = (generate("pancake", "6", Kind::All, None), BTreeMap::new());
    all.iter().for_each(|it| *sizes.entry(it.distance.unwrap().to_string()).or_insert(0) += 1);
    // OEIS A092113.
    assert_eq!(Vec::from_iter(sizes.into_values()), [1, 5, 20, 79, 199, 281, 133, 2]);
    assert_eq!(all.iter().map(|it| it.problem.start()).collect::<HashSet<_>>().len(), 720);
}

#[test]
fn a_generated_corpus_reads_back_and_a_larger_count_only_adds() {
    for (domain, shape) in [("pancake", "7"), ("grid", "8x8"), ("tiles:heavy", "2x3")] {
        for kind in [Kind::Uniform, Kind::Walk, Kind::Distance] {
            let [few, many] = [2, 3].map(|count| generate(domain, shape, kind, Some(count)));
            assert!(few.len() < many.len() && few.iter().all(|it| many.contains(it)));
            let mut file = Vec::new();
            npuz_record::write_corpus(&mut file, &many).unwrap();
            assert_eq!(spelt(&read("", file).unwrap().instances), spelt(&many));
        }
    }
}

#[test]
#[ignore = "needs NPUZ_DATA_DIR"]
fn outside_stacks_and_scenarios_load_as_they_are_published() {
    let reference = Path::new(&std::env::var_os("NPUZ_DATA_DIR").unwrap()).join("reference");
    let load = |name| Input::default().read_paths(&[reference.join(name)], &catalogue).unwrap();
    let stacks = load("pancake-hard.csv").instances;
    assert_eq!((stacks.len(), stacks.iter().filter_map(|it| it.distance).count()), (400, 207));
    let heavy = load("korf100-heavy.csv").instances;
    assert_eq!(heavy.iter().filter_map(|it| it.distance?.cost()).sum::<f64>(), 40_416.0);
    let files = fs::read_dir(reference.join("grids")).unwrap().map(|entry| entry.unwrap().path());
    let texts = files.filter_map(|path| fs::read_to_string(path).ok());
    let lines: usize =
        texts.map(|text| text.lines().filter(|it| it.contains(".map")).count()).sum();
    assert_eq!(load("grids").instances.len(), lines);
}
