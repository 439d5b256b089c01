//! The tuned version against the textbook under unit costs, and both against published counts.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use npuz_core::graph::{Heuristic, Informed};
use npuz_core::{
    Answer, Board, Bytes, Counts, Kernel, Limits, Meter, Packed16, Packed25, Puzzle, State, Stop,
    TileGraph, Watch,
};
use npuz_heuristics::{LinearConflict, PerTile, WalkingDistance};
use npuz_pdb::{Cache, Catalogue, PatternDatabase, Reflect};
use npuz_testing::{Outcome, Patchy, board, configured, distances, for_all, puzzle, puzzles};
use npuz_testing::{as_shipped, value};

use super::{BLANK_FIRST, tunings};
use crate::f_formula::FFormula;
use crate::iteration::Root;
use crate::pruning::Automaton;
use crate::tuned::{Tuned, Tuning, UnitCosts};
use crate::{IdaStar, deepening};

pub fn by_textbook<S: State>(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<S>>,
    limits: Limits,
) -> Outcome {
    Outcome::of(puzzle, limits, |meter| {
        configured::<IdaStar>("kernel=plain").search(&TileGraph::<S>::new(puzzle), heuristic, meter)
    })
}

pub fn by_tuned<S: State>(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<S>>,
    limits: Limits,
    (tuning, gpu): (Tuning, Option<&npuz_gpu::Counter>),
) -> Outcome {
    by_tuned_pruning::<S>(puzzle, heuristic, limits, (tuning, gpu), None)
}

pub fn by_tuned_pruning<S: State>(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<S>>,
    limits: Limits,
    (tuning, gpu): (Tuning, Option<&npuz_gpu::Counter>),
    automaton: Option<&Automaton>,
) -> Outcome {
    let (problem, unit_costs) = (TileGraph::<S>::new(puzzle), UnitCosts(heuristic));
    Outcome::of(puzzle, limits, |meter| {
        let root = Root::noted(&problem, heuristic, FFormula::Plain, meter);
        let mut tree =
            Tuned::new(&problem, &unit_costs, tuning, meter).with_gpu(gpu).pruned_by(automaton);
        deepening::search(&mut tree, root, meter).map(Answer::from)
    })
}

fn assert_textbook<S: State>(
    puzzle: &Puzzle,
    heuristic: &impl Heuristic<TileGraph<S>>,
    limits: Limits,
) -> Outcome {
    let textbook = by_textbook::<S>(puzzle, heuristic, limits);
    for tuning in tunings() {
        by_tuned::<S>(puzzle, heuristic, limits, (tuning, None)).assert_equals(&textbook);
    }
    textbook
}

fn assert_textbook_with_manhattan<S: State>(puzzle: Puzzle) {
    assert_textbook::<S>(&puzzle, &PerTile::manhattan(puzzle.goal()), Limits::NONE);
}

fn shipped(options: &str, puzzle: &Puzzle, limits: Limits) -> Outcome {
    let (problem, manhattan) =
        (TileGraph::<Packed16>::new(puzzle), PerTile::manhattan(puzzle.goal()));
    Outcome::of(puzzle, limits, |meter| {
        as_shipped(&configured::<IdaStar>(options), &problem, &manhattan, meter)
    })
}

#[test]
fn every_kernel_gives_the_textbook_counts_and_moves() {
    let shapes = "1x1 1x16 9x1 2x2 2x3 4x2 3x3 2x5 3x4 4x3 5x3 2x8 8x2 4x4";
    for_all(150, puzzles(shapes, 42), assert_textbook_with_manhattan::<Packed16>);
    for_all(30, puzzles("5x5 3x6 7x3 2x12 4x6", 42), assert_textbook_with_manhattan::<Packed25>);
    for_all(10, puzzles("16x16 6x6 1x256", 36), assert_textbook_with_manhattan::<Bytes>);
}

#[test]
fn linear_conflict_and_walking_distance_give_the_textbook_counts_and_moves() {
    let shapes = "1x5 2x2 2x3 4x2 3x3 2x5 5x2 3x4 4x3 3x5 5x3 4x4 2x8 4x5";
    for_all(80, puzzles(shapes, 46), |puzzle| {
        assert_textbook::<Packed25>(&puzzle, &LinearConflict::new(puzzle.goal()), Limits::NONE);
    });
    for_all(20, puzzles("1x9 2x3 4x2 3x3 2x5 3x4 4x3 4x4", 46), |puzzle| {
        let walking_distance = WalkingDistance::new(puzzle.goal()).unwrap();
        assert_textbook::<Packed16>(&puzzle, &walking_distance, Limits::NONE);
    });
}

#[test]
fn pattern_databases_give_the_textbook_counts_and_moves() {
    // Of the last, one has a dense table, and one has five groups, which the kernel leaves to the walk.
    for (cases, shapes, groups) in [
        (12, "3x3", "1-3/4-6/7,8"),
        (12, "3x4 6x2", "1-4/5-8/9-11"),
        (12, "4x4", "1-4/5-8/9-12/13-15"),
        (3, "2x5", "1-5/6-9"),
        (3, "4x4", "1-3/4-6/7-9/10-12/13-15"),
    ] {
        for_all(cases, puzzles(shapes, 60), |puzzle| {
            let database = database(puzzle.goal(), groups, Reflect::IfPossible);
            assert_textbook::<Packed16>(&puzzle, &database, Limits::NONE.with_nodes(100_000));
        });
    }
}

pub fn database(goal: &Board, groups: &str, reflect: Reflect) -> PatternDatabase {
    let (groups, regions) =
        groups.strip_suffix(":regions=on").map_or((groups, false), |it| (it, true));
    let catalogue = groups.parse::<Catalogue>().unwrap().knowing_regions(regions);
    PatternDatabase::new(goal, &catalogue, reflect, &Cache::none(), &|_| {}).unwrap()
}

#[test]
fn heuristics_without_a_slack_kernel_give_the_textbook_counts_and_moves() {
    for_all(25, puzzles("2x3 3x3 3x4", 17), |puzzle| {
        let goal = puzzle.goal();
        assert_textbook::<Packed16>(&puzzle, &PerTile::zero(goal), Limits::NONE);
        assert_textbook::<Packed16>(&puzzle, &PerTile::misplaced(goal), Limits::NONE);
        assert_textbook::<Packed16>(&puzzle, &Patchy(PerTile::manhattan(goal)), Limits::NONE);
    });
}

#[test]
fn the_boards_furthest_from_their_manhattan_distance_give_the_textbook_counts() {
    let goal = board("2x4", "1 2 3 4 5 6 7 0");
    let manhattan = PerTile::manhattan(&goal);
    let mut boards: Vec<_> = distances(&goal).into_iter().collect();
    boards.sort_by_key(|(board, distance)| distance - value::<Packed16>(&manhattan, board));
    for (start, distance) in boards.into_iter().rev().take(3) {
        let puzzle = Puzzle::new(start, goal.clone()).unwrap();
        assert_eq!(
            assert_textbook::<Packed16>(&puzzle, &manhattan, Limits::NONE).length(),
            distance
        );
    }
}

#[test]
#[ignore = "searches hundreds of millions of nodes with each kernel"]
fn slow_a_board_with_more_slack_than_a_node_holds_gives_the_textbook_counts() {
    let puzzle = puzzle("2x5", "6 2 3 0 5 1 7 8 9 4", "1 2 3 4 5 6 7 8 9 0");
    let outcome =
        assert_textbook::<Packed16>(&puzzle, &PerTile::manhattan(puzzle.goal()), Limits::NONE);
    assert_eq!((outcome.measured.h_start, outcome.length()), (Some(4), 46));
}

#[test]
fn a_solution_may_be_several_times_longer_than_a_subtree_remembers() {
    for length in [30, 31, 32, 62, 99] {
        let numbers = String::from_iter((1..=length).map(|tile| format!("{tile} ")));
        let shape = format!("1x{}", length + 1);
        let puzzle = puzzle(&shape, &format!("0 {numbers}"), &format!("{numbers}0"));
        let manhattan = PerTile::manhattan(puzzle.goal());
        assert_eq!(assert_textbook::<Bytes>(&puzzle, &manhattan, Limits::NONE).length(), length);
    }
}

#[test]
fn lengths_are_the_true_distances_on_every_2x3_board() {
    let goal = board("2x3", "4 0 5 1 3 2");
    for (start, distance) in distances(&goal) {
        assert_eq!(
            shipped("", &Puzzle::new(start, goal.clone()).unwrap(), Limits::NONE).length(),
            distance
        );
    }
}

/// Instance 2 of Korf (1985), whose table gives the nodes generated.
pub fn korf_2() -> Puzzle {
    puzzle("4x4", "13 5 4 10 9 12 8 14 2 3 7 1 0 15 11 6", BLANK_FIRST)
}

#[test]
fn the_counts_are_those_of_korfs_table() {
    for options in ["", "kernel=portable", "threads=2"] {
        let outcome = shipped(options, &korf_2(), Limits::NONE);
        assert_eq!(outcome.length(), 55);
        assert_eq!(outcome.measured.counts, Counts { expanded: 7_855_093, generated: 15_300_442 });
    }
}

#[test]
fn a_node_limit_stops_exactly_the_searches_that_need_more() {
    for_all(25, puzzles("3x3 3x4 4x4", 40), |puzzle| {
        let manhattan = PerTile::manhattan(puzzle.goal());
        let needed = shipped("", &puzzle, Limits::NONE).measured.counts.expanded;
        for nodes in [needed, needed.saturating_sub(1), needed / 2] {
            let outcome =
                assert_textbook::<Packed16>(&puzzle, &manhattan, Limits::NONE.with_nodes(nodes));
            assert_eq!(outcome.result.is_ok(), nodes == needed);
        }
    });
}

#[test]
fn a_search_that_would_take_minutes_ends_at_its_time_limit_or_when_cancelled() {
    let puzzle = puzzle("4x4", "15 14 13 12 11 10 9 8 7 6 5 4 3 1 2 0", BLANK_FIRST);
    let limits = Limits::NONE.with_time(Duration::from_millis(30));
    for options in ["", "threads=2", "kernel=plain"] {
        assert_eq!(shipped(options, &puzzle, limits).result, Err(Stop::TimeLimit));
    }
    let mut meter =
        Meter::new(Limits::NONE).watched(Arc::new(Watch::new(AtomicBool::new(true).into())));
    let manhattan = PerTile::manhattan(puzzle.goal());
    let result = as_shipped(
        &IdaStar::default(),
        &TileGraph::<Packed16>::new(&puzzle),
        &manhattan,
        &mut meter,
    );
    assert_eq!(result, Err(Stop::Interrupted));
}

#[test]
fn the_kernel_noted_is_the_fastest_that_ran() {
    let kernel =
        |options, puzzle: &Puzzle, limits| shipped(options, puzzle, limits).measured.kernel;
    let easy = puzzle("3x3", "4 1 3 7 2 6 0 5 8", "1 2 3 4 5 6 7 8 0");
    assert_eq!(kernel("", &easy, Limits::NONE), Some("portable"));
    assert_eq!(kernel("kernel=plain:threads=2", &easy, Limits::NONE), Some("plain"));
    assert_eq!(kernel("", &easy, Limits::NONE.with_memory(10_000)), Some("plain"));
    assert_eq!(kernel("weight=2", &easy, Limits::NONE), Some("plain"));
    let some = Limits::NONE.with_nodes(200_000);
    assert_eq!(kernel("", &korf_2(), some), Some(Kernel::fastest().name()));
    assert_eq!(kernel("kernel=portable", &korf_2(), some), Some("portable"));
}

#[test]
fn the_stacks_stay_within_the_room_that_is_asked_for() {
    let outcome =
        shipped("", &korf_2(), Limits::NONE.with_memory(npuz_store::Threads::BYTES_EACH as u64));
    assert_eq!((outcome.length(), outcome.measured.kernel), (55, Some(Kernel::fastest().name())));
    assert!(outcome.measured.peak_bytes > 100_000);
}
