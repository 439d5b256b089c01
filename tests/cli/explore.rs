//! `npuz explore`.

use std::collections::BTreeMap;

use crate::program::{Output, Sandbox, outside_data};

fn counts(output: &Output) -> Vec<u64> {
    let mut lines = output.stdout.lines();
    assert_eq!(lines.next(), Some("distance,states"));
    let states = |(distance, line): (usize, &str)| {
        line.strip_prefix(&format!("{distance},")).unwrap().parse().unwrap()
    };
    lines.enumerate().map(states).collect()
}

#[test]
fn the_twelve_boards_of_2x2_form_a_ring() {
    let output = Sandbox::new().npuz("explore --shape 2x2").exits(0).says("blank-last");
    assert_eq!(counts(&output), [1, 2, 2, 2, 2, 2, 1]);
}

#[test]
fn the_goal_decides_the_counts() {
    let explore = |flags| counts(&Sandbox::new().npuz(&format!("explore {flags}")).exits(0));
    assert_eq!(explore("--shape 1x5 --goal '1 0 2 3 4'"), [1, 2, 1, 1]);
    assert_eq!(explore("--shape 3x3 --goal spiral --max-distance 2"), [1, 4, 8]);
    // Reinefeld (1993): two boards of the 8-puzzle need 31 moves.
    let corner = explore("--shape 3x3 --goal blank-first --max-distance 4000000000");
    assert_eq!((corner.len(), corner[31], corner.iter().sum()), (32, 2, 181_440_u64));
}

#[test]
fn a_request_that_cannot_fit_prints_no_rows_and_says_what_would() {
    let sandbox = Sandbox::new();
    let refused = sandbox.npuz("explore --shape 4x4 --memory-limit 2MiB").exits(2).says("1.3 TiB");
    assert_eq!(refused.stdout, "");
    let offer = refused.stderr.split("; ").nth(1).unwrap().replace("should fit", "");
    let output = sandbox.npuz(&format!("explore --shape 4x4 --memory-limit 2MiB {offer}")).exits(0);
    assert!(counts(&output).len() > 15);
}

#[test]
fn a_chart_is_written_and_a_bad_place_for_it_is_refused_before_the_work() {
    let sandbox = Sandbox::new();
    sandbox.npuz("explore --shape 2x3 --chart depths.svg").exits(0);
    assert!(sandbox.read("depths.svg").contains("<svg"));
    let refused = sandbox.npuz("explore --shape 2x3 --chart no/depths.svg").exits(2);
    assert_eq!(refused.says("no/depths.svg").stdout, "");
}

#[test]
fn a_goal_of_another_shape_is_refused() {
    Sandbox::new().npuz("explore --shape 3x3 --goal '1 2 3 0'").exits(2).says("3x3");
}

#[test]
#[ignore = "enumerates two spaces of 239,500,800 states"]
fn slow_every_board_of_twelve_cells_is_reached_once() {
    for (shape, furthest) in [("3x4", 53), ("2x6", 80)] {
        let command = format!("explore --shape {shape} --memory-limit 40MiB");
        let counts = counts(&Sandbox::new().npuz(&command).exits(0));
        assert_eq!((counts.len() - 1, counts.iter().sum()), (furthest, 239_500_800_u64));
    }
}

#[test]
#[ignore = "needs the outside data"]
fn outside_explore_matches_every_published_series() {
    /// Larger layers would pass 3 GiB, or take minutes.
    const LARGEST: u64 = 150_000_000;
    let mut series: BTreeMap<_, Vec<u64>> = BTreeMap::new();
    let mut file = csv::Reader::from_path(outside_data("reference/depths.csv")).unwrap();
    for row in file.deserialize() {
        let (shape, goal, distance, states, complete, _): (
            String,
            String,
            usize,
            _,
            String,
            String,
        ) = row.unwrap();
        let published = series.entry((shape, goal, complete == "yes")).or_default();
        assert_eq!(distance, published.len());
        published.push(states);
    }
    assert!(!series.is_empty());
    for ((shape, goal, is_complete), published) in series {
        let within_reach = published.iter().take_while(|&&states| states <= LARGEST).count();
        let mut command = format!("explore --shape {shape} --goal '{goal}' --memory-limit 3GiB");
        if !is_complete || within_reach < published.len() {
            command += &format!(" --max-distance {}", within_reach - 1);
        }
        let output = Sandbox::new().npuz(&command).exits(0);
        assert_eq!(counts(&output), published[..within_reach], "{command}");
    }
}
