//! Which copies of the searches are compiled. They are most of the time that a build takes.
//!
//! Every search is compiled once for each view, against a [`Boxed`] heuristic, and so meets every
//! heuristic at the price of one indirect call for each child. More copies are made only where that
//! would cost much:
//!
//! - A* and IDA* have copies with the heuristic inlined, and their specialised code for tiles.
//! - So do MM on 4x4 and BAE* on 5x5 with Manhattan distance, which would otherwise lose a fifth.
//! - Pattern databases and walking distance are slow to compute afresh, so the built-in searches have
//!   copies for their estimates.

use npuz_astar::{AStar, Dijkstra};
use npuz_bfs::Bfs;
use npuz_bidir_bfs::BidirBfs;
use npuz_bidirectional::{BaeStar, Mm, Mme, Nbs};
use npuz_core::domain::Problem;
use npuz_core::graph::{Blind, Cost, Estimate, Graph, Heuristic, Informed, Zero};
use npuz_core::structure::WalkEstimate;
use npuz_core::{Bytes, Packed16, Packed25, State, TileGraph};
use npuz_cube::CubeGraph;
use npuz_domains::grid::{GridGraph, Octile};
use npuz_domains::hanoi::HanoiGraph;
use npuz_domains::network::NetworkGraph;
use npuz_domains::pancake::{MAX_PANCAKES, PancakeGraph, SHORT_STACK};
use npuz_domains::tiles::WeightedHeuristic;
use npuz_domains::view::{Itself, View};
use npuz_heuristics::PerTile;
use npuz_ida_star::{Bts, IdaStar, Iddfs};
use npuz_pdb::Memo;
use npuz_suboptimal::{AnytimeAStar, BatchAStar, Beam, Dfs, Dps, Ees, Greedy, RowByRow};

use crate::boxed::{Boxed, Usual};
use crate::erased::{LargeGraph, SmallGraph, fits_in};
use crate::routes::Route;

/// An array of `$route`, with `V` standing for each view that all searches are compiled for. Boards of
/// over 16 cells have one view for all costs.
macro_rules! in_each_view {
    ($route:expr) => {
        in_each_view!($route;
            TileGraph<Bytes, false>, TileGraph<Bytes<64>, false>, TileGraph<Packed25, false>,
            TileGraph<Packed16, false>, TileGraph<Packed16>,
            PancakeGraph<MAX_PANCAKES>, PancakeGraph<SHORT_STACK>, GridGraph,
            NetworkGraph, CubeGraph, HanoiGraph
        )
    };
    ($route:expr; $($view:ty),+) => {
        [$({ type V = $view; $route }),+]
    };
}

/// An added search in the built-in domains, and in any other through a pointer.
pub fn blind<A: Blind>() -> Vec<Route> {
    [
        &in_each_view!(Route::blind::<A, V>())[..],
        &in_each_view!(Route::blind::<A, V>(); SmallGraph, LargeGraph),
    ]
    .concat()
}

/// The same for one that takes a heuristic.
pub fn informed<A: Informed>() -> Vec<Route> {
    let erased = in_each_view!(Route::informed::<A, V, Boxed<V, Cost>>(); SmallGraph, LargeGraph);
    [&in_each_view!(Route::informed::<A, V, Usual<V>>())[..], &erased].concat()
}

/// The built-in searches for a heuristic of `G` that has fractions. Only a program with such a
/// heuristic compiles them.
pub fn for_fractions<G: Graph>() -> Vec<Route> {
    if const { fits_in::<G, 4, 1>() } {
        informed_searches::<SmallGraph, Boxed<SmallGraph, Cost>>()
    } else {
        informed_searches::<LargeGraph, Boxed<LargeGraph, Cost>>()
    }
}

/// The same for a heuristic with fractions in any domain.
#[inline] // So that it is compiled only where it is called, as a generic function is.
pub fn for_all_fractions() -> Vec<Route> {
    let small = informed_searches::<SmallGraph, Boxed<SmallGraph, Cost>>();
    [small, informed_searches::<LargeGraph, Boxed<LargeGraph, Cost>>()].concat()
}

/// The built-in searches in the built-in domains.
pub fn built_in() -> Vec<Route> {
    type Small = TileGraph<Packed16>;
    type Medium = TileGraph<Packed25, false>;
    let mut routes = in_each_view!(every_search::<V, <V as View>::Estimate>()).concat();
    routes.extend(informed_searches::<Small, Boxed<Small, WalkEstimate>>());
    routes.extend(forward_searches::<Small, Boxed<Small, Memo>>());
    routes.extend(forward_searches::<Medium, Boxed<Medium, Memo>>());

    routes.push(Route::informed::<IdaStar, Small, PerTile>());
    routes.extend([
        Route::informed::<Mm, Small, PerTile>(),
        Route::informed::<Mme, Small, PerTile>(),
        Route::informed::<BaeStar, TileGraph<Packed25>, PerTile>(),
    ]);
    routes.extend(inlined::<TileGraph<Packed16, false>, WeightedHeuristic>());
    routes.extend(inlined::<GridGraph, Octile>());

    routes.push(Route::specialised::<Dijkstra, NetworkGraph, Zero>());
    routes.push(Route::specialised::<AStar, HanoiGraph, Usual<HanoiGraph>>());

    routes.extend(specialised::<Bytes>());
    routes.extend(specialised::<Bytes<64>>());
    routes.extend(specialised::<Packed25>());
    routes.extend(specialised::<Packed16>());
    routes.push(Route::specialised::<Bts, Small, Usual<Small>>());
    routes.extend(kernels::<Packed16, Boxed<Small, WalkEstimate>>());
    routes.extend(kernels::<Packed16, Boxed<Small, Memo>>());
    routes.extend(kernels::<Packed25, Boxed<TileGraph<Packed25>, Memo>>());
    routes
}

/// The built-in searches of `G`, for estimates of the type `E`.
pub fn every_search<G: Graph + 'static, E: Estimate>() -> Vec<Route> {
    let mut routes = informed_searches::<G, Boxed<G, E>>();
    routes.extend([
        Route::blind::<Bfs, G>(),
        Route::blind::<BidirBfs, G>(),
        Route::blind::<Dijkstra, G>(),
        Route::blind::<Iddfs, G>(),
        Route::blind::<Dfs, G>(),
    ]);
    routes
}

fn informed_searches<G: Graph + 'static, H: Heuristic<G> + 'static>() -> Vec<Route> {
    let mut routes = forward_searches::<G, H>();
    routes.extend([
        Route::informed::<BaeStar, G, H>(),
        Route::informed::<Mm, G, H>(),
        Route::informed::<Mme, G, H>(),
        Route::informed::<Nbs, G, H>(),
    ]);
    routes
}

fn forward_searches<G: Graph + 'static, H: Heuristic<G> + 'static>() -> Vec<Route> {
    let mut routes = inlined::<G, H>();
    routes.extend([
        Route::informed::<Greedy, G, H>(),
        Route::informed::<Ees, G, H>(),
        Route::informed::<Dps, G, H>(),
        Route::informed::<AnytimeAStar, G, H>(),
        Route::informed::<BatchAStar, G, H>(),
        Route::informed::<Beam, G, H>(),
    ]);
    routes
}

/// The searches that do so little for each node that an indirect call would show. BTS shares nearly all
/// its code with IDA*.
fn inlined<G: Graph + 'static, H: Heuristic<G> + 'static>() -> Vec<Route> {
    vec![
        Route::informed::<AStar, G, H>(),
        Route::informed::<IdaStar, G, H>(),
        Route::informed::<Bts, G, H>(),
    ]
}

/// The specialised code for boards that are packed as `S`.
fn specialised<S: State>() -> Vec<Route> {
    type Unit<S> = TileGraph<S>;
    type Costly<S> = TileGraph<S, false>;
    let mut routes = vec![
        Route::specialised::<Bfs, Unit<S>, Zero>(),
        Route::specialised::<BidirBfs, Unit<S>, Zero>(),
        Route::specialised::<RowByRow, Costly<S>, Zero>(),
        Route::specialised::<Bts, Costly<S>, Usual<Costly<S>>>(),
        Route::specialised::<IdaStar, Costly<S>, Usual<Costly<S>>>(),
    ];
    routes.extend(kernels::<S, Usual<Unit<S>>>());
    routes
}

/// A* and IDA* on unit-cost tiles. They call the heuristic once for a whole batch, if at all.
fn kernels<S: State, H: Heuristic<TileGraph<S>> + 'static>() -> Vec<Route> {
    vec![
        Route::specialised::<AStar, TileGraph<S>, H>(),
        Route::specialised::<IdaStar, TileGraph<S>, H>(),
    ]
}

/// A view, with the copies that an added heuristic `H` gets in it.
pub trait Inlining<H> {
    fn routes() -> Routes;
}

pub struct Routes(pub(crate) Vec<Route>);

impl<S: State, H: Heuristic<Self> + 'static> Inlining<H> for TileGraph<S> {
    fn routes() -> Routes {
        Routes(kernels::<S, H>())
    }
}

macro_rules! inlining {
    ($([$($parameter:tt)*] $view:ty),+) => {$(
        impl<H: Heuristic<Self> + 'static, $($parameter)*> Inlining<H> for $view {
            fn routes() -> Routes {
                Routes(inlined::<Self, H>())
            }
        }
    )+};
}

inlining!(
    [S: State] TileGraph<S, false>, [const N: usize] PancakeGraph<N>,
    [] GridGraph, [] NetworkGraph, [] CubeGraph, [] HanoiGraph
);

/// In an added domain the other searches keep the heuristic's own estimates too. If those are plain
/// costs, these are the copies that the domain has already.
impl<P: Problem + Graph, H: Heuristic<P> + 'static> Inlining<H> for Itself<P> {
    fn routes() -> Routes {
        Routes([inlined::<P, H>(), informed_searches::<P, Boxed<P, H::Estimate>>()].concat())
    }
}
