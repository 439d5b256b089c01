//! An experiment at work in its folder.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use npuz_record::{Folder, Manifest, ReportSettings, RunIndex, load_rows};

use crate::execute::Execution;
use crate::{Backlog, Conditions, Error, Experiment, Observer};

/// An experiment that has its folder to itself. Nothing is written before [`Session::run`].
pub struct Session<'a> {
    experiment: &'a Experiment,
    folder: Folder,
    backlog: Backlog,
    jobs: usize,
}

impl<'a> Session<'a> {
    /// Takes a folder that is new, empty, or holds a run that the experiment may join.
    pub fn open(
        experiment: &'a Experiment,
        path: &Path,
        conditions: &Conditions,
    ) -> Result<Self, Error> {
        let folder = Folder::claim(path, &[])?;
        let mut backlog = Backlog::of(experiment, path, conditions)?;
        let jobs = conditions.jobs.min(backlog.due()).max(1);
        backlog.manifest.jobs = backlog.manifest.jobs.max(jobs);
        Ok(Self { experiment, folder, backlog, jobs })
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

    /// Makes the runs that are due, until `cancelled` is set, which must also stop the watches of
    /// `observer`. The folder comes back still locked, for the report.
    pub fn run(self, observer: &dyn Observer, cancelled: &AtomicBool) -> Result<Folder, Error> {
        let Self { experiment, mut folder, backlog, jobs } = self;
        let Backlog { manifest, tasks, stale, mut extent, .. } = backlog;
        folder.write_plan(&manifest, &experiment.instances)?;
        if !stale.is_empty() || extent.is_outdated {
            let index = RunIndex::new(&manifest, &experiment.instances);
            let mut rows = Vec::new();
            load_rows(folder.path(), &index, |key, row| {
                rows.extend((!stale.contains(&key)).then_some(row));
                Ok(())
            })?;
            folder.write_rows(&rows, &extent.own_columns)?;
            extent.cut_bytes = 0;
        }
        let journal = folder.journal(&extent)?;
        Execution::new(experiment, &journal, jobs, observer, cancelled).run(tasks)?;
        Ok(folder)
    }
}
