//! Searches on a GPU against the textbook, and against published counts.

use std::cell::Cell;
use std::time::Duration;

use npuz_core::graph::{self, Zero};
use npuz_core::graph::{Heuristic, Specialised};
use npuz_core::{
    Algorithm, Counts, Kernel, Limits, Meter, Packed16, Packed25, Puzzle, State, Stop, TileGraph,
};
use npuz_gpu::{Counter, Sizes, Tables};
use npuz_heuristics::PerTile;
use npuz_pdb::Reflect;
use npuz_testing::as_shipped;
use npuz_testing::{Outcome, configured, for_all, gpu_number, puzzle, puzzles};

use super::unit_tiles::{by_textbook, by_tuned, by_tuned_pruning, database, korf_2};
use super::{BLANK_FIRST, pruning};
use crate::pruning::Automaton;
use crate::tuned::Tuning;
use crate::{Bts, IdaStar};

/// Sends even tiny iterations to the device: as shipped, with a queue that is nearly always full, and
/// with stacks that overflow. Says whether the search was large enough for that.
fn assert_textbook(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<Packed25>>,
    limits: Limits,
) -> bool {
    let textbook = by_textbook::<Packed25>(puzzle, heuristic, limits);
    let device = npuz_gpu::device(gpu_number()).unwrap();
    let tables = Tables::of(heuristic.structure(), puzzle.shape()).unwrap();
    // Beside the plain kernel there is no slack kernel to keep small iterations.
    let tuning = Tuning { least_for_gpu: 300, ..Tuning::new(Kernel::Plain, 1) };
    let kernels = [
        Sizes::for_device(device, &tables),
        Sizes { groups: 1, stack: 128, queue: 3 },
        Sizes { groups: 2, stack: 4, queue: 40 },
    ]
    .map(|sizes| {
        let counter = Counter::new(device, puzzle.goal(), &tables, sizes).unwrap();
        let outcome = by_tuned::<Packed25>(puzzle, heuristic, limits, (tuning, Some(&counter)));
        outcome.assert_equals(&textbook);
        outcome.measured.kernel
    });
    kernels == [Some("gpu"); 3]
}

/// Runs `test` on puzzles of these shapes, of which a third or more must reach the device.
fn for_puzzles(cases: u32, (shapes, moves): (&str, usize), test: impl Fn(&Puzzle) -> bool) {
    let on_device = Cell::new(0);
    for_all(cases, puzzles(shapes, moves), |puzzle| {
        on_device.set(on_device.get() + u32::from(test(&puzzle)));
    });
    assert!(3 * on_device.get() >= cases, "{} of {cases} on {shapes}", on_device.get());
}

/// Most walks lead to a search that needs fewer.
const SOME: Limits = Limits::NONE.with_nodes(60_000);

#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_gives_the_textbook_counts_and_moves_with_a_cost_for_each_tile() {
    let shapes = "1x25 2x2 4x2 3x3 2x5 3x4 4x3 5x3 2x8 8x2 4x4 3x6 7x3 2x12 4x6 5x5";
    for_puzzles(120, (shapes, 70), |it| assert_textbook(it, &PerTile::manhattan(it.goal()), SOME));
    for_puzzles(20, ("3x3 3x4 5x5", 30), |it| {
        assert_textbook(it, &PerTile::misplaced(it.goal()), SOME)
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_gives_the_textbook_counts_and_moves_with_pattern_databases() {
    for (shapes, groups) in [
        ("3x4 6x2", "1-5/6-8/9-11"),
        ("4x4", "1-4/5-8/9-12/13-15"),
        ("4x3", "1-5/6-8/9-11+1,4,7,10/2,5/8,11/3,6,9:regions=on"),
        ("5x5", "1-3/4-6/7-9/10-12/13-15/16-18/19-21/22,23/24"),
    ] {
        for_puzzles(16, (shapes, 90), |it| {
            assert_textbook(it, &database(it.goal(), groups, Reflect::IfPossible), SOME)
        });
    }
}

#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_gives_the_counts_and_moves_of_the_plain_version_when_it_prunes() {
    fn assert_plain(puzzle: &Puzzle, heuristic: &impl Heuristic<TileGraph<Packed25>>) -> bool {
        let automaton = Automaton::get(puzzle.shape(), pruning::LENGTH).unwrap();
        let tables = Tables::of(heuristic.structure(), puzzle.shape())
            .unwrap()
            .pruned_by(Some(automaton.links()));
        let device = npuz_gpu::device(gpu_number()).unwrap();
        let counter =
            Counter::new(device, puzzle.goal(), &tables, Sizes::for_device(device, &tables));
        let tuning = Tuning { least_for_gpu: 300, ..Tuning::new(Kernel::Plain, 1) };
        let means = (tuning, Some(&counter.unwrap()));
        let outcome =
            by_tuned_pruning::<Packed25>(puzzle, heuristic, SOME, means, Some(&automaton));
        outcome.assert_equals(&pruning::plain(puzzle, heuristic, SOME));
        outcome.measured.kernel == Some("gpu")
    }
    for_puzzles(40, ("9x1 2x5 5x2 3x4 4x4 5x5", 70), |it| {
        assert_plain(it, &PerTile::manhattan(it.goal()))
    });
    for_puzzles(10, ("4x4", 90), |it| {
        assert_plain(it, &database(it.goal(), "1-4/5-8/9-12/13-15:regions=on", Reflect::IfPossible))
    });
}

#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_stops_at_a_node_limit_exactly_the_searches_that_need_more() {
    for_puzzles(25, ("3x4 4x4", 60), |puzzle| {
        let manhattan = PerTile::manhattan(puzzle.goal());
        let needed = by_textbook::<Packed25>(puzzle, &manhattan, SOME).measured.counts.expanded;
        [needed, needed.saturating_sub(1), needed / 2]
            .map(|nodes| assert_textbook(puzzle, &manhattan, Limits::NONE.with_nodes(nodes)))[0]
    });
}

/// As a spec runs it, which must reach the device and equal the textbook.
fn assert_shipped<S: State>(puzzle: &Puzzle, heuristic: &impl Heuristic<TileGraph<S>>) -> Counts {
    let outcome = shipped::<S>(puzzle, heuristic, Limits::NONE);
    assert_eq!(outcome.measured.kernel, Some("gpu"));
    outcome.assert_equals(&by_textbook::<S>(puzzle, heuristic, Limits::NONE));
    outcome.measured.counts
}

fn shipped<S: State>(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<S>>,
    limits: Limits,
) -> Outcome {
    let ida: IdaStar = configured(&format!("kernel=gpu:device={}", gpu_number()));
    let graph = TileGraph::<S>::new(puzzle);
    let ida = ida.set_up(&graph, heuristic).unwrap().unwrap();
    Outcome::of(puzzle, limits, |meter| as_shipped(&ida, &graph, heuristic, meter))
}

/// Instances 2, 5 and 6 of Korf (1985), whose table gives the nodes generated.
#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_gives_the_counts_of_korfs_table() {
    let korf = |start| puzzle("4x4", start, BLANK_FIRST);
    for (puzzle, generated) in [
        (korf_2(), 15_300_442),
        (korf("4 7 14 13 10 3 9 12 11 5 6 15 1 2 8 0"), 11_020_325),
        (korf("14 7 1 9 12 3 6 15 8 11 2 5 10 0 4 13"), 32_201_660),
    ] {
        let manhattan = PerTile::manhattan(puzzle.goal());
        let counts = assert_shipped::<Packed16>(&puzzle, &manhattan);
        assert_eq!(counts.generated, generated);
    }
}

/// Korf and Felner (2002) do not count the start.
#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_gives_korf_and_felners_count_on_their_instance_38() {
    let goal: Vec<String> = (0..25).map(|tile| tile.to_string()).collect();
    let start = "10 3 24 12 0 7 8 11 14 21 22 23 2 1 9 17 18 6 20 4 13 15 5 19 16";
    let puzzle = puzzle("5x5", start, &goal.join(" "));
    let database = database(puzzle.goal(), "pdb-6-6-6-6", Reflect::On);
    let counts = assert_shipped::<Packed25>(&puzzle, &database);
    assert_eq!(counts.generated, 38_173_507 + 1);
}

#[test]
#[ignore = "needs an OpenCL device"]
fn gpu_leaves_small_searches_to_the_processor_and_ends_large_ones_at_the_time_limit() {
    let easy = puzzle("3x3", "4 1 3 7 2 6 0 5 8", "1 2 3 4 5 6 7 8 0");
    let outcome = shipped::<Packed16>(&easy, &PerTile::manhattan(easy.goal()), Limits::NONE);
    assert_eq!((outcome.length(), outcome.measured.kernel), (6, Some("portable")));

    let hard = puzzle("4x4", "15 14 13 12 11 10 9 8 7 6 5 4 3 1 2 0", BLANK_FIRST);
    let limits = Limits::NONE.with_time(Duration::from_secs(1));
    let outcome = shipped::<Packed16>(&hard, &PerTile::misplaced(hard.goal()), limits);
    assert_eq!((outcome.result, outcome.measured.kernel), (Err(Stop::TimeLimit), Some("gpu")));
}

#[test]
fn a_device_is_refused_where_no_kernel_serves() {
    let refusal = |options: &[(&str, &str)]| {
        IdaStar::configure(&options.iter().copied().collect()).unwrap_err().to_string()
    };
    assert!(refusal(&[("device", "1")]).contains("add kernel=gpu"));
    assert!(refusal(&[("kernel", "gpu"), ("weight", "2")]).contains("leave out kernel"));
    assert!(Bts::configure(&[("kernel", "gpu")].into_iter().collect()).is_err());

    let (ida, puzzle) = (configured::<IdaStar>("kernel=gpu"), korf_2());
    let (as_graph, meter) = (TileGraph::<Packed16>::new(&puzzle), &mut Meter::new(Limits::NONE));
    let found = graph::Informed::search(&ida, &as_graph, &Zero, meter);
    assert!(matches!(found, Err(Stop::Unsupported(_))));
}
