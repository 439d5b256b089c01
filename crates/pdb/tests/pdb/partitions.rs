//! Partitions as users write them, and those that are refused.

use npuz_core::{NamedGoal, Stop};
use npuz_pdb::{Cache, Catalogue, PatternDatabase, Reflect};

#[test]
fn groups_are_read_loosely_and_written_in_one_way() {
    let partition: Catalogue = " 4, 2 1,3 / 8,5-5 / 6-7,".parse().unwrap();
    assert_eq!(partition.to_string(), "1-4/5,8/6-7");
    assert_eq!("PDB-7-8".parse::<Catalogue>().unwrap().to_string(), "pdb-7-8");
}

#[test]
fn each_named_partition_fills_its_square() {
    let shapes = Catalogue::NAMES.iter().map(|name| name.parse::<Catalogue>().unwrap().square());
    let shapes: Vec<String> = shapes.map(|shape| shape.unwrap().to_string()).collect();
    assert_eq!(shapes, ["4x4", "4x4", "4x4", "5x5", "5x5"]);
}

#[test]
fn a_malformed_partition_is_refused_with_its_cause() {
    let cases = [
        ("", "a group is empty"),
        ("1-4//5-8", "a group is empty"),
        ("0-4/5-8", "0 is the blank"),
        ("1-4/4-8", "tile 4 comes twice"),
        ("1-3/5-8", "tile 4 is missing"),
        ("4-1/5-8", "4-1 runs backwards"),
        ("1-4/5-25", "past the limit of 25 cells"),
        ("1-99999999999999999999999", "is not a tile or a range"),
        ("1-4;5-8", "`1-4;5-8` is not a tile"),
        ("1,\u{1b}[2J", "`\\u{1b}[2J` is not a tile"),
        ("pdb-8-7", "did you mean `pdb-7-8`?"),
    ];
    for (text, cause) in cases {
        let error = text.parse::<Catalogue>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text:?} gave: {error}");
    }
}

#[test]
fn what_cannot_be_built_is_refused_before_any_work() {
    let cases = [
        ("pdb-7-8", "3x3", "pdb-7-8 is for 4x4 boards"),
        ("pdb-7-8", "2x8", "pdb-7-8 is for 4x4 boards"),
        ("1-4/5-7", "3x3", "hold 7 tiles, but a 3x3 board has 8"),
        ("1-4/5-9", "3x3", "hold 9 tiles, but a 3x3 board has 8"),
        ("pdb-6-6-6-6", "6x6", "go up to 25 cells"),
        ("1-2/3-14/15", "4x4", "a group of 12 tiles on a 4x4 board has 871782912000 entries"),
        ("1-24", "5x5", "past the limit of 4 GiB"),
    ];
    for (groups, shape, cause) in cases {
        let goal = NamedGoal::BlankLast.board(shape.parse().unwrap());
        let (groups, cache) = (groups.parse().unwrap(), Cache::none());
        let built = PatternDatabase::new(&goal, &groups, Reflect::Off, &cache, &|notice| {
            panic!("work began: {notice:?}")
        });
        assert!(matches!(&built, Err(Stop::Unsupported(why)) if why.contains(cause)), "{built:?}");
    }
}

#[test]
fn several_partitions_are_written_with_plus_and_must_all_be_whole() {
    let parsed = |text: &str| text.parse::<Catalogue>().map_err(|error| error.to_string());
    assert_eq!(parsed("2,1/3 + 3,2/1").unwrap().to_string(), "1-2/3+2-3/1");
    assert!(parsed("1,2/3+1/2").unwrap_err().contains("hold 3 tiles, and 1/2 hold 2"));
    assert!(parsed("1,2/3+").unwrap_err().contains("a group is empty"));
    assert!(parsed(&["1-3"; 17].join("+")).unwrap_err().contains("past the limit of 16"));
}
