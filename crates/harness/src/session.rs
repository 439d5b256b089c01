//! An experiment at work in its folder.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use npuz_record::{Build, Folder, Manifest, ReportSettings, RunIndex};

use crate::discard::{Discarded, discard};
use crate::execute::{Execution, Tally};
use crate::room::{check_room, check_room_to_load};
use crate::{Backlog, Conditions, Error, Experiment, Observer};

/// An experiment that has its folder to itself. Nothing is written before [`Session::begin`].
pub struct Session<'a> {
    experiment: &'a Experiment,
    folder: Folder,
    backlog: Backlog,
    build: Build,
    jobs: usize,
    has_begun: bool,
}

impl<'a> Session<'a> {
    /// Takes a folder that is new, empty, or holds a run that the experiment may join.
    pub fn open(
        experiment: &'a Experiment,
        path: &Path,
        conditions: &Conditions,
    ) -> Result<Self, Error> {
        let folder = Folder::claim(path, &[])?;
        check_room_to_load(&[path])?;
        let mut backlog = Backlog::of(experiment, path, conditions)?;
        check_room(0, (backlog.kept() + backlog.due()) as u64)?;
        let jobs = conditions.jobs.min(backlog.due()).max(1);
        backlog.manifest.jobs = backlog.manifest.jobs.max(jobs);
        let build = conditions.build.clone();
        Ok(Self { experiment, folder, backlog, build, jobs, has_begun: false })
    }

    /// What is left to do.
    pub fn backlog(&self) -> &Backlog {
        &self.backlog
    }

    /// How many runs will go side by side.
    pub fn jobs(&self) -> usize {
        self.jobs
    }

    /// The manifest that will be written.
    pub fn manifest(&self) -> &Manifest {
        &self.backlog.manifest
    }

    /// The report's settings in that manifest.
    pub fn report_mut(&mut self) -> &mut ReportSettings {
        &mut self.backlog.manifest.report
    }

    /// Discards the rows of the solvers that are redone, if they have any, and stores the plan.
    pub fn begin(&mut self) -> Result<Option<Discarded>, Error> {
        let Backlog { found, manifest, redone, extent, .. } = &mut self.backlog;
        let instances = &self.experiment.instances;
        let mut discarded = None;
        // The rows come first: those of the first release learn their limits from the old plan.
        if !redone.is_empty() || extent.is_outdated {
            let index = RunIndex::new(found, instances);
            discarded = discard(&self.folder, &index, |key, _| redone.contains(&key))?;
            redone.clear();
            (extent.is_outdated, extent.cut_bytes) = (false, 0);
        }
        self.folder.write_plan(manifest, instances)?;
        self.has_begun = true;
        Ok(discarded)
    }

    /// Makes the runs that are due, until `cancelled` is set, which must also stop the watches of
    /// `observer`. The folder comes back still locked, for the report.
    pub fn run(
        mut self,
        observer: &dyn Observer,
        cancelled: &AtomicBool,
    ) -> Result<(Folder, Tally), Error> {
        if !self.has_begun {
            self.begin()?;
        }
        let Self { experiment, folder, backlog, build, jobs, .. } = self;
        let journal = folder.journal(&backlog.extent)?;
        let execution =
            Execution::new(experiment, &backlog, &build, &journal, jobs, observer, cancelled);
        let (tally, closed) = (execution.run(), journal.close());
        let tally = tally?;
        closed?;
        Ok((folder, tally))
    }
}
