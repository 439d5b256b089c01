//! `npuz run`.

mod again;
mod experiment;
mod provenance;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use anyhow::anyhow;
use bytesize::ByteSize;
use npuz_harness::{Backlog, Conditions, Design, Experiment, Session, default_memory};
use npuz_record::{Folder, Manifest, Shard, shell_line};

pub(super) use again::AgainArgs;
pub(super) use experiment::ExperimentArgs;
pub(super) use provenance::this_build;

use super::interrupt::Interrupt;
use super::progress::Progress;
use super::report::ReportArgs;
use super::{Exit, design, note, verify};
use crate::{Program, Registry};

/// Run solvers on a corpus, check that they agree, and write a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The run's folder. If it holds a run, that is resumed, by default with the same corpus and limits
    /// [default: a new one under reports/runs]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Make this many runs side by side; timings are most exact with one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: u16,
    /// Run only part I of N, counted from 1; `npuz merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    again: AgainArgs,
    /// List the shipped experiments
    #[arg(long, exclusive = true)]
    list: bool,
    /// Print the file of a shipped experiment, to start your own from
    #[arg(long, value_name = "NAME", exclusive = true)]
    print: Option<String>,
    #[command(flatten)]
    pub(super) experiment: ExperimentArgs,
    #[command(flatten)]
    report: ReportArgs,
    /// What made the run, if a command line did not.
    #[arg(skip)]
    pub(super) command: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  npuz run                                        the four searches on the built-in corpus
  npuz run duplicate-detection                    a shipped experiment; --list names them
  npuz run --print textbook > mine.toml           start an experiment of your own
  npuz run mine.toml --out runs/mine              run it; the same command resumes it
  npuz run --out runs/mine -s greedy              add a solver to it; `npuz drop` takes one out
  npuz run --out runs/mine --redo greedy          run that one anew
  npuz run --corpus boards.txt -s astar -s ida-star --time-limit 30s
  npuz run --corpus boards.txt -s ida-star --external 'mine=python3 solver.py'";

impl Args {
    pub(super) fn run(self, registry: &Registry, program: &Program) -> anyhow::Result<Exit> {
        if self.list {
            return list();
        }
        if let Some(name) = &self.print {
            io::stdout().write_all(design::shipped(name)?.text.as_bytes())?;
            return Ok(Exit::Done);
        }
        let mut interrupt = None;
        let install = |resume: &str| {
            let parting =
                format!("interrupted; every finished run is saved. To go on:\n  {resume}");
            Ok(interrupt.insert(Interrupt::install(parting)?).flag())
        };
        match self.make(registry, program, install)? {
            // From the files, so that the verdict is the one that `npuz verify` gives.
            Some(folder) => verify::conclude(verify::load(folder.path(), registry)?, folder.path()),
            None => Ok(interrupt.map_or(Exit::Interrupted, |it| it.part())),
        }
    }

    /// Makes the runs that are due, and gives the folder unless they are cancelled. `cancelling` is
    /// told the command that resumes them, and gives the flag that cancels them.
    pub(super) fn make(
        &self,
        registry: &Registry,
        program: &Program,
        cancelling: impl FnOnce(&str) -> io::Result<Arc<AtomicBool>>,
    ) -> anyhow::Result<Option<Folder>> {
        let stored = self.out.as_deref().filter(|out| self.experiment.is_left_to(out));
        let mut experiment = self.experiment.load(registry, stored, &self.again.redo)?;
        let out = self.out.clone().unwrap_or_else(|| new_folder(&self.experiment.name()));
        experiment.place_in(&out, &|spec| registry.domain(spec))?;
        let conditions = self.conditions(&experiment, stored, registry, program)?;
        let resume = self.resuming_command(&out, program);
        let cancelled = cancelling(&resume)?;

        let mut session = Session::open(&experiment, &out, &conditions)?;
        for name in session.recheck(&cancelled)? {
            let name = npuz_record::one_line(&name);
            note(format_args!(
                "note: {name} no longer answers as it did, so all its runs are made anew"
            ));
        }
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let lookup = npuz_harness::SolverLookup::new(
            &session.manifest().solvers,
            &experiment.instances,
            &resolve,
        );
        self.report.apply(session.report_mut(), &lookup);
        let names: Vec<&str> = session.manifest().solvers.iter().map(|it| &*it.name).collect();
        npuz_report::check(&session.manifest().report, &names)?;
        let unsaved = |error: npuz_harness::Error| {
            anyhow!("{:#}\nThe rows so far are saved. To go on:\n  {resume}", anyhow!(error))
        };
        announce(session.backlog(), &out);
        if let Some(discarded) = session.begin().map_err(unsaved)? {
            note(format_args!("{}: {discarded}", out.display()));
        }
        warn_of_memory(&experiment, session.jobs());

        let progress =
            Progress::of_runs(session.backlog().due() as u64, session.jobs(), &cancelled);
        let ended = session.run(&progress, &cancelled);
        drop((progress, experiment));
        let (folder, tally) = ended.map_err(unsaved)?;
        if let runs @ 1.. = tally.no_better {
            note(format_args!("note: runs that got less far than their rows, which stay: {runs}"));
        }
        if let runs @ 1.. = tally.suspended {
            note(format_args!("note: runs that suspensions kept from having their time: {runs}"));
        }
        Ok((!cancelled.load(Relaxed)).then_some(folder))
    }

    /// `stored` is the folder that the experiment was taken from, if it was.
    fn conditions(
        &self,
        experiment: &Experiment,
        stored: Option<&Path>,
        registry: &Registry,
        program: &Program,
    ) -> anyhow::Result<Conditions> {
        let mut conditions = self.again.conditions(experiment, registry, program)?;
        conditions.jobs = self.jobs.into();
        conditions.shard = self.shard.or_else(|| Manifest::load(stored?).ok()?.shard);
        conditions.machine = Some(provenance::this_machine(experiment));
        // The command that makes the whole experiment anew is this one, less what ties it to a folder.
        let words =
            program.words_without(&["--out", "--shard", "--redo"], &["--retry", "--mix-builds"]);
        // Merely going on in a folder adds nothing to how it is made.
        if stored.is_none() || words.len() > program.name.len() + 1 {
            conditions.command = self.command.clone().unwrap_or_else(|| shell_line(&words));
        }
        Ok(conditions)
    }

    fn resuming_command(&self, out: &Path, program: &Program) -> String {
        // The rows that were to be redone are gone, and the new ones must not follow them.
        let mut words = program.words_without(&["--redo"], &[]);
        if self.out.is_none() {
            words.extend(["--out".to_owned(), out.display().to_string()]);
        }
        shell_line(&words)
    }
}

fn list() -> anyhow::Result<Exit> {
    let width = design::SHIPPED.iter().map(|shipped| shipped.name.len()).max().unwrap_or(0);
    for design::Shipped { name, text } in design::SHIPPED {
        writeln!(io::stdout(), "{name:width$}  {}", Design::parse(name, text)?.title())?;
    }
    Ok(Exit::Done)
}

/// A folder such as `reports/runs/textbook-2030-01-31-120000` that no other run has or will take.
fn new_folder(name: &str) -> PathBuf {
    let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let stem = format!("{name}-{}", now.replace('T', "-").replace([':', 'Z'], ""));
    let runs = Path::new("reports/runs");
    // Any other failure comes up again, and is reported, when the folder is claimed.
    let _ = std::fs::create_dir_all(runs);
    let is_taken = |path: &PathBuf| {
        std::fs::create_dir(path).is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists)
    };
    let mut names = [stem.clone()].into_iter().chain((2_u64..).map(|n| format!("{stem}-{n}")));
    names
        .find_map(|name| Some(runs.join(name)).filter(|path| !is_taken(path)))
        .expect("names never end")
}

fn warn_of_memory(experiment: &Experiment, jobs: usize) {
    let asked = experiment.plan.iter().filter_map(|batch| batch.limits.memory).max();
    if let Some((asked, share)) =
        asked.zip(default_memory(jobs)).filter(|(asked, share)| asked > share)
    {
        let (asked, share) = (ByteSize(asked), ByteSize(share));
        note(format_args!(
            "warning: the memory limit is {asked}, but each job has only {share} here"
        ));
    }
}

fn announce(backlog: &Backlog, out: &Path) {
    if backlog.cut_short() {
        note("note: the last row was cut short, so its run is made again");
    }
    let (due, folder) = (backlog.due(), out.display());
    match (backlog.kept(), backlog.retried()) {
        (0, 0) => note(format_args!("{folder}: {due} to run")),
        (kept, 0) => note(format_args!("{folder}: resuming; {kept} stored, {due} to run")),
        (kept, retried) => note(format_args!(
            "{folder}: resuming; {kept} stored, {due} to run, {retried} of them again"
        )),
    }
}
