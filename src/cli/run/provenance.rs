//! The build and the machine, as the manifest records them.

use std::collections::BTreeSet;
use std::{env, fs, thread};

use npuz_harness::Experiment;
use npuz_record::{Build, Machine, file_hash};

use crate::Program;

pub(in crate::cli) fn this_build(program: &Program) -> Build {
    Build {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        commit: Some(env!("NPUZ_COMMIT").to_owned()).filter(|commit| !commit.is_empty()),
        compiler: env!("NPUZ_COMPILER").to_owned(),
        debug: cfg!(debug_assertions),
        program_hash: program.code.as_ref().and_then(|file| file_hash(&[file]).ok()),
    }
}

pub(super) fn this_machine(experiment: &Experiment) -> Machine {
    let devices = experiment.solvers.iter().filter_map(|it| it.solver.device_name());
    let release = system_value("/proc/sys/kernel/osrelease", "kern.osrelease").unwrap_or_default();
    Machine {
        cpu: cpu().unwrap_or_else(|| env::consts::ARCH.to_owned()),
        cores: thread::available_parallelism().map_or(1, usize::from),
        system: format!("{} {} {}", env::consts::OS, env::consts::ARCH, release.trim())
            .trim()
            .into(),
        kernel: npuz_core::Kernel::fastest().name().to_owned(),
        devices: BTreeSet::from_iter(devices).into_iter().collect(),
    }
}

fn cpu() -> Option<String> {
    let Some(text) = system_value("/proc/cpuinfo", "machdep.cpu.brand_string") else {
        return env::var("PROCESSOR_IDENTIFIER").ok();
    };
    let fields = || text.lines().filter_map(|line| line.split_once(':'));
    let field = |name| fields().find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim());
    // Linux on ARM names no model, only its maker's and its part's numbers.
    let numbers = || Some(format!("ARM {} {}", field("CPU implementer")?, field("CPU part")?));
    let whole = || cfg!(target_os = "macos").then(|| text.trim().to_owned());
    field("model name").map(str::to_owned).or_else(numbers).or_else(whole)
}

/// What Linux has in `file`, or macOS under the `sysctl` name.
fn system_value(file: &str, sysctl: &str) -> Option<String> {
    if cfg!(target_os = "macos") {
        let output = std::process::Command::new("sysctl").args(["-n", sysctl]).output().ok()?;
        return String::from_utf8(output.stdout).ok();
    }
    fs::read_to_string(file).ok()
}
