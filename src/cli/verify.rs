//! `npuz verify`, and the verdict as every command prints it.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use npuz_agreement::Verdict;
use npuz_record::{Results, Row, Status, one_line};
use npuz_report::Report;

use super::{Exit, note};
use crate::Registry;

/// Check a run's folder from its files alone: paths, lengths and missing runs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz verify runs/mine          exits 0 if all is well, and 1 with some of the failures if not
  npuz verify runs/mine --all    every failure, each with the command that shows it again")]
pub struct Args {
    /// The folder that `npuz run` or `npuz merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// List every failure, and not only a few of each solver
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let run = load(&self.folder, registry)?;
        let shown = if self.all { usize::MAX } else { Verdict::FAILURES_SHOWN };
        print_verdict(&run, &npuz_agreement::check(&run), shown)
    }
}

/// Reads a run's folder, and says so if its last row was cut short.
pub(super) fn load(folder: &Path, registry: &Registry) -> anyhow::Result<Results> {
    npuz_harness::check_room_to_load(&[folder])?;
    let (run, extent) = Results::load_with_extent(folder, &|spec| registry.domain(spec))?;
    if extent.cut_bytes > 0 {
        note(format_args!(
            "note: the last row in {} was cut short, and is left out",
            folder.display()
        ));
    }
    Ok(run)
}

/// Checks `run`, writes its report into `folder`, and prints the summary and the verdict.
pub(super) fn conclude(run: Results, folder: &Path) -> anyhow::Result<Exit> {
    let verdict = npuz_agreement::check(&run);
    let report = Report::new(&run, &verdict, &run.manifest.report)?;
    let show = || {
        print(&format!("{}\n", report.summary()))?;
        print_verdict(&run, &verdict, Verdict::FAILURES_SHOWN)
    };
    let (exit, omissions) = rayon::join(show, || report.write(folder));
    announce_report(&omissions?, folder);
    // Freeing a million rows takes a while, and the command need not wait for that.
    rayon::spawn(move || drop(run));
    exit
}

/// Says where the report is, and why any of the user's tables and figures are not in it.
pub(super) fn announce_report(omissions: &[String], folder: &Path) {
    omissions.iter().for_each(|why| note(format_args!("note: {why}")));
    note(format_args!("The report is {}", folder.join("report.html").display()));
}

/// About `shown` failures, and the headline.
pub(super) fn verdict_text(run: &Results, verdict: &Verdict, shown: usize) -> String {
    let mut text = String::new();
    let sample = verdict.sample(shown);
    for failure in &sample {
        let [instance, message, reproduce] =
            [&failure.instance, &failure.message, &failure.reproduce].map(|text| one_line(text));
        text += &format!("instance {instance}: {message}\n  {reproduce}\n");
    }
    if let more @ 1.. = verdict.failures.len() - sample.len() {
        text += &format!("and {more} more; `npuz verify --all` lists them\n");
    }
    for (solver, faults) in &verdict.faults {
        text += &format!("{}: {faults}\n", one_line(solver));
    }
    if let Some(shard) = run.manifest.shard {
        text += &format!("Shard {shard}. ");
    }
    format!("{text}{}\n", verdict.headline())
}

/// Prints that with advice, and gives the exit status that goes with it.
fn print_verdict(run: &Results, verdict: &Verdict, shown: usize) -> anyhow::Result<Exit> {
    print(&verdict_text(run, verdict, shown))?;
    for (solver, programs) in &verdict.mixed_programs {
        let solver = one_line(solver);
        note(format_args!(
            "note: the rows of {solver} come from {programs} different programs; \
             --redo makes them all with the present one"
        ));
    }
    if let short @ 1.. = run.rows.iter().filter(|row| row.is_shortage()).count() {
        note(format_args!(
            "note: runs that the machine had too little memory for: {short}; resume with more memory \
             to repeat them"
        ));
    }
    if check_supported(run).is_ok() {
        explain_unsupported(run);
    }
    if verdict.missing_runs > 0 {
        note("To make the missing runs, give `npuz run` this folder as --out.");
    }
    if verdict.faults.values().any(|faults| faults.wrong + faults.unreadable > 0) {
        note("After you fix a solver, add --redo NAME to `npuz run` to replace its rows.");
    }
    if verdict.faults.values().any(|faults| faults.crashed > 0) {
        note("To repeat the runs that crashed, add --retry to `npuz run`.");
    }
    if !verdict.passed() {
        return Ok(Exit::CheckFailed);
    } else if let Err(error) = check_supported(run) {
        note(format_args!("error: {error}"));
        return Ok(Exit::BadInput);
    }
    Ok(Exit::Done)
}

/// Says why solvers did not run. The summary shows only that they finished nothing.
fn explain_unsupported(run: &Results) {
    const MOST: usize = 10;
    let mut solvers = HashSet::new();
    let unsupported = run.rows.iter().filter(|row| row.status == Status::Unsupported);
    for row in unsupported.filter(|row| solvers.insert(&row.solver)).take(MOST) {
        let reason = row.note.as_deref().unwrap_or_default();
        let text = format!("{} is unsupported on instance {}: {reason}", row.solver, row.instance);
        note(format_args!("note: {}", one_line(&text)));
    }
}

/// Fails if every run is unsupported, which is a mistake in what was asked for.
pub(super) fn check_supported(run: &Results) -> anyhow::Result<()> {
    let is_unsupported = |row: &Row| row.status == Status::Unsupported;
    if let Some(row) = run.rows.first().filter(|_| run.rows.iter().all(is_unsupported)) {
        let reason = format!("{}: {}", row.solver, row.note.as_deref().unwrap_or_default());
        anyhow::bail!("every run is unsupported, as with {}", one_line(&reason));
    }
    Ok(())
}

/// A reader that has gone away must not turn a failed check into success, or cost the report.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
