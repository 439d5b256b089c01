//! Graphs from files, and their heuristics.

use std::path::Path;

use npuz_core::{About, OptionDoc, Properties, SpecError};
use npuz_domains::network::{NetworkProblem, Networks, StraightLine, TableFile};

use super::CONSISTENT;
use crate::entries::ZERO;
use crate::{Registry, Setup};

const STRAIGHT_LINE: About = About::new(
    "straight-line",
    "the distance between coordinates, scaled to the graph's costs; zero in a graph without them",
);
const TABLE: About =
    About::new("table", "the values that a file lists; try them with check-heuristic")
        .with_options(&[FILE]);
const FILE: OptionDoc = OptionDoc::new("file", "FILE", "A CSV file with the columns node and h");

impl Registry {
    pub(super) fn with_graphs(self) -> Self {
        self.with_domain_of::<NetworkProblem>(Networks::default(), false, STRAIGHT_LINE.name)
            .with_domain_of::<NetworkProblem>(Networks::two_way(), false, STRAIGHT_LINE.name)
            .with_domain_heuristic(ZERO, CONSISTENT, |it: &NetworkProblem| {
                Ok(StraightLine::zero(it))
            })
            .with_domain_heuristic(STRAIGHT_LINE, CONSISTENT, |it: &NetworkProblem| {
                Ok(StraightLine::new(it))
            })
            .with_heuristic_options(TABLE, Properties::INADMISSIBLE, |options| {
                let missing = || SpecError::new("table needs its values; write table:file=FILE");
                let file = TableFile::read(Path::new(options.get(FILE.key).ok_or_else(missing)?))?;
                Ok(move |problem: &NetworkProblem, setup: &Setup| {
                    file.heuristic(setup.tables(|| file.values(problem))?, problem)
                })
            })
    }
}
