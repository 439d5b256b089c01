//! Rubik's cube, with its heuristics and its own solver.

use npuz_core::graph::Zero;
use npuz_core::{About, Listener, Options, Stop};
use npuz_cube::{Cube, CubeGraph, CubeProblem, Cubies, Korf, Manhattan, Metric};
use npuz_cube_solver::{DualIdaStar, SymmetricDatabase};
use npuz_pdb::Cache;

use super::CONSISTENT;
use crate::entries::{AlgorithmEntry, ZERO, downcast};
use crate::routes::Route;
use crate::{Registry, Setup};

const MANHATTAN: About = About::new(
    "manhattan",
    "the sum of the corners' own distances, or of the edges' if larger, divided by 4",
);
const CORNERS: About =
    About::new("pdb-corners", "a pattern database of all corners, which is exact on a 2x2x2");
const KORF: About = About::new(
    "pdb-korf",
    "the largest of pattern databases of the corners and of two sets of six edges",
);

impl Registry {
    pub(super) fn with_cube(self) -> Self {
        let tables = |load: fn(&CubeProblem, &Cache, &Listener) -> Result<Korf, Stop>| {
            move |_: &Options| {
                Ok(move |it: &CubeProblem, setup: &Setup| {
                    load(it, Cache::shared(), setup.listener())
                })
            }
        };
        self.with_domain_of::<CubeProblem>(Cube(Metric::Face), true, KORF.name)
            .with_domain_of::<CubeProblem>(Cube(Metric::Quarter), true, KORF.name)
            .with_domain_heuristic(ZERO, CONSISTENT, |_: &CubeProblem| Ok(Zero))
            .with_domain_heuristic(MANHATTAN, CONSISTENT, |problem: &CubeProblem| {
                Ok(Manhattan::new(problem.metric(), &Cubies::SOLVED))
            })
            .with_heuristic_options(CORNERS, CONSISTENT, tables(Korf::corners))
            .with_heuristic_options(KORF, CONSISTENT, tables(Korf::new))
            .with_heuristic_options(
                SymmetricDatabase::ABOUT,
                SymmetricDatabase::PROPERTIES,
                |options| {
                    let load = SymmetricDatabase::configure(options)?;
                    Ok(move |it: &CubeProblem, setup: &Setup| {
                        load(&CubeGraph::new(it), setup.listener())
                    })
                },
            )
    }

    pub(super) fn with_cube_solver(self) -> Self {
        let mut route = Route::specialised::<DualIdaStar, CubeGraph, Zero>();
        route.set_up = |(solver, graph, _), listener| {
            Ok(Some(Box::new(
                downcast::<DualIdaStar>(solver).ready_for(downcast(graph), listener)?,
            )))
        };
        self.with_algorithm(AlgorithmEntry::blind::<DualIdaStar>()).with_routes(&[route])
    }
}
