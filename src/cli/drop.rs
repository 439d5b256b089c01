//! `npuz drop`.

use std::path::{Path, PathBuf};

use npuz_harness::{Unwanted, drop_runs};
use npuz_record::Folder;

use super::{Exit, note, verify};
use crate::Registry;

/// Take solvers or repeats out of a run, with their rows, and write its report again
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  npuz drop runs/mine -s greedy              the solver and all its rows
  npuz drop runs/mine --keep-repeats 3       every repeat after the third")]
pub struct Args {
    /// The folder that `npuz run`, `npuz merge` or `npuz submit` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The solver to drop; repeat it for several
    #[arg(short, long = "solver", value_name = "SPEC", required_unless_present = "keep_repeats")]
    solvers: Vec<String>,
    /// Keep the first N repeats, and drop only the later ones. Without -s, this applies to every solver
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    keep_repeats: Option<u32>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let shards = npuz_slurm::shard_folders(&self.folder)?;
        let mut unwanted =
            Unwanted { solvers: self.solvers, keep_repeats: self.keep_repeats.unwrap_or(0) };
        let before = npuz_record::Manifest::load(&self.folder)?;
        let folder = drop_from(&self.folder, &unwanted, registry)?;
        let run = verify::load(folder.path(), registry)?;
        // The next merge would bring back what the shards of a submission still have.
        if unwanted.keep_repeats == 0 {
            let names = before.solvers.into_iter().map(|solver| solver.name);
            unwanted.solvers = names.filter(|name| run.manifest.solver(name).is_none()).collect();
        }
        for shard in shards {
            let stored = npuz_record::Manifest::load(&shard)?;
            let mut own = unwanted.clone();
            own.solvers.retain(|name| own.keep_repeats > 0 || stored.solver(name).is_some());
            if own.keep_repeats > 0 || !own.solvers.is_empty() {
                drop_from(&shard, &own, registry)?;
            }
        }
        verify::conclude(run, folder.path())
    }
}

fn drop_from(path: &Path, unwanted: &Unwanted, registry: &Registry) -> anyhow::Result<Folder> {
    let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
    let (folder, discarded) = drop_runs(path, unwanted, &resolve, &|spec| registry.domain(spec))?;
    let what = discarded.map_or("no row had to go".to_owned(), |rows| rows.to_string());
    note(format_args!("{}: {what}", path.display()));
    Ok(folder)
}
