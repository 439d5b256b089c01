//! `npuz submit`.

mod forwarded;

use std::io::{self, Write};
use std::iter;
use std::num::NonZero;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use npuz_harness::Experiment;
use npuz_slurm::{Plan, Request, SbatchOptions};

use self::forwarded::Forwarded;
use super::run::{AgainArgs, ExperimentArgs};
use super::{Exit, note};
use crate::{Program, Registry};

/// Send an experiment to a Slurm cluster; a second call sends only what is missing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder for the shards, the logs and the merged run; every node must see it [default:
    /// reports/runs/NAME-slurm]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Split the work into this many tasks [default: one for each instance, up to 98]
    #[arg(long, value_name = "N")]
    shards: Option<NonZero<usize>>,
    /// Make this many runs side by side in each task, and ask for as many CPUs
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
    #[command(flatten)]
    again: AgainArgs,
    /// Print the scripts and the calls of sbatch, and write and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Build the solvers' tables on this machine, and submit nothing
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
    /// Ask for a GPU for each task, as a solver with kernel=gpu needs
    #[arg(long)]
    gpu: bool,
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
    pub(super) fn run(self, registry: &Registry, program: &Program) -> anyhow::Result<Exit> {
        if self.tables_only {
            return set_up(&self.experiment.parsed.load(registry, None, &[])?);
        }
        let stored = self.out.as_deref().filter(|out| self.experiment.parsed.is_left_to(out));
        let mut request = self.request(stored, program)?;
        let experiment = self.experiment.parsed.load(registry, stored, &[])?;
        request.conditions = self.again.conditions(&experiment, registry, program)?;
        request.conditions.jobs = self.jobs.map_or(1, usize::from);
        let names: Vec<&str> = experiment.solvers.iter().map(|it| it.solver.name()).collect();
        npuz_report::check(&experiment.report, &names)?;
        let default = || format!("reports/runs/{}-slurm", self.experiment.parsed.name()).into();
        let out = self.out.clone().unwrap_or_else(default);

        let plan = Plan::new(&experiment, &out, request)?;
        note(format_args!("{}: {}", out.display(), plan.progress()));
        if plan.assumes_array_size() {
            note("note: no Slurm answers here, so the usual limit on arrays is assumed");
        }
        let (report, logs) = (out.join("report.html"), plan.log_folder());
        if plan.is_empty() {
            let tense = if plan.has_queued_jobs() { "will be" } else { "is" };
            note(format_args!("Nothing to submit. The report {tense} {}", report.display()));
        } else if self.dry_run {
            io::stdout().write_all(plan.listing()?.as_bytes())?;
        } else {
            // A reader that has gone away must not leave the chain of jobs half submitted.
            let announce = |id, purpose: &str| drop(writeln!(io::stdout(), "{id} {purpose}"));
            for discarded in plan.discard_redone(&experiment)? {
                note(discarded);
            }
            plan.submit(announce)
                .context("not every job was submitted; the next call sends the rest")?;
            note(format_args!("The logs go to {}", logs.display()));
            note(format_args!("The report will be {}", report.display()));
        }
        Ok(Exit::Done)
    }

    /// The experiment's own flags, from which each job reads it anew. They name it even where the user
    /// did not, or a task would take the one that its shard holds.
    fn experiment_words(&self, stored: Option<&Path>) -> anyhow::Result<Vec<String>> {
        for file in self.experiment.values(None).chain(self.experiment.values(Some("corpus"))) {
            let path = Path::new(file);
            let is_stream = file == "-"
                || ["/dev/stdin", "/dev/fd", "/proc/self"].iter().any(|it| path.starts_with(it))
                || path.exists() && !path.is_file() && !path.is_dir();
            ensure!(!is_stream, "the jobs cannot read {file:?} again; save it in a file first");
        }
        let not_text = |word| anyhow!("{word:?} is not UTF-8, as scripts need; rename it");
        let named = stored.or(self.experiment.parsed.implied().map(Path::new));
        let named = stored.map(path::absolute).transpose()?.or(named.map(Path::to_owned));
        let words = named.map(PathBuf::into_os_string).into_iter().chain(self.experiment.words());
        words.map(|it| it.into_string().map_err(not_text)).collect()
    }

    fn sbatch_options(&self) -> anyhow::Result<SbatchOptions> {
        let SlurmArgs { partition, account, time, mem, others, .. } = &self.slurm;
        let cpus = &self.jobs.map(|jobs| jobs.to_string());
        let names = ["partition", "account", "time", "mem", "cpus-per-task"];
        let named = iter::zip(names, [partition, account, time, mem, cpus])
            .filter_map(|(name, value)| Some(format!("--{name}={}", value.as_ref()?)));
        Ok(SbatchOptions::new(named.chain(others.iter().cloned()).collect())?)
    }

    /// The flags as a request, with the command line of each kind of job.
    fn request(&self, stored: Option<&Path>, program: &Program) -> anyhow::Result<Request> {
        let words = self.experiment_words(stored)?;
        let command = |name: &str, words: &[String], flags: &[Option<String>]| -> Vec<String> {
            let rest = words.iter().chain(flags.iter().flatten()).cloned();
            iter::once(name.to_owned()).chain(rest).collect()
        };
        let flag = |name: &str, is_set: bool| is_set.then(|| format!("--{name}"));
        let (jobs, mix) =
            (self.jobs.map(|n| format!("--jobs={n}")), flag("mix-builds", self.again.mix_builds));
        let mut request = Request::default();
        request.program = program.executable.clone().context("cannot find this program's file")?;
        request.script.clone_from(&program.script);
        request.setup = command("submit", &words, &[flag("tables-only", true)]);
        request.run = command("run", &words, &[jobs, flag("retry", self.again.retry), mix.clone()]);
        request.merge = command("merge", &[], &[mix]);
        (request.shards, request.max_running) = (self.shards, self.slurm.max_running);
        (request.options, request.is_dry_run) = (self.sbatch_options()?, self.dry_run);
        request.has_gpu = self.slurm.gpu;
        Ok(request)
    }
}

fn set_up(experiment: &Experiment) -> anyhow::Result<Exit> {
    let announce =
        |solver: &str, goal: &str| drop(writeln!(io::stdout(), "{solver} is ready for {goal}"));
    npuz_slurm::set_up(experiment, announce)?;
    Ok(Exit::Done)
}
