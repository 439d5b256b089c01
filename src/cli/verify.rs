//! `npuz verify`, and the verdict as every command prints it.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use npuz_agreement::Verdict;
use npuz_record::{Results, Status, one_line};

use super::{Exit, note};
use crate::Registry;

/// The most failures that are spelt out.
const FAILURES_SHOWN: usize = 20;

/// Check a run's folder from its files alone: paths, lengths and missing runs
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  npuz verify runs/mine    exits 0 if all is well, and 1 with the failures if not")]
pub struct Args {
    /// The folder that `npuz run` or `npuz merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let run = load(&self.folder, registry)?;
        print_verdict(&run, &npuz_agreement::check(&run))
    }
}

/// Reads a run's folder, and says so if its last row was cut short.
pub(super) fn load(folder: &Path, registry: &Registry) -> anyhow::Result<Results> {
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
pub(super) fn conclude(run: &Results, folder: &Path) -> anyhow::Result<Exit> {
    let verdict = npuz_agreement::check(run);
    let settings = &run.manifest.report;
    print(&format!("{}\n", npuz_report::summary(run, &verdict, settings)?))?;
    let exit = print_verdict(run, &verdict)?;
    npuz_report::write(run, &verdict, settings, folder)?;
    note(format_args!("The report is {}", folder.join("report.html").display()));
    Ok(exit)
}

/// Prints the failures and the headline, and gives the exit status that goes with them.
pub(super) fn print_verdict(run: &Results, verdict: &Verdict) -> anyhow::Result<Exit> {
    let mut text = String::new();
    for failure in verdict.failures.iter().take(FAILURES_SHOWN) {
        let [instance, message, reproduce] =
            [&failure.instance, &failure.message, &failure.reproduce].map(|text| one_line(text));
        writeln!(text, "instance {instance}: {message}\n  {reproduce}")?;
    }
    if let more @ 1.. = verdict.failures.len().saturating_sub(FAILURES_SHOWN) {
        writeln!(text, "and {more} more")?;
    }
    if let Some(shard) = run.manifest.shard {
        write!(text, "Shard {shard}. ")?;
    }
    print(&format!("{text}{}\n", verdict.headline()))?;

    if verdict.missing_runs > 0 {
        let shard = run.manifest.shard.map_or(String::new(), |it| format!("--shard {it} and "));
        note(format_args!("To make the missing runs, add {shard}--out with this folder to:"));
        run.manifest.command.lines().for_each(|line| note(format_args!("  {}", one_line(line))));
    }
    if run.rows.iter().any(|row| row.status == Status::Error) {
        note("Once the cause is mended, `npuz run` with --retry makes the crashed runs again.");
    }
    Ok(if verdict.passed() { Exit::Done } else { Exit::CheckFailed })
}

/// A reader that has gone away must not turn a failed check into success, or cost the report.
fn print(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
