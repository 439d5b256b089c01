//! The differential heuristic, in grids and graphs.

use npuz_core::{About, OptionDoc, Options, SpecError, Stop};
use npuz_domains::differential::{Differential, Pivots};
use npuz_domains::grid::{GridGraph, GridProblem, Octile};
use npuz_domains::network::{NetworkGraph, NetworkProblem, Node, StraightLine};

use super::CONSISTENT;
use crate::built::{Wrap, in_view};
use crate::entries::HeuristicEntry;
use crate::{Registry, Setup};

const DIFFERENTIAL: About = About::new(
    "differential",
    "the largest of the default heuristic and the bounds from distances to a few pivots (ALT)",
)
.with_options(&[PIVOTS]);
const PIVOTS: OptionDoc =
    OptionDoc::new("pivots", "K", "How many pivots there are in each connected part (default: 8)");

fn pivot_count(options: &Options) -> Result<usize, SpecError> {
    Ok(options.number(PIVOTS.key, 1..=256)?.unwrap_or(8))
}

impl Registry {
    pub(super) fn with_differential(self) -> Self {
        let views = vec![in_view::<GridGraph, _> as Wrap<_>];
        let in_grids = HeuristicEntry::new(DIFFERENTIAL, CONSISTENT, views, |options| {
            let count = pivot_count(options)?;
            Ok(move |problem: &GridProblem, setup: &Setup| in_grid(problem, count, setup))
        });
        self.with_heuristic_entry(in_grids).with_heuristic_options(
            DIFFERENTIAL,
            CONSISTENT,
            |options| {
                let count = pivot_count(options)?;
                Ok(move |problem: &NetworkProblem, setup: &Setup| in_network(problem, count, setup))
            },
        )
    }
}

fn in_grid(
    problem: &GridProblem,
    count: usize,
    setup: &Setup,
) -> Result<Differential<Octile>, Stop> {
    let graph = GridGraph::new(problem);
    let cells = || graph.open_cells().iter().copied();
    let pivots = setup.tables(|| Pivots::new(&graph, cells(), count, true))?;
    Ok(Differential::new(&graph, Octile::new(problem), pivots))
}

fn in_network(
    problem: &NetworkProblem,
    count: usize,
    setup: &Setup,
) -> Result<Differential<StraightLine>, Stop> {
    let graph = NetworkGraph::new(problem);
    let nodes = (0..graph.node_count()).map(Node::new);
    let pivots = setup.tables(|| Pivots::new(&graph, nodes, count, graph.is_symmetric()))?;
    Ok(Differential::new(&graph, StraightLine::new(problem), pivots))
}
