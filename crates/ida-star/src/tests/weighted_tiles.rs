//! The tuned version against the textbook on tiles with costs, for IDA* and for budgeted search.

use npuz_core::graph::Specialised;
use npuz_core::graph::{Cost, Found, Graph, Heuristic, Informed, path_cost};
use npuz_core::{
    Bytes, Counts, Kernel, Limits, Measurement, Meter, Move, Packed16, Packed25, Puzzle, State,
    Stop,
};
use npuz_core::{Tile, TileGraph};
use npuz_domains::tiles::{Costs, WeightedHeuristic};
use npuz_testing::as_shipped;
use npuz_testing::{configured, for_all, puzzle, puzzles};
use proptest::sample::select;

use super::{BLANK_FIRST, tunings};
use crate::execution::{self, Driver};
use crate::f_formula::FFormula;
use crate::iteration::{Ending, Iteration, Root, Tree};
use crate::textbook::Textbook;
use crate::{Bts, IdaStar, bts, deepening};

type Outcome = (Result<Option<Vec<Move>>, Stop>, Measurement);

fn outcome(
    limits: Limits,
    search: impl FnOnce(&mut Meter) -> Result<Option<Vec<Move>>, Stop>,
) -> Outcome {
    let mut meter = Meter::new(limits);
    (search(&mut meter), meter.finish())
}

fn with_costs<S: State>(puzzle: &Puzzle, costs: Costs) -> TileGraph<S, false> {
    TileGraph::with_costs(puzzle, costs.by_tile(puzzle.shape().area()), costs.are_real())
}

fn tile_costs<S: State>(graph: &TileGraph<S, false>) -> Vec<Cost> {
    graph.shape().cells().map(|tile| graph.tile_cost(Tile(tile.0))).collect()
}

/// Runs `driver` on the textbook's tree and on every tuned one.
fn assert_textbook<S: State>(
    graph: &TileGraph<S, false>,
    manhattan: &WeightedHeuristic,
    driver: Driver<Move>,
) {
    // IDA* under real costs may need all but endless time.
    let limits = Limits::NONE.with_nodes(20_000);
    let (expected, textbook) = outcome(limits, |meter| {
        driver(&mut Textbook::new(graph, manhattan, FFormula::Plain, meter), meter)
    });
    for tuning in tunings() {
        let tiles = (graph.puzzle(), tile_costs(graph));
        let (found, tuned) =
            outcome(limits, |meter| execution::search_tiles(tiles, tuning, meter, driver));
        assert_eq!(found, expected, "{tuning:?}");
        if found.is_ok() {
            let counts = |of: &Measurement| (of.counts, of.layers.clone(), of.counters.clone());
            assert_eq!(counts(&tuned), counts(&textbook), "{tuning:?}");
        }
    }
}

fn assert_textbook_in_every_search<S: State>((puzzle, costs): (Puzzle, Costs)) {
    let manhattan = WeightedHeuristic::manhattan(puzzle.goal(), costs);
    let graph = with_costs::<S>(&puzzle, costs);
    let root = Root::new(&graph, manhattan.estimate(&graph, &graph.start()), FFormula::Plain);
    assert_textbook(&graph, &manhattan, &|tree, meter| deepening::search(tree, root, meter));
    assert_textbook(&graph, &manhattan, &|tree, meter| bts::search(&graph, tree, root, meter));
    if !root.is_goal {
        let bound = root.f + 12 * tile_costs(&graph).iter().max().unwrap();
        assert_textbook(&graph, &manhattan, &|tree, meter| {
            spend_budgets(&graph, tree, bound, meter)
        });
    }
}

/// Searches far above the optimum, from goal to goal, with a layer for each budget.
fn spend_budgets<G: Graph>(
    graph: &G,
    tree: &mut dyn Tree<G::Move>,
    mut bound: Cost,
    meter: &mut Meter,
) -> Found<G> {
    let mut from = Vec::new();
    for (nth, budget) in (0_u32..).zip([0, 1, 77, 1500, 6000]) {
        meter.begin_layer(nth);
        match tree.search(Iteration { from: &from, bound, budget, expected: 6000 }, meter)? {
            Ending::Goal(moves) => (bound, from) = (path_cost(graph, &moves) - 1, moves),
            Ending::Exhausted { next_bound } => meter.count("next bounds", next_bound),
            Ending::OverBudget => meter.count("over budget", 1),
        }
    }
    Ok(Some(from))
}

#[test]
fn every_kernel_gives_the_textbook_counts_and_moves_under_any_costs() {
    let with_costs = |shapes, moves| (puzzles(shapes, moves), select(&Costs::ALL));
    let shapes = "1x1 1x16 9x1 2x2 2x3 4x2 3x3 2x5 3x4 4x3 5x3 2x8 8x2 4x4";
    for_all(70, with_costs(shapes, 30), assert_textbook_in_every_search::<Packed16>);
    for_all(
        15,
        with_costs("5x5 3x6 7x3 2x12 4x6", 40),
        assert_textbook_in_every_search::<Packed25>,
    );
    for_all(2, with_costs("6x6 1x40", 40), assert_textbook_in_every_search::<Bytes>);
}

fn korf(
    start: &str,
    costs: Costs,
    search: &(impl Informed + Specialised<TileGraph<Packed16, false>>),
) -> Outcome {
    let puzzle = puzzle("4x4", start, BLANK_FIRST);
    let manhattan = WeightedHeuristic::manhattan(puzzle.goal(), costs);
    outcome(Limits::NONE, |meter| {
        as_shipped(search, &with_costs(&puzzle, costs), &manhattan, meter)
    })
}

const KORF_12: &str = "14 1 9 6 4 8 12 5 7 2 3 0 10 11 13 15";
const KORF_19: &str = "7 11 8 3 14 0 6 15 1 4 13 9 5 12 2 10";

/// The counts are those of snlemons/search, which does not count the start.
#[test]
fn heavy_tiles_give_the_published_counts() {
    for options in ["", "kernel=plain", "kernel=portable"] {
        let (_, measured) = korf(KORF_12, Costs::Heavy, &configured::<IdaStar>(options));
        assert_eq!(measured.counts, Counts { expanded: 176_933, generated: 353_086 + 1 });
    }
}

#[test]
#[ignore = "searches 50 million nodes with each kernel"]
fn slow_heavy_korf_19_gives_the_published_counts() {
    for (options, kernel) in
        [("", Kernel::fastest().name()), ("kernel=portable:threads=2", "portable")]
    {
        let (_, measured) = korf(KORF_19, Costs::Heavy, &configured::<IdaStar>(options));
        assert_eq!(measured.counts, Counts { expanded: 52_282_746, generated: 108_061_837 + 1 });
        assert_eq!(measured.kernel, Some(kernel));
    }
}

#[test]
fn bts_is_ida_star_to_the_node_where_iterations_double() {
    let (bts, ida) = (
        korf(KORF_12, Costs::Unit, &Bts::default()),
        korf(KORF_12, Costs::Unit, &IdaStar::default()),
    );
    assert_eq!((bts.0, bts.1.counts), (ida.0, ida.1.counts));
}

#[test]
fn bts_uses_the_fastest_kernel_under_fractional_costs_and_the_portable_one_under_roots() {
    assert_eq!(
        korf(KORF_12, Costs::Fractional, &Bts::default()).1.kernel,
        Some(Kernel::fastest().name())
    );
    assert_eq!(korf(KORF_12, Costs::Sqrt, &Bts::default()).1.kernel, Some("portable"));
}
