use std::sync::atomic::AtomicBool;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use npuz_core::{Kernel, Limits, Measurement, Meter, Options, Stop, StopCheck, Watch};
use npuz_cube::{CubeGraph, Cubies, Metric, Turn, scramble};
use npuz_store::Threads;

use super::{METRICS, Oracle, solver, walk};
use crate::batch::Subtree;
use crate::node::Node;
use crate::numbering::Numbering;
use crate::size::{Corners, Order, Size};
use crate::table::Reader;
use crate::turns::{Rules, cost};
use crate::{DualIdaStar, kernel};

/// Scrambles that vcube has shown to be as short as can be.
const SHORTEST: [&str; 6] = [
    "U2 L' R U2 L2 U D2 R' D2",
    "R2 D2 B R' F2 L U2 D2 R F'",
    "D B R2 F D' R F' D2 R U2",
    "R' F' D' R' F2 D' B D F' R D2",
    "L' F' U L U' B' L D' R F L2",
    "B' R U' R2 U2 B' U F U2 B' L R",
];

/// Solves `cube`, and checks that the moves are legal and do solve it.
fn run(
    solver: &DualIdaStar,
    cube: Cubies,
    metric: Metric,
    mut meter: Meter,
) -> Result<(Vec<Turn>, Measurement), Stop> {
    let turns = solver.solve(&CubeGraph::solving(cube, metric), &mut meter)?.unwrap();
    assert_eq!(turns.iter().fold(cube, |cube, &turn| cube.after(turn)), Cubies::SOLVED);
    assert!(turns.iter().all(|&turn| metric.turns().any(|legal| legal == turn)));
    Ok((turns, meter.finish()))
}

fn solved(solver: &DualIdaStar, cube: Cubies, metric: Metric) -> (Vec<Turn>, Measurement) {
    run(solver, cube, metric, Meter::new(Limits::NONE)).unwrap()
}

/// Each kernel that this processor runs, with one thread and with three.
fn every_way() -> impl Iterator<Item = DualIdaStar> {
    let kernels = Kernel::ALL.into_iter().filter(|&it| kernel::count(it).is_ok());
    kernels.flat_map(|kernel| {
        ["1", "3"].map(|threads| {
            let mut solver = solver();
            solver.kernel = kernel;
            solver.threads =
                Threads::configure(&Options::from_iter([("threads", threads)])).unwrap();
            solver
        })
    })
}

#[test]
fn lengths_are_those_of_breadth_first_search() {
    for metric in METRICS {
        let oracle = Oracle::new(metric, |cube| *cube, 4);
        let nearest = oracle.near_goal.iter().filter(|&(_, &distance)| distance <= 3);
        for (&cube, &distance) in nearest {
            assert_eq!(solved(&solver(), cube, metric).0.len(), usize::from(distance));
        }
        for seed in 0..60 {
            let cube = walk(metric, 5 + seed as usize % 4, seed);
            let length = solved(&solver(), cube, metric).0.len() as u8;
            assert_eq!(oracle.distance(cube, length.saturating_sub(4)), Some(length), "{seed}");
        }
    }
}

/// Turns of opposite faces are where the rules of the two ends could rule out each other's order.
#[test]
fn no_solution_is_lost_between_the_two_ends() {
    for metric in METRICS {
        for seed in 0..300_usize {
            let (mut cube, mut length, mut digits) = (Cubies::SOLVED, 0, seed * 7919);
            for axis in [seed % 3, (seed + 1) % 3, (seed + 2 + seed / 3 % 2) % 3] {
                for turn in
                    [Turn::ALL[6 * axis + digits % 3], Turn::ALL[6 * axis + 3 + digits / 3 % 3]]
                {
                    cube = cube.after(turn);
                    length += usize::from(cost(turn, metric));
                }
                digits /= 9;
            }
            assert!(solved(&solver(), cube, metric).0.len() <= length, "{metric:?} {seed}");
        }
    }
}

#[test]
fn lengths_are_those_of_another_optimal_solver() {
    for moves in SHORTEST {
        let (turns, measured) = solved(&solver(), scramble(moves).unwrap(), Metric::Face);
        assert_eq!(turns.len(), moves.split(' ').count(), "{moves}");
        assert_eq!(measured.peak_states, Some(turns.len() as u64 + 1));
    }
}

#[test]
fn every_kernel_and_number_of_threads_gives_the_same_counts_and_moves() {
    let cases =
        [(SHORTEST[2], Metric::Face), (SHORTEST[5], Metric::Face), (SHORTEST[3], Metric::Quarter)];
    for (moves, metric) in cases {
        let outcomes = Vec::from_iter(every_way().map(|solver| {
            let (turns, measured) = solved(&solver, scramble(moves).unwrap(), metric);
            assert_eq!(measured.kernel, Some(solver.kernel.name()));
            (turns, measured.layers)
        }));
        assert!(outcomes.iter().all(|outcome| *outcome == outcomes[0]), "{outcomes:?}");
    }
}

/// The tables with twists take too long to build, but kernels must also agree on made-up entries.
#[test]
fn the_kernels_read_the_same_entries_of_other_tables() {
    let noise = Vec::from_iter(
        (0..100_003_u32).map(|nth| (nth.wrapping_mul(nth).wrapping_mul(0x9e37_79b9) >> 24) as u8),
    );
    let cube = walk(Metric::Face, 30, 0);
    for size in [Size::SMALL, Size { corners: Corners::Layers, order: Order::All }] {
        let (numbering, codes) =
            (Numbering::new(size), noise.repeat(size.bytes() as usize / noise.len() + 1));
        let floors = Vec::from_iter(codes[..size.lines()].iter().map(|it| it % 4));
        let subtree = Subtree {
            root: &Node::root(&cube, 8),
            table: Reader { numbering: &numbering, codes: &codes, floors: &floors, base: 3 },
            rules: &Rules::new(Metric::Face),
            stop_check: &StopCheck::default(),
            most_expanded: u64::MAX,
        };
        let kernels = Kernel::ALL.into_iter().filter_map(|it| kernel::count(it).ok()?);
        let counts = Vec::from_iter(kernels.map(|count| count(subtree).unwrap().unwrap()));
        assert!(counts[0].expanded > 500 && counts.iter().all(|it| *it == counts[0]), "{counts:?}");
    }
}

#[test]
fn a_node_limit_stops_exactly_the_runs_that_need_more() {
    let cube = scramble(SHORTEST[5]).unwrap();
    let needed = solved(&solver(), cube, Metric::Face).1.counts.expanded;
    for solver in every_way().filter(|it| it.kernel != Kernel::Plain) {
        let stop = |nodes| {
            run(&solver, cube, Metric::Face, Meter::new(Limits::NONE.with_nodes(nodes))).err()
        };
        assert_eq!(
            [needed, needed - 1, 0].map(stop),
            [None, Some(Stop::NodeLimit), Some(Stop::NodeLimit)]
        );
    }
}

#[test]
fn the_clock_and_the_watch_stop_a_search_that_would_take_days() {
    let cube = walk(Metric::Face, 100, 0);
    for solver in every_way() {
        let timed = Meter::new(Limits::NONE.with_time(Duration::from_millis(100)));
        assert_eq!(run(&solver, cube, Metric::Face, timed).err(), Some(Stop::TimeLimit));
        let watched =
            Meter::new(Limits::NONE).watched(Arc::new(Watch::new(AtomicBool::new(true).into())));
        assert_eq!(run(&solver, cube, Metric::Face, watched).err(), Some(Stop::Interrupted));
    }
}

#[test]
fn a_larger_table_is_taken_only_for_a_long_solution() {
    let (mut solver, larger) = (solver(), Size { corners: Corners::Layers, order: Order::Some });
    solver.sizes.push(larger);
    let bytes = |moves| solved(&solver, scramble(moves).unwrap(), Metric::Face).1.table_bytes;
    assert_eq!(bytes(SHORTEST[0]), Some(Size::TINY.bytes()));
    assert_eq!(bytes(SHORTEST[1]), Some(Size::TINY.bytes() + larger.bytes()));
}

#[test]
fn a_trace_has_every_expansion_and_its_parent() {
    let (sender, visits) = mpsc::channel();
    let meter = Meter::new(Limits::NONE).followed(move |visit| sender.send(visit).unwrap());
    let (_, measured) =
        run(&solver(), scramble(SHORTEST[0]).unwrap(), Metric::Face, meter).unwrap();
    let visits = Vec::from_iter(visits);
    assert_eq!(visits.len() as u64, measured.counts.expanded);
    for (nth, visit) in visits.iter().enumerate() {
        let parent = visits[..nth].iter().rfind(|it| it.g + 1.0 == visit.g);
        assert_eq!(visit.parent.as_ref(), parent.map(|it| &it.state));
    }
}
