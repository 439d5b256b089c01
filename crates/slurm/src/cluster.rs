//! Calls Slurm's own programs, which are found on `PATH`.

use std::env;
use std::io::ErrorKind;
use std::process::{Command, Stdio};

use npuz_record::one_line;
use serde::{Deserialize, Serialize};

use crate::Error;

/// The tasks that an array may have unless a site says otherwise.
pub(crate) const USUAL_ARRAY_SIZE: usize = 1000;

/// The variables that name a cluster. All programs obey the first. Only `sbatch` obeys the second,
/// and only without the first.
const VARIABLES: [&str; 2] = ["SLURM_CLUSTERS", "SBATCH_CLUSTERS"];

/// The cluster that all calls go to: one with a name, or that of this machine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cluster(pub Option<String>);

impl Cluster {
    /// The one that `sbatch` would take, given this value of `--clusters`.
    pub fn chosen(option: Option<&str>) -> Result<Self, Error> {
        let set = |variable| env::var(variable).ok().filter(|value| !value.is_empty());
        match option.map(str::to_owned).or_else(|| VARIABLES.into_iter().find_map(set)) {
            Some(names) if names.contains(',') || names.eq_ignore_ascii_case("all") => {
                Err(Error::Clusters(names))
            }
            name => Ok(Self(name)),
        }
    }

    /// What `tool` prints.
    pub fn call(&self, tool: &'static str, arguments: &[impl AsRef<str>]) -> Result<String, Error> {
        let mut command = Command::new(tool);
        command.args(arguments.iter().map(AsRef::as_ref)).stdin(Stdio::null());
        // These would hide some of the queue, make an array of a single job, or lead elsewhere.
        let is_harmful = |name: &str| {
            name.starts_with("SQUEUE_") || name == "SBATCH_ARRAY_INX" || VARIABLES.contains(&name)
        };
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_harmful)) {
            command.env_remove(name);
        }
        command.envs(self.0.iter().map(|name| (VARIABLES[0], name)));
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
    pub fn sbatch(&self, arguments: &[String]) -> Result<u64, Error> {
        let printed = self.call("sbatch", arguments).map_err(|error| match error {
            Error::Tool { message, .. } if is_submit_limit(&message) => Error::SubmitLimit(message),
            other => other,
        })?;
        // Sites print notices before it, and a cluster with a name adds `;name` to it.
        let id = printed.lines().rev().find_map(|line| line.split(';').next()?.trim().parse().ok());
        id.ok_or_else(|| Error::Tool {
            tool: "sbatch",
            message: format!("it printed no job id, but {:?}", printed.trim()),
        })
    }

    /// The most tasks in one array, when they are numbered from 1. It is 0 where arrays are off.
    pub fn array_size(&self) -> Result<usize, Error> {
        let settings = self.call("scontrol", &["show", "config"])?.replace(' ', "");
        let number = |key: &str| {
            settings
                .split(['\n', ','])
                .find_map(|part| part.split(key).nth(1)?.parse::<usize>().ok())
        };
        // `MaxArraySize` is one more than the highest index.
        let by_index =
            number("MaxArraySize=").map_or(USUAL_ARRAY_SIZE, |size| size.saturating_sub(1));
        Ok(by_index.min(number("max_array_tasks=").unwrap_or(usize::MAX)))
    }
}

/// `sbatch` has one sentence for every limit of an account, which speaks of the "job submit limit"
/// among others. Before it comes the limit's name, such as `AssocMaxSubmitJobLimit` or
/// `QOSMaxWallDurationPerJobLimit`, if the controller gives one.
fn is_submit_limit(message: &str) -> bool {
    let names_another =
        ["Assoc", "QOSMax", "QOSMin", "QOSGrp"].iter().any(|it| message.contains(it));
    message.contains("SubmitJob") || message.contains("job submit limit") && !names_another
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_on_submitted_jobs_is_told_from_the_other_limits() {
        let sentence = "sbatch: error: Batch job submission failed: Job violates accounting/QOS \
                        policy (job submit limit, user's size and/or time limits)";
        let after = |name: &str| is_submit_limit(&format!("sbatch: error: {name}; {sentence}"));
        let names =
            ["AssocMaxSubmitJobLimit", "AssocGrpSubmitJobsLimit", "MaxSubmitJobsPerAccount"];
        assert!(is_submit_limit(sentence) && names.into_iter().all(after));
        assert!(!after("QOSMaxWallDurationPerJobLimit") && !after("AssocMaxCpuPerJobLimit"));
    }
}
