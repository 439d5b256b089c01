//! `npuz submit`.

mod forwarded;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::{env, iter};

use anyhow::{Context, anyhow, ensure};
use npuz_core::Stop;
use npuz_harness::{Backlog, Conditions, Experiment, ListedSolver};
use npuz_record::{Shard, corpus_hash};
use npuz_slurm::{ArraySize, Depot, Plan, Queue, Request, SbatchOptions};

use self::forwarded::Forwarded;
use super::run::{ExperimentArgs, this_build};
use super::{Exit, note};
use crate::Registry;

/// Few enough for most sites' limits on one user's jobs.
const DEFAULT_SHARDS: usize = 100;

/// Send an experiment to a Slurm cluster; a second call sends only what is missing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for the shards, the logs and the merged run; every node must see it [default:
    /// reports/runs/NAME-slurm]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Split the work into this many tasks [default: one for each instance, up to 100]
    #[arg(long, value_name = "N")]
    shards: Option<NonZero<usize>>,
    /// Make this many runs side by side in each task, and ask for as many CPUs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    /// Make stored runs that have no answer again, even under the same limits
    #[arg(long)]
    retry: bool,
    /// Add to shards that another build of the program wrote
    #[arg(long)]
    mix_builds: bool,
    /// Print the scripts and the calls of sbatch, and write and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Build the experiment's pattern databases here and now, as the first job does, and submit
    /// nothing
    #[arg(long, conflicts_with = "dry_run")]
    tables_only: bool,
    #[command(flatten)]
    experiment: Forwarded<ExperimentArgs>,
    #[command(flatten)]
    slurm: SlurmArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm")]
struct SlurmArgs {
    /// The partition of the jobs
    #[arg(long, value_name = "NAME")]
    partition: Option<String>,
    /// The account that they are charged to
    #[arg(long, value_name = "NAME")]
    account: Option<String>,
    /// The time of each job, as sbatch writes it: 90 (minutes), 12:00:00 or 2-0 (days)
    #[arg(long, value_name = "TIME")]
    time: Option<String>,
    /// The memory of each job, as sbatch writes it: 4G
    #[arg(long, value_name = "SIZE")]
    mem: Option<String>,
    /// Let at most this many tasks of an array run at once
    #[arg(long, value_name = "N")]
    max_running: Option<NonZero<usize>>,
    /// Any other options for sbatch, such as --qos=long
    #[arg(last = true, value_name = "SBATCH_OPTION")]
    others: Vec<String>,
}

const EXAMPLES: &str = "\
Examples:
  npuz submit mine.toml --dry-run                 see the scripts first
  npuz submit mine.toml --out runs/mine --partition short --time 4:00:00 --mem 4G
  npuz submit mine.toml --out runs/mine           later: send only what is missing
  npuz submit --corpus boards.txt -s ida-star:pdb-7-8 --shards 20 -- --constraint=zen3";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        if self.tables_only {
            return build_tables(&self.experiment.parsed.load(registry)?);
        }
        let words = self.experiment_words()?;
        let options = self.sbatch_options()?;
        let experiment = self.experiment.parsed.load(registry)?;
        let names: Vec<&str> = experiment.solvers.iter().map(|it| it.solver.name()).collect();
        npuz_report::check(&experiment.report, &names)?;
        let (instances, asked) = (experiment.instances.len(), self.shards.map(NonZero::get));
        ensure!(asked <= Some(instances), "--shards is more than the {instances} instances");

        let default = || format!("reports/runs/{}-slurm", self.experiment.parsed.name()).into();
        let out = self.out.clone().unwrap_or_else(default);
        let mut depot = Depot::open(&out)?;
        // The queue comes first: a task that ends meanwhile then counts as queued or as finished.
        let queue = Queue::of(&depot)?;
        let corpus = corpus_hash(&experiment.instances);
        let shards = depot.split(&corpus, asked, instances.min(DEFAULT_SHARDS), &queue)?;

        let mut request = self.commands(&experiment, &words)?;
        (request.options, request.max_running) = (options, self.slurm.max_running);
        let mut conditions = self.conditions();
        let mut is_finished = |folder: &Path, shard| -> anyhow::Result<bool> {
            conditions.shard = shard;
            Ok(folder.exists() && Backlog::of(&experiment, folder, &conditions)?.due() == 0)
        };
        let (queued, others): (Vec<Shard>, Vec<_>) =
            shards.iter().partition(|&&it| queue.holds(it));
        // Once the merged run is whole, its shards may have been deleted.
        let is_whole = is_finished(&out, None)?;
        for &shard in &others {
            if !is_whole && !is_finished(&depot.shard_folder(shard), Some(shard))? {
                request.missing.push(shard);
            }
        }
        let report = out.join("report.html");
        // A run that was retried has a row in the merged folder too, but an old one.
        let written = |file: &Path| file.metadata().and_then(|it| it.modified()).ok();
        let rows =
            shards.iter().filter_map(|&it| written(&depot.shard_folder(it).join("results.csv")));
        request.is_merged = is_whole && written(&report) >= rows.max();
        let (all, queued, missing) = (shards.len(), queued.len(), request.missing.len());
        let finished = others.len() - missing;
        note(format_args!(
            "{}: of {all} shards, {finished} finished, {queued} in the queue, {missing} to submit",
            out.display()
        ));

        let logs = depot.log_folder();
        let plan = Plan::new(depot, &request, &queue, self.array_size(&request)?)?;
        if plan.is_empty() {
            let tense = if queue.is_empty() { "is" } else { "will be" };
            note(format_args!("Nothing to submit. The report {tense} {}", report.display()));
        } else if self.dry_run {
            io::stdout().write_all(plan.listing().as_bytes())?;
        } else {
            // A reader that has gone away must not leave the chain of jobs half submitted.
            let announce = |id, purpose: &str| drop(writeln!(io::stdout(), "{id} {purpose}"));
            plan.submit(announce)
                .context("not every job was submitted; the next call sends the rest")?;
            note(format_args!("The logs go to {}", logs.display()));
            note(format_args!("The report will be {}", report.display()));
        }
        Ok(Exit::Done)
    }

    /// The experiment's own flags, from which each job reads it anew.
    fn experiment_words(&self) -> anyhow::Result<Vec<String>> {
        for file in self.experiment.values(None).chain(self.experiment.values(Some("corpus"))) {
            let path = Path::new(file);
            let is_stream = file == "-"
                || ["/dev/stdin", "/dev/fd", "/proc/self"].iter().any(|it| path.starts_with(it))
                || path.exists() && !path.is_file() && !path.is_dir();
            ensure!(!is_stream, "the jobs cannot read {file:?} again; save it in a file first");
        }
        let not_text = |word| anyhow!("{word:?} is not UTF-8, as scripts need; rename it");
        self.experiment.words().into_iter().map(|it| it.into_string().map_err(not_text)).collect()
    }

    fn sbatch_options(&self) -> anyhow::Result<SbatchOptions> {
        let SlurmArgs { partition, account, time, mem, others, .. } = &self.slurm;
        let cpus = &self.jobs.map(|jobs| jobs.to_string());
        let names = ["partition", "account", "time", "mem", "cpus-per-task"];
        let named = iter::zip(names, [partition, account, time, mem, cpus])
            .filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        Ok(SbatchOptions::new(named.chain(others.iter().cloned()).collect())?)
    }

    /// A request with the command line of each kind of job.
    fn commands(&self, experiment: &Experiment, words: &[String]) -> anyhow::Result<Request> {
        let command = |name: &str, words: &[String], flags: &[Option<String>]| -> Vec<String> {
            let rest = words.iter().chain(flags.iter().flatten()).cloned();
            iter::once(name.to_owned()).chain(rest).collect()
        };
        let flag = |name: &str, is_set: bool| is_set.then(|| format!("--{name}"));
        let (jobs, mix) =
            (self.jobs.map(|n| format!("--jobs={n}")), flag("mix-builds", self.mix_builds));
        let mut request = Request::default();
        request.program = env::current_exe().context("cannot find the path of this program")?;
        request.run = command("run", words, &[jobs, flag("retry", self.retry), mix.clone()]);
        request.merge = command("merge", &[], &[mix]);
        request.tables = (experiment.solvers.iter().any(has_tables))
            .then(|| command("submit", words, &[flag("tables-only", true)]));
        Ok(request)
    }

    fn conditions(&self) -> Conditions {
        let mut conditions = Conditions::default();
        (conditions.retry, conditions.mix_builds) = (self.retry, self.mix_builds);
        conditions.build = this_build();
        // This machine's memory says nothing of the nodes'. Shared among so many jobs, it is never
        // taken for more room than a run had that stopped for the lack of it.
        conditions.jobs = usize::MAX;
        conditions
    }

    fn array_size(&self, request: &Request) -> anyhow::Result<ArraySize> {
        if request.missing.is_empty() {
            return Ok(ArraySize::USUAL);
        }
        match ArraySize::of_site() {
            Err(_) if self.dry_run => {
                note("note: no Slurm answers here, so the usual limit on arrays is assumed");
                Ok(ArraySize::USUAL)
            }
            size => Ok(size?),
        }
    }
}

/// Whether a solver's tables are kept on disk, where one job can leave them for the others.
fn has_tables(solver: &ListedSolver) -> bool {
    let heuristic = solver.solver.name().split(':').nth(1);
    heuristic.is_some_and(|name| name.starts_with("pdb"))
}

fn build_tables(experiment: &Experiment) -> anyhow::Result<Exit> {
    for ListedSolver { solver, .. } in experiment.solvers.iter().filter(|it| has_tables(it)) {
        let takes_part = |solvers: &[String]| solvers.iter().any(|name| name == solver.name());
        let batches = experiment.plan.iter().filter(|batch| takes_part(&batch.solvers));
        let instances = batches.flat_map(|batch| &experiment.instances[batch.instances.clone()]);
        let mut prepared = BTreeSet::new();
        let problems = instances.map(|instance| &*instance.problem);
        for problem in
            problems.filter(|it| !it.is_known_unsolvable() && prepared.insert(it.setup_key()))
        {
            match solver.prepare(problem) {
                Ok(_) => {
                    writeln!(io::stdout(), "{} is ready for {}", solver.name(), problem.goal())?
                }
                // Its rows will say so.
                Err(Stop::Unsupported(_)) => {}
                Err(stop) => return Err(stop).context(format!("cannot prepare {}", solver.name())),
            }
        }
    }
    Ok(Exit::Done)
}
