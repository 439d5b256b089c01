//! Finds and measures a program's processes through Linux's `/proc`. Without that, it finds none.
//!
//! A daemon leaves its parent, its group and its session, so descent is told by two marks that
//! children inherit. A variable in the environment is there from the first instant, but can be
//! cleared. The limit on file locks, which nothing uses, is set a moment later and stays.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::process::{Child, Command};
use std::{fs, io};

use super::calls::{self, Pid};

const VARIABLE: &str = "NPUZ_RUN";

pub struct Descendants {
    root: Pid,
    mark: String,
    /// The processes that have been judged, so that each is examined once.
    seen: BTreeSet<Pid>,
    living: Vec<Pid>,
}

impl Descendants {
    /// Starts `command` with the marks.
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        // Random, and far above any limit that somebody would mean.
        let mark = RandomState::new().hash_one(()) >> 2 | 1 << 62;
        let seen = processes();
        let child = command.env(VARIABLE, mark.to_string()).spawn()?;
        let root = child.id() as Pid;
        calls::set_lock_limit(root, mark);
        Ok((child, Self { root, mark: mark.to_string(), seen, living: vec![root] }))
    }

    /// The program and its descendants, as of the last [`Descendants::refresh`].
    pub fn living(&self) -> impl Iterator<Item = Pid> {
        self.living.iter().copied()
    }

    /// Brings the list up to date, and tells whether it is sure to be whole. It is not if a process
    /// came or went meanwhile that may have been a descendant, and so have started another.
    pub fn refresh(&mut self) -> bool {
        let (now, mut undecided) = (processes(), BTreeSet::new());
        for &process in now.difference(&self.seen).filter(|&&process| process != self.root) {
            match self.is_descendant(process) {
                Some(true) => self.living.push(process),
                Some(false) => {}
                None => _ = undecided.insert(process),
            }
        }
        self.seen = &now - &undecided;
        let before = self.living.len();
        self.living.retain(|&process| is_alive(process));
        undecided.is_empty() && self.living.len() == before
    }

    /// `None` if the process has gone, or has to be looked at again.
    fn is_descendant(&self, process: Pid) -> Option<bool> {
        let environment = fs::read(format!("/proc/{process}/environ")).ok();
        let marked = environment
            .as_ref()
            .is_some_and(|bytes| String::from_utf8_lossy(bytes).contains(&self.mark))
            || read(process, "limits").is_some_and(|text| text.contains(&self.mark));
        let status = read(process, "status")?;
        let is = |key, wanted: &[Pid]| {
            number(&status, key).is_some_and(|found| wanted.contains(&(found as Pid)))
        };
        if marked || is("NSpgid:", &[self.root]) || is("PPid:", &self.living) {
            return Some(true);
        }
        match environment {
            Some(bytes) => {
                is_whole_environment(&read(process, "stat")?, bytes.len()).then_some(false)
            }
            // Another user's.
            None => Some(false),
        }
    }

    /// The resident memory of the processes together, if that is above `peak`, or else `peak`. With it
    /// comes the number of page faults that this figure is sure to cover.
    pub fn raise_peak(&self, mut peak: u64) -> (u64, u64) {
        let bytes = |text: &str, key| number(text, key).unwrap_or(0) * 1024;
        let mut faults = 0;
        let status = |process: Pid| {
            let (stat, status) = (read(process, "stat")?, read(process, "status")?);
            // A process that is ending has given up its memory, and its peak with it.
            number(&status, "VmHWM:")?;
            // Its minor faults, and those of the children that it has waited for.
            faults += stat_field(&stat, 10)? + stat_field(&stat, 11)?;
            Some((process, status))
        };
        let statuses: Vec<_> = self.living().filter_map(status).collect();
        // The kernel keeps each process's own peak, which covers the time between two polls.
        peak = statuses.iter().map(|(_, status)| bytes(status, "VmHWM:")).fold(peak, u64::max);
        if statuses.iter().map(|(_, status)| bytes(status, "VmRSS:")).sum::<u64>() <= peak {
            return (peak, faults);
        }
        // Forked workers share pages. Proportional sizes count each page once, but are slow to read.
        let share = |(process, _): &(Pid, String)| {
            read(*process, "smaps_rollup").map_or(0, |sums| bytes(&sums, "Pss:"))
        };
        (peak.max(statuses.iter().map(share).sum()), faults)
    }
}

fn processes() -> BTreeSet<Pid> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// While a process starts another program, its environment reads as empty or cut short. Its `stat`,
/// read afterwards, shows whether the `length` that was read is all of it.
fn is_whole_environment(stat: &str, length: usize) -> bool {
    match [23, 26, 50, 51].map(|number| stat_field(stat, number)) {
        [Some(1..), Some(code), Some(start), Some(end)] => {
            code != 0 && end.checked_sub(start) == Some(length as u64)
        }
        // Kernel threads and zombies have no memory, and so no environment to wait for.
        _ => true,
    }
}

/// A process whose first thread has ended shows as a zombie, even while its other threads run.
fn is_alive(process: Pid) -> bool {
    read(process, "status").is_some_and(|status| {
        !matches!(field(&status, "State:"), Some("Z" | "X"))
            || number(&status, "Threads:") > Some(1)
    })
}

fn read(process: Pid, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{process}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// proc(5) numbers the fields from 1. The second is the name, which may hold anything.
fn stat_field(stat: &str, number: usize) -> Option<u64> {
    stat.rsplit(')').next()?.split_whitespace().nth(number - 3)?.parse().ok()
}

fn field<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()
}

fn number(text: &str, key: &str) -> Option<u64> {
    field(text, key)?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn an_environment_is_whole_only_at_its_full_length_and_once_the_program_is_loaded() {
        let stat = fs::read_to_string("/proc/self/stat").unwrap();
        let length = fs::read("/proc/self/environ").unwrap().len();
        assert!(is_whole_environment(&stat, length));
        assert!(!is_whole_environment(&stat, 0));

        let with_size = |size| format!("7 (a) b) R{} {size}{}", " 0".repeat(19), " 0".repeat(29));
        assert!(!is_whole_environment(&with_size(4096), 0));
        assert!(is_whole_environment(&with_size(0), 0));
    }
}
