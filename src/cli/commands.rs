//! Commands as functions, for a program that wants their results and not their output.
//!
//! Each takes the flags of its command, and fails with the command line's message. Notes and progress
//! still go to standard error.
//!
//! ```
//! let flags = ["--shape=3x3", "--kind=distance", "--count=1", "--max-distance=4"];
//! let boards = npuz::commands::corpus(&npuz::Registry::new(), &flags.map(Into::into))?;
//! assert_eq!(boards.len(), 5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, anyhow};
use npuz_agreement::Verdict;
use npuz_core::domain::Instance;
use npuz_record::Results;

use super::input::InputArgs;
use super::{Exit, Program, check_heuristic, check_solver, corpus, run, verify};
use crate::Registry;

pub use super::notices::on_standard_error as notices_on_standard_error;

/// What a check found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Whether the command would exit with 0.
    pub passed: bool,
    /// What it would print.
    pub text: String,
    /// What it would print with `--json`, if it has that flag.
    pub json: Option<String>,
}

/// What [`run()`] takes besides its flags.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct RunWith {
    /// The instances, in place of `--corpus`.
    pub instances: Option<Vec<Instance>>,
    /// What the report says that the run was made by, unless that is `npuz run` with the flags.
    pub command: Option<String>,
    /// Setting this stops the run. Every finished search is saved.
    pub cancelled: Arc<AtomicBool>,
}

/// `npuz run`, with the arguments of `program` as its flags. It gives the run's folder and its verdict,
/// unless it is cancelled.
pub fn run(
    registry: &Registry,
    program: &Program,
    RunWith { instances, command, cancelled }: RunWith,
) -> Result<Option<(PathBuf, Checked)>> {
    let mut args: run::Args = parse(&program.arguments)?;
    (args.experiment.instances, args.command) = (instances, command);
    let mut program = program.clone();
    program.arguments.insert(0, "run".into());
    let Some(folder) = args.make(registry, &program, |_| Ok(cancelled))? else { return Ok(None) };
    let (path, results) = (folder.path(), verify::load(folder.path(), registry)?);
    Ok(Some((path.to_owned(), checked(&results, Some(path))?)))
}

/// `npuz verify`, with the summary table of the run.
pub fn verify(registry: &Registry, folder: &Path) -> Result<Checked> {
    checked(&verify::load(folder, registry)?, None)
}

/// Checks `results`, and writes their report into `folder` if there is one.
fn checked(results: &Results, folder: Option<&Path>) -> Result<Checked> {
    let verdict = npuz_agreement::check(results);
    let report = npuz_report::Report::new(results, &verdict, &results.manifest.report)?;
    if let Some(folder) = folder {
        verify::announce_report(&report.write(folder)?, folder);
    }
    verify::check_supported(results)?;
    let failures = verify::verdict_text(results, &verdict, Verdict::FAILURES_SHOWN);
    let text = format!("{}\n{failures}", report.summary());
    Ok(Checked { passed: verdict.passed(), text, json: None })
}

/// `npuz corpus`.
pub fn corpus(registry: &Registry, flags: &[OsString]) -> Result<Vec<Instance>> {
    parse::<corpus::Args>(flags)?.generate(registry)
}

/// The instances in these files and folders, under the flags for input that `npuz run` has.
pub fn read(registry: &Registry, paths: &[PathBuf], flags: &[OsString]) -> Result<Vec<Instance>> {
    let corpus = parse::<InputArgs>(flags)?.given().read_paths(paths, &|it| registry.domain(it))?;
    Ok(super::input::with_notes_shown(corpus))
}

/// `npuz check-heuristic`.
pub fn check_heuristic(registry: &Registry, flags: &[OsString]) -> Result<Checked> {
    let findings = parse::<check_heuristic::Args>(flags)?.findings(registry)?;
    let json = Some(serde_json::to_string(&findings)?);
    Ok(Checked { passed: findings.keeps_promises(), text: findings.to_string(), json })
}

/// `npuz check-solver`.
pub fn check_solver(registry: &Registry, flags: &[OsString]) -> Result<Checked> {
    let mut text = Vec::new();
    let exit = parse::<check_solver::Args>(flags)?.check(registry, &mut text)?;
    Ok(Checked { passed: exit == Exit::Done, text: String::from_utf8(text)?, json: None })
}

fn parse<A: clap::Args>(flags: &[OsString]) -> Result<A> {
    let command = A::augment_args(clap::Command::new("npuz").no_binary_name(true));
    let parsed = command.try_get_matches_from(flags).and_then(|it| A::from_arg_matches(&it));
    parsed.map_err(|error| {
        // The usage, and the advice to try `--help`, are of no use to a caller.
        let text = error.to_string();
        let is_cause = |part: &&str| !part.starts_with("Usage:") && !part.starts_with("For more");
        let cause = Vec::from_iter(text.split("\n\n").take_while(is_cause)).join("\n");
        anyhow!("{}", cause.trim_start_matches("error: ").trim_end())
    })
}
