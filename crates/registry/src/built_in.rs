//! The domains, algorithms and heuristics of npuz.
//!
//! A new search takes a line in `with_built_in_searches`, and another in `compiled.rs`.

mod cube;
mod differential;
mod graphs;
mod grids;
mod hanoi;

use npuz_astar::{AStar, Dijkstra};
use npuz_bfs::Bfs;
use npuz_bidir_bfs::BidirBfs;
use npuz_bidirectional::{BaeStar, Mm, Mme, Nbs};
use npuz_core::domain::Problem;
use npuz_core::{
    About, Board, Bytes, OptionDoc, Options, Packed16, Packed25, Properties, Stop, TileGraph,
};
use npuz_domains::pancake::{Gap, MAX_PANCAKES, Pancake, PancakeProblem};
use npuz_domains::tiles::{Costs, TileProblem, Tiles, WeightedHeuristic};
use npuz_heuristics::{Disorder, LinearConflict, PerTile, WalkingDistance};
use npuz_ida_star::{Bts, IdaStar, Iddfs};
use npuz_suboptimal::{AnytimeAStar, BatchAStar, Beam, Dfs, Dps, Ees, Greedy, RowByRow};

use crate::built::{Wrap, in_view};
use crate::entries::{AlgorithmEntry, HeuristicEntry, ZERO};
use crate::{Registry, Setup, compiled};

/// Other names that specs may use, and the names that results give instead.
pub const ALGORITHM_ALIASES: &[(&str, &str)] = &[("ucs", "dijkstra")];
pub const HEURISTIC_ALIASES: &[(&str, &str)] = &[("hamming", "misplaced")];

const CONSISTENT: Properties = Properties::CONSISTENT;

const MISPLACED: About =
    About::new("misplaced", "the number of tiles that are not home; also called hamming");
const MANHATTAN: About =
    About::new("manhattan", "the rows and columns between each tile and its home");
const LINEAR_CONFLICT: About = About::new(
    "linear-conflict",
    "manhattan, plus two for each tile that must leave its row or column to let others pass",
);
const WALKING_DISTANCE: About = About::new(
    "walking-distance",
    "the moves that sort the tiles into rows, plus those for columns; up to 4x4, 3x5 and 2x6",
);
const DISORDER: About = About::new(
    "disorder",
    "a guide for beam on large boards, which weighs far tiles and swapped pairs heavily",
);
const GAP: About =
    About::new("gap", "the number of neighbouring pancakes that are not neighbours in the goal")
        .with_options(&[OptionDoc::new(
            "ignore",
            "K",
            "Leave out the gaps beside the goal's top K pancakes, which is GAP-K (default: 0)",
        )]);

/// What makes a heuristic ready for each of these views.
macro_rules! views {
    ($($view:ty),+) => { vec![$(in_view::<$view, _> as Wrap<_>),+] };
}

/// The entry of a heuristic of unit-cost tiles that has no options.
macro_rules! counting_moves {
    ($about:expr, $properties:expr, $build:expr) => {{
        let views = views![
            TileGraph<Bytes, false>, TileGraph<Bytes<64>, false>, TileGraph<Packed25, false>,
            TileGraph<Bytes>, TileGraph<Bytes<64>>, TileGraph<Packed25>, TileGraph<Packed16>
        ];
        let build: fn(&Board) -> _ = $build;
        plain($about, $properties, views, move |it: &TileProblem| build(it.puzzle.goal()))
    }};
}

/// The entry of a heuristic that has no options.
fn plain<P: Problem, H: 'static>(
    about: About,
    properties: Properties,
    views: Vec<Wrap<H>>,
    build: impl Fn(&P) -> Result<H, Stop> + Copy + Send + Sync + 'static,
) -> HeuristicEntry {
    HeuristicEntry::new(about, properties, views, move |_| Ok(move |it: &P, _: &Setup| build(it)))
}

impl Registry {
    pub(crate) fn with_built_ins(self) -> Self {
        self.with_unit_tiles()
            .with_costly_tiles()
            .with_pancakes()
            .with_grids()
            .with_graphs()
            .with_hanoi()
            .with_cube()
            .with_differential()
            .with_built_in_searches()
            .with_jump_point_search()
            .with_cube_solver()
    }

    fn with_built_in_searches(self) -> Self {
        let algorithms = [
            AlgorithmEntry::blind::<Bfs>(),
            AlgorithmEntry::blind::<BidirBfs>(),
            AlgorithmEntry::informed::<AStar>(),
            AlgorithmEntry::informed::<IdaStar>(),
            AlgorithmEntry::informed::<BaeStar>(),
            AlgorithmEntry::informed::<Mm>(),
            AlgorithmEntry::informed::<Mme>(),
            AlgorithmEntry::informed::<Greedy>(),
            AlgorithmEntry::blind::<Dijkstra>(),
            AlgorithmEntry::informed::<Nbs>(),
            AlgorithmEntry::informed::<Bts>(),
            AlgorithmEntry::informed::<Ees>(),
            AlgorithmEntry::informed::<Dps>(),
            AlgorithmEntry::informed::<AnytimeAStar>(),
            AlgorithmEntry::informed::<BatchAStar>(),
            AlgorithmEntry::informed::<Beam>(),
            AlgorithmEntry::blind::<Iddfs>(),
            AlgorithmEntry::blind::<Dfs>(),
            AlgorithmEntry::blind::<RowByRow>(),
        ];
        algorithms.into_iter().fold(self, Self::with_algorithm).with_routes(&compiled::built_in())
    }

    fn with_unit_tiles(self) -> Self {
        let computed = [
            counting_moves!(ZERO, CONSISTENT, |goal| Ok(PerTile::zero(goal))),
            counting_moves!(MISPLACED, CONSISTENT, |goal| Ok(PerTile::misplaced(goal))),
            counting_moves!(MANHATTAN, CONSISTENT, |goal| Ok(PerTile::manhattan(goal))),
            counting_moves!(LINEAR_CONFLICT, CONSISTENT, |goal| Ok(LinearConflict::new(goal))),
            counting_moves!(WALKING_DISTANCE, CONSISTENT, WalkingDistance::new),
            counting_moves!(DISORDER, Properties::INADMISSIBLE, |goal| Ok(Disorder::new(goal))),
        ];
        let databases = npuz_pdb::Spec::ALL.iter().map(|&about| {
            let configure = move |options: &Options| {
                let spec = npuz_pdb::Spec::new(about.name, options)?;
                Ok(move |it: &TileProblem, setup: &Setup| {
                    spec.database(it.puzzle.goal(), setup.listener())
                })
            };
            let views =
                views![TileGraph<Packed25, false>, TileGraph<Packed25>, TileGraph<Packed16>];
            let entry = HeuristicEntry::new(about, Properties::ADMISSIBLE, views, configure);
            HeuristicEntry { is_tied_to_goal: true, ..entry }
        });
        let entries = computed.into_iter().chain(databases);
        let registry = self.with_domain_of::<TileProblem>(Tiles(Costs::Unit), true, MANHATTAN.name);
        entries
            .map(|it| HeuristicEntry { unit_costs: Some(true), ..it })
            .fold(registry, Self::with_heuristic_entry)
    }

    fn with_costly_tiles(self) -> Self {
        let views = || {
            views![
                TileGraph<Bytes, false>, TileGraph<Bytes<64>, false>,
                TileGraph<Packed25, false>, TileGraph<Packed16, false>
            ]
        };
        let computed = |about, build: fn(&Board, Costs) -> WeightedHeuristic| {
            let build = move |it: &TileProblem| Ok(build(it.puzzle.goal(), it.costs));
            plain(about, CONSISTENT, views(), build)
        };
        let computed = [
            computed(ZERO, WeightedHeuristic::zero),
            computed(MISPLACED, WeightedHeuristic::misplaced),
            computed(MANHATTAN, WeightedHeuristic::manhattan),
            computed(LINEAR_CONFLICT, WeightedHeuristic::linear_conflict),
        ];
        let databases = npuz_pdb::Spec::ALL.iter().map(|&about| {
            let configure = move |options: &Options| {
                let spec = npuz_pdb::Spec::new(about.name, options)?;
                Ok(move |TileProblem { puzzle, costs }: &TileProblem, setup: &Setup| {
                    let by_tile = costs.by_tile(puzzle.shape().area());
                    let database =
                        spec.weighted_database(puzzle.goal(), &by_tile, setup.listener())?;
                    Ok(WeightedHeuristic::databases(puzzle.goal(), *costs, database))
                })
            };
            let entry = HeuristicEntry::new(about, Properties::ADMISSIBLE, views(), configure);
            HeuristicEntry { is_tied_to_goal: true, ..entry }
        });
        let entries = computed.into_iter().chain(databases);
        let domains = Costs::ALL.into_iter().filter(|&costs| costs != Costs::Unit).map(Tiles);
        let registry = domains
            .fold(self, |all, it| all.with_domain_of::<TileProblem>(it, false, MANHATTAN.name));
        entries
            .map(|it| HeuristicEntry { unit_costs: Some(false), ..it })
            .fold(registry, Self::with_heuristic_entry)
    }

    fn with_pancakes(self) -> Self {
        self.with_domain_of::<PancakeProblem>(Pancake, true, GAP.name)
            .with_domain_heuristic(ZERO, CONSISTENT, |it: &PancakeProblem| Ok(Gap::zero(it)))
            .with_heuristic_options(GAP, CONSISTENT, |options| {
                let ignored = options.number("ignore", 0..=MAX_PANCAKES)?.unwrap_or(0);
                Ok(move |problem: &PancakeProblem, _: &Setup| Ok(Gap::new(problem, ignored)))
            })
    }
}
