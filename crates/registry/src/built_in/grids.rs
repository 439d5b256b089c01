//! Grids, with their heuristics and jump point search.

use npuz_astar::{AStar, Dijkstra};
use npuz_core::graph::Zero;
use npuz_core::{About, Options, Properties};
use npuz_domains::differential::Differential;
use npuz_domains::grid::{Grid, GridGraph, GridProblem, Movement, Octile};
use npuz_jps::Jps;

use crate::boxed::Usual;
use crate::built::{Wrap, in_view};
use crate::entries::{AlgorithmEntry, HeuristicEntry, ZERO};
use crate::routes::Route;
use crate::{Registry, Setup};

const OCTILE: About = About::new("octile", "the cost of the path if nothing were in the way");
const MANHATTAN: About =
    About::new("manhattan", "the rows and columns between a cell and the goal");

impl Registry {
    pub(super) fn with_grids(self) -> Self {
        let entry = |about, unit_costs, build: fn(&GridProblem) -> Octile| {
            let views = vec![in_view::<GridGraph, _> as Wrap<_>];
            let configure = move |_: &Options| Ok(move |it: &GridProblem, _: &Setup| Ok(build(it)));
            HeuristicEntry {
                unit_costs,
                ..HeuristicEntry::new(about, Properties::CONSISTENT, views, configure)
            }
        };
        let grid = Grid::default();
        let with_movement = |registry: Self, movement| {
            let has_unit_costs = movement == Movement::FourWay;
            let default = if has_unit_costs { MANHATTAN } else { OCTILE };
            registry.with_domain_of::<GridProblem>(
                grid.with_movement(movement),
                has_unit_costs,
                default.name,
            )
        };
        (Movement::ALL.into_iter().fold(self, with_movement))
            .with_heuristic_entry(entry(ZERO, None, Octile::zero))
            .with_heuristic_entry(entry(OCTILE, Some(false), Octile::new))
            .with_heuristic_entry(entry(MANHATTAN, Some(true), Octile::new))
            .with_routes(&[
                Route::specialised::<Dijkstra, GridGraph, Zero>(),
                Route::specialised::<AStar, GridGraph, Octile>(),
                Route::specialised::<AStar, GridGraph, Differential<Octile>>(),
                Route::specialised::<AStar, GridGraph, Usual<GridGraph>>(),
            ])
    }

    pub(super) fn with_jump_point_search(self) -> Self {
        self.with_algorithm(AlgorithmEntry::informed::<Jps>()).with_routes(&[
            Route::specialised::<Jps, GridGraph, Octile>(),
            Route::specialised::<Jps, GridGraph, Usual<GridGraph>>(),
        ])
    }
}
