//! The job scripts. Every path and word of the user's is quoted, and none is in a comment, where
//! `sbatch` would read a line break in it as the start of an option.

use std::env;
use std::path::Path;

use npuz_record::shell_line;

use crate::depot::SHARDS;
use crate::queue::Stage;
use crate::{Depot, Error, Request};

pub(crate) fn text(path: &Path) -> Result<&str, Error> {
    path.to_str().ok_or_else(|| Error::folder(path, "is not UTF-8, as scripts need; rename it"))
}

fn quoted(path: &Path) -> Result<String, Error> {
    Ok(shell_line(&[text(path)?]))
}

/// The script for `stage`. It ends in `exec`, so that Slurm's signals reach npuz itself.
pub(crate) fn script(stage: Stage, depot: &Depot, request: &Request) -> Result<String, Error> {
    let here = env::current_dir().map_err(Error::at(".".as_ref()))?;
    let (npuz, shards) = (quoted(&request.program)?, depot.own().join(SHARDS));
    let mut start = format!("cd {} || exit\n", quoted(&here)?);
    // A site may keep the environment from reaching jobs, and all must use the same tables.
    if let Some(cache) = env::var_os("NPUZ_CACHE_DIR") {
        start += &format!("export NPUZ_CACHE_DIR={}\n", quoted(cache.as_ref())?);
    }
    let body = match stage {
        Stage::Tables => format!(
            "# Builds the pattern databases that the shards share.\n\
             {start}exec {npuz} {}",
            shell_line(request.tables.as_deref().unwrap_or_default()),
        ),
        Stage::Shards { .. } => format!(
            "# Runs or resumes one shard. The argument is the number of shards before this array.\n\
             shard=$(($1 + ${{SLURM_ARRAY_TASK_ID:-1}}))\n\
             {start}exec {npuz} {} --shard \"$shard/{}\" --out {}/\"$shard\"",
            shell_line(&request.run),
            depot.shards(),
            quoted(&shards)?,
        ),
        Stage::Merge => format!(
            "# Merges the shards, verifies the whole, and writes the report.\n\
             cd {} || exit\n\
             exec {npuz} {} * --out {}",
            quoted(&shards)?,
            shell_line(&request.merge),
            quoted(depot.folder())?,
        ),
    };
    Ok(format!("#!/bin/sh\n{body}\n"))
}
