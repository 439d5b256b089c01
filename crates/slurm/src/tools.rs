//! Slurm's own programs, which are found on `PATH`.

use std::env;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use npuz_record::one_line;

use crate::Error;

/// What `tool` prints.
pub(crate) fn call(tool: &'static str, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
    let mut command = Command::new(tool);
    command.args(arguments.iter().map(AsRef::as_ref)).stdin(Stdio::null());
    // These would hide some of the queue, or make an array of a single job.
    let is_harmful = |name: &str| name.starts_with("SQUEUE_") || name == "SBATCH_ARRAY_INX";
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_harmful)) {
        command.env_remove(name);
    }
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound => Error::NoSlurm(tool),
        _ => Error::Tool { tool, message: error.to_string() },
    })?;
    if !output.status.success() {
        let message = match String::from_utf8_lossy(&output.stderr).trim() {
            "" => output.status.to_string(),
            said => one_line(&said.replace('\n', "; ")).into(),
        };
        return Err(Error::Tool { tool, message });
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Submits a job, and gives its id.
pub(crate) fn sbatch(arguments: &[String]) -> Result<u64, Error> {
    let printed = call("sbatch", arguments)?;
    // Sites print notices before it, and a federation adds `;cluster` to it.
    let id = printed.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
    id.ok_or_else(|| Error::Tool {
        tool: "sbatch",
        message: format!("it printed no job id, but {:?}", printed.trim()),
    })
}

/// The most tasks in one array, when they are numbered from 1. It is 0 where arrays are off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ArraySize(pub(crate) usize);

impl ArraySize {
    /// What Slurm allows unless a site says otherwise.
    pub const USUAL: Self = Self(1000);

    /// What this site allows.
    pub fn of_site() -> Result<Self, Error> {
        let settings = call("scontrol", &["show", "config"])?.replace(' ', "");
        let number = |key: &str| {
            settings
                .split(['\n', ','])
                .find_map(|part| part.split(key).nth(1)?.parse::<usize>().ok())
        };
        // `MaxArraySize` is one more than the highest index.
        let by_index = number("MaxArraySize=").map_or(Self::USUAL.0, |size| size.saturating_sub(1));
        Ok(Self(by_index.min(number("max_array_tasks=").unwrap_or(usize::MAX))))
    }
}
