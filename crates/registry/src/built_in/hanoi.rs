//! The Towers of Hanoi and their heuristics.

use npuz_core::graph::Zero;
use npuz_core::{About, OptionDoc};
use npuz_domains::hanoi::{Hanoi, HanoiGraph, HanoiProblem, Misplaced, Split};
use npuz_pdb::{Cache, Database};

use super::CONSISTENT;
use crate::entries::ZERO;
use crate::{Registry, Setup};

const MISPLACED: About = About::new("misplaced", "the number of disks that are on a wrong peg");
const PDB: About =
    About::new("pdb", "the sum of pattern databases for groups of disks").with_options(&[DISKS]);
const DISKS: OptionDoc = OptionDoc::new(
    "disks",
    "N/N",
    "The size of each group, from the largest disks down, as in 10/2 (default: groups of 12)",
);

impl Registry {
    pub(super) fn with_hanoi(self) -> Self {
        self.with_domain_of::<HanoiProblem>(Hanoi, true, PDB.name)
            .with_domain_heuristic(ZERO, CONSISTENT, |_: &HanoiProblem| Ok(Zero))
            .with_domain_heuristic(MISPLACED, CONSISTENT, |problem: &HanoiProblem| {
                Ok(Misplaced::new(&HanoiGraph::new(problem)))
            })
            .with_heuristic_options(PDB, CONSISTENT, |options| {
                let split: Option<Split> = options.get(DISKS.key).map(str::parse).transpose()?;
                let split = split.unwrap_or_default();
                Ok(move |problem: &HanoiProblem, setup: &Setup| {
                    let graph = HanoiGraph::new(problem);
                    Database::sum(&graph, split.groups(&graph)?, Cache::shared(), setup.listener())
                })
            })
    }
}
