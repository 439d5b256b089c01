//! A program and every process that it starts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::calls::{self, Pid};
use super::descendants::Descendants;
use super::guard::Guard;

/// How long killed processes get to disappear. One that is stuck in the kernel may never.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct ProcessTree<'a> {
    /// The program, which leads a process group of its own.
    root: Pid,
    descendants: Descendants,
    guard: &'a Guard,
    peak_bytes: u64,
    /// The page faults that `peak_bytes` covers.
    faults_seen: u64,
    cpu_time: Option<Duration>,
    reaped: bool,
}

impl<'a> ProcessTree<'a> {
    /// Starts `command`, whose standard input must be a pipe.
    pub fn start(mut command: Command, guard: &'a Guard) -> io::Result<(Self, ChildStdin)> {
        let (mut child, descendants) = Descendants::spawn(command.process_group(0))?;
        let root = child.id() as Pid;
        guard.set_targets(root, vec![-root]);
        let stdin = child.stdin.take().expect("standard input is a pipe");
        let (peak_bytes, faults_seen, cpu_time, reaped) = (0, 0, None, false);
        Ok((Self { root, descendants, guard, peak_bytes, faults_seen, cpu_time, reaped }, stdin))
    }

    /// Whether the program itself has ended.
    pub fn has_ended(&mut self) -> io::Result<bool> {
        calls::has_ended(self.root)
    }

    /// Measures the processes, and finds new ones.
    pub fn poll(&mut self) {
        // In this order a child is first measured when it is one poll old. Before it starts its own
        // program it may share its parent's memory, which would count twice.
        let (peak_bytes, faults) = self.descendants.raise_peak(self.peak_bytes);
        (self.peak_bytes, self.faults_seen) = (peak_bytes, faults.max(self.faults_seen));
        self.descendants.refresh();
        self.guard.set_targets(self.root, self.targets().collect());
    }

    /// The most memory that the processes were seen to hold together. After the end, 0 means unknown.
    pub fn peak_bytes(&self) -> u64 {
        self.peak_bytes
    }

    /// The processor time of the program and the children that it waited for, once it has ended.
    pub fn cpu_time(&self) -> Option<Duration> {
        self.cpu_time
    }

    /// Kills whatever still runs, waits for it to go, and tells how the program ended.
    pub fn end(&mut self) -> io::Result<ExitStatus> {
        let started = Instant::now();
        loop {
            let settled = self.descendants.refresh() && self.descendants.living().next().is_none();
            self.targets().for_each(calls::kill);
            if settled || started.elapsed() > PATIENCE {
                break;
            }
            thread::sleep(started.elapsed() / 8);
        }
        // It may have left its group.
        calls::kill(self.root);
        self.guard.set_targets(self.root, Vec::new());
        self.reaped = true;
        let (status, usage) = calls::reap(self.root)?;
        self.cpu_time = Some(usage.cpu_time);
        // Memory grows by page faults. If over a quarter came after the last poll, as in a program that
        // ends in a millisecond, the polls have seen only its start.
        self.peak_bytes = match usage.peak_bytes {
            Some(bytes) => self.peak_bytes.max(bytes),
            None if 4 * self.faults_seen >= 3 * usage.minor_faults => self.peak_bytes,
            None => 0,
        };
        Ok(status)
    }

    fn targets(&self) -> impl Iterator<Item = Pid> {
        [-self.root].into_iter().chain(self.descendants.living())
    }
}

impl Drop for ProcessTree<'_> {
    fn drop(&mut self) {
        if !self.reaped {
            let _ = self.end();
        }
    }
}
