//! The jobs that are still needed, and their submission.

use std::fmt::Write;
use std::fs;
use std::num::NonZero;
use std::path::PathBuf;

use npuz_record::{Shard, shell_line};

use crate::queue::Stage;
use crate::scripts::{script, text};
use crate::{ArraySize, Depot, Error, Queue, SbatchOptions, tools};

/// What the jobs are to do. They start in the current folder.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// The absolute path of npuz, as the nodes see it.
    pub program: PathBuf,
    /// Its arguments that build the tables, if the experiment has any.
    pub tables: Option<Vec<String>>,
    /// Its arguments that run the experiment, less `--shard` and `--out`.
    pub run: Vec<String>,
    /// Its arguments that merge, less the folders.
    pub merge: Vec<String>,
    /// The shards that are neither finished nor queued, in order.
    pub missing: Vec<Shard>,
    /// Whether the folder holds the whole merged run and its report already.
    pub is_merged: bool,
    /// The user's options for every job.
    pub options: SbatchOptions,
    /// The most tasks of an array that may run at once.
    pub max_running: Option<NonZero<usize>>,
}

#[derive(Debug)]
struct Job {
    stage: Stage,
    /// The shards of an array.
    shards: Vec<usize>,
    /// The arguments of `sbatch`, but for the dependency.
    arguments: Vec<String>,
}

/// The jobs to submit, in order.
#[derive(Debug)]
pub struct Plan {
    depot: Depot,
    scripts: Vec<(PathBuf, String)>,
    jobs: Vec<Job>,
    queued: Vec<(Stage, String)>,
}

impl Plan {
    /// The jobs that `request` needs beyond those in `queue`, in arrays of at most `size` tasks.
    pub fn new(
        depot: Depot,
        request: &Request,
        queue: &Queue,
        size: ArraySize,
    ) -> Result<Self, Error> {
        let is_queued = |wanted| queue.jobs().any(|(stage, _)| stage == wanted);
        let has_work = !request.missing.is_empty();
        let mut stages = Vec::new();
        if has_work && request.tables.is_some() && !is_queued(Stage::Tables) {
            stages.push((Stage::Tables, Vec::new()));
        }
        let offset_of = |shard: &Shard| (shard.index() - 1) / size.0.max(1) * size.0.max(1);
        for shards in request.missing.chunk_by(|a, b| offset_of(a) == offset_of(b)) {
            let stage = Stage::Shards { offset: offset_of(&shards[0]) };
            stages.push((stage, shards.iter().map(|shard| shard.index()).collect()));
        }
        // A merge that is queued does not wait for new shards, so they get one of their own.
        let is_settled = is_queued(Stage::Merge) || request.is_merged && queue.is_empty();
        if has_work || !is_settled {
            stages.push((Stage::Merge, Vec::new()));
        }

        let (mut scripts, mut jobs) = (Vec::new(), Vec::new());
        for (stage, shards) in stages {
            let path = depot.own().join(stage.word()).with_extension("sh");
            let mut arguments = options(stage, &depot, request)?;
            if let (Stage::Shards { offset }, 1..) = (stage, size.0) {
                let tasks: Vec<_> = shards.iter().map(|shard| shard - offset).collect();
                let limit = request.max_running.map_or(String::new(), |most| format!("%{most}"));
                arguments.push(format!("--array={}{limit}", ranges(&tasks)));
            }
            arguments.push(text(&path)?.to_owned());
            if let Stage::Shards { offset } = stage {
                arguments.push(offset.to_string());
            }
            if scripts.iter().all(|(known, _)| *known != path) {
                scripts.push((path, script(stage, &depot, request)?));
            }
            jobs.push(Job { stage, shards, arguments });
        }
        let queued = queue.jobs().map(|(stage, id)| (stage, id.to_string())).collect();
        Ok(Self { depot, scripts, jobs, queued })
    }

    /// Whether there is nothing to submit.
    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The scripts and the calls of `sbatch`, with `JOB1`, `JOB2` … for the ids to come.
    pub fn listing(&self) -> String {
        let mut listing = String::new();
        for (path, script) in &self.scripts {
            let _ = writeln!(listing, "==> {path:?} <==\n{script}");
        }
        let mut earlier = self.queued.clone();
        for (job, number) in self.jobs.iter().zip(1..) {
            let call = shell_line(&job.arguments_after(&earlier));
            let _ = writeln!(listing, "# JOB{number}: {}\nsbatch {call}", job.purpose());
            earlier.push((job.stage, format!("JOB{number}")));
        }
        listing
    }

    /// Writes the scripts and submits the jobs, telling `submitted` the id and purpose of each.
    pub fn submit(mut self, mut submitted: impl FnMut(u64, &str)) -> Result<(), Error> {
        self.depot.store()?;
        for (path, script) in &self.scripts {
            fs::write(path, script).map_err(Error::at(path))?;
        }
        for job in &self.jobs {
            let id = tools::sbatch(&job.arguments_after(&self.queued))?;
            submitted(id, &job.purpose());
            self.queued.push((job.stage, id.to_string()));
        }
        Ok(())
    }
}

/// Of two equal options the later one holds, so the user's go between defaults and necessities.
fn options(stage: Stage, depot: &Depot, request: &Request) -> Result<Vec<String>, Error> {
    let id = if matches!(stage, Stage::Shards { .. }) { "%A_%a" } else { "%j" };
    let logs = text(&depot.log_folder())?.to_owned();
    // Slurm reads % in this path as a pattern. A backslash turns patterns off, so tasks share a log.
    let log = if logs.contains('\\') {
        format!("{}/{stage}.log", logs.replace('\\', r"\\"))
    } else {
        format!("{}/{stage}-{id}.log", logs.replace('%', "%%"))
    };
    let mut options = vec![format!("--output={log}"), "--open-mode=append".to_owned()];
    options.extend_from_slice(&request.options.0);
    options.extend(["--parsable".to_owned(), format!("--job-name={}-{stage}", depot.tag())]);
    Ok(options)
}

impl Job {
    fn arguments_after(&self, earlier: &[(Stage, String)]) -> Vec<String> {
        let awaits = |(stage, _): &&(Stage, String)| match self.stage {
            Stage::Tables => false,
            Stage::Shards { .. } => *stage == Stage::Tables,
            Stage::Merge => true,
        };
        let ids: Vec<&str> = earlier.iter().filter(awaits).map(|(_, id)| id.as_str()).collect();
        // After a failure, `afterok` would wait for ever; the merge is what names the missing runs.
        let dependency = format!("--dependency=afterany:{}", ids.join(":"));
        (!ids.is_empty()).then_some(dependency).into_iter().chain(self.arguments.clone()).collect()
    }

    fn purpose(&self) -> String {
        match self.stage {
            Stage::Tables => "build the pattern databases".to_owned(),
            Stage::Shards { .. } if self.shards.len() == 1 => {
                format!("run shard {}", self.shards[0])
            }
            Stage::Shards { .. } => format!("run shards {}", ranges(&self.shards)),
            Stage::Merge => "merge, verify and report".to_owned(),
        }
    }
}

/// Rising numbers as in `1-3,7`.
fn ranges(numbers: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(range).collect::<Vec<_>>().join(",")
}
