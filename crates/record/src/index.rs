//! From a row's names to its place in the plan.

use std::collections::HashMap;
use std::time::Duration;

use npuz_core::domain::Instance;

use crate::{Manifest, Provenance, Row, Status};

/// Which run a row is. Keys sort in the order in which one job makes the runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunKey {
    /// The instance's position in the corpus.
    pub position: usize,
    /// The repeat, from 1.
    pub repeat: u32,
    /// The solver's position in the manifest.
    pub solver: usize,
}

/// Finds the keys of rows.
#[derive(Debug)]
pub struct RunIndex<'a> {
    manifest: &'a Manifest,
    positions: HashMap<&'a str, usize>,
}

impl<'a> RunIndex<'a> {
    /// An index for the rows of a folder with this manifest and this corpus.
    pub fn new(manifest: &'a Manifest, instances: &'a [Instance]) -> Self {
        let positions = instances.iter().map(|instance| instance.id.as_str()).zip(0..).collect();
        Self { manifest, positions }
    }

    /// The key of `row`, or why the row cannot belong to the folder.
    pub fn key(&self, row: &Row) -> Result<RunKey, String> {
        let foreign = |cause| format!("a foreign row: {cause}");
        let Row { instance, solver, repeat, .. } = row;
        let position = self.positions.get(instance.as_str()).copied();
        let position =
            position.ok_or_else(|| foreign(format!("the corpus has no {instance:?}")))?;
        if let Some(shard) = self.manifest.shard.filter(|shard| !shard.holds(position)) {
            return Err(foreign(format!("{instance:?} is not in shard {shard}")));
        }
        let listed = self.manifest.solvers.iter().position(|listed| listed.name == *solver);
        let solver = listed.ok_or_else(|| foreign(format!("the manifest has no {solver:?}")))?;
        if *repeat > self.manifest.planned_repeats(position, &row.solver) {
            let solver = &row.solver;
            return Err(foreign(format!("the plan has no repeat {repeat} of {solver:?} here")));
        }
        Ok(RunKey { position, repeat: *repeat, solver })
    }

    /// What the manifest says that `row` ran under, but for the limit that the row itself names.
    pub(crate) fn planned_provenance(&self, key: RunKey, row: &Row) -> Provenance {
        let batch = self.manifest.last_batch(key.position, &row.solver);
        let mut limits = batch.map(|batch| batch.limits).unwrap_or_default();
        match (row.status, row.limit) {
            (Status::TimeLimit, Some(time)) => limits.time = Duration::try_from_secs_f64(time).ok(),
            (Status::NodeLimit, Some(nodes)) => limits.nodes = Some(nodes as u64),
            _ => {}
        }
        let solver = &self.manifest.solvers[key.solver];
        let hash = match &self.manifest.builds[..] {
            _ if solver.command.is_some() => &solver.program_hash,
            [only] => &only.program_hash,
            _ => &None,
        };
        Provenance::new(limits, hash.as_deref())
    }
}
