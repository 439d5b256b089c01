//! Ends the programs that are running when npuz itself is killed, and so cannot.

use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::calls::Pid;

/// Each line lists all that is running. The input closes when npuz ends, in whatever way.
const SCRIPT: &str = "trap '' HUP INT TERM
while read -r line; do running=$line; done
[ -z \"$running\" ] || kill -s KILL -- $running";

/// A small process that outlives npuz for a moment.
#[derive(Debug, Default)]
pub struct Guard(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    shell: Option<Child>,
    /// What to kill, by the process that each run started.
    targets: BTreeMap<Pid, Vec<Pid>>,
}

impl Guard {
    /// Starts the guard, once. A system without a shell goes unguarded.
    pub fn start(&self) {
        let mut state = self.state();
        if state.shell.is_none() {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT, "npuz-guard"]).env_clear().current_dir("/");
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            // In a group of its own, it survives a signal to the whole of ours.
            state.shell = shell.process_group(0).spawn().ok();
        }
    }

    /// Replaces what is to be killed for the run that started `root`.
    pub(super) fn set_targets(&self, root: Pid, targets: Vec<Pid>) {
        let mut state = self.state();
        if state.targets.get(&root) == Some(&targets) {
            return;
        }
        state.targets.insert(root, targets);
        state.targets.retain(|_, targets| !targets.is_empty());
        let words: Vec<_> = state.targets.values().flatten().map(Pid::to_string).collect();
        if let Some(input) = state.shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
            let _ = input.write_all((words.join(" ") + "\n").as_bytes());
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(shell) = &mut self.state().shell {
            // Waiting closes its input first.
            let _ = shell.wait();
        }
    }
}
