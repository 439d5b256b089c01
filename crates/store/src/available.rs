//! How much memory this process can still get.

use std::fs;
use std::path::Path;

/// The bytes that this process can still take: the least of what the machine has free, what its
/// control groups allow and what its `ulimit` allows. `None` where the system does not say.
pub fn available_memory() -> Option<u64> {
    available_under(Path::new("/"))
}

fn available_under(root: &Path) -> Option<u64> {
    let read = |name: &str| fs::read_to_string(root.join(name)).unwrap_or_default();
    let (limits, status) = (read("proc/self/limits"), read("proc/self/status"));
    let under_ulimit = |limit, used| {
        Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, used)? * 1024))
    };
    let free = number_after(&read("proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024);
    [
        free.or_else(physical_memory),
        under_ulimit("Max address space", "VmSize:"),
        under_ulimit("Max data size", "VmData:"),
        under_cgroups(&root.join("sys/fs/cgroup"), &read("proc/self/cgroup")),
    ]
    .into_iter()
    .flatten()
    .min()
}

/// The room in the tightest of this process's groups and their ancestors.
fn under_cgroups(mount: &Path, memberships: &str) -> Option<u64> {
    let rooms = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, [limit, used, cache]) = match controllers {
            "" => (mount.to_owned(), ["memory.max", "memory.current", "inactive_file "]),
            _ if controllers.split(',').any(|name| name == "memory") => (
                mount.join("memory"),
                ["memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file "],
            ),
            _ => return None,
        };
        let room = |group: &Path| {
            let number = |file: &str, label| {
                number_after(&fs::read_to_string(mount.join(group).join(file)).ok()?, label)
            };
            let limit = number(limit, "")?;
            // The kernel drops idle cached files before it refuses memory.
            let droppable = number("memory.stat", cache).unwrap_or(0);
            Some(limit.saturating_sub(number(used, "").unwrap_or(0).saturating_sub(droppable)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// The number that follows `label` at the start of a line; `None` for "max" and "unlimited" too.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
}

/// Three quarters of the machine, for systems that do not say how much of it is free.
#[cfg(unix)]
#[allow(unsafe_code)]
fn physical_memory() -> Option<u64> {
    // SAFETY: `sysconf` only reads a setting.
    let setting = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
    Some(setting(libc::_SC_PHYS_PAGES)? * setting(libc::_SC_PAGESIZE)? / 4 * 3)
}

#[cfg(not(unix))]
fn physical_memory() -> Option<u64> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn available_with(files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let meminfo = ("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
        for (name, text) in files.iter().chain([&meminfo]) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        available_under(root.path())
    }

    #[test]
    fn without_limits_it_is_what_the_machine_has_free() {
        let limits = ("proc/self/limits", "Max address space  unlimited  unlimited  bytes\n");
        assert_eq!(available_with(&[limits]), Some(8000 * 1024));
    }

    #[test]
    fn a_ulimit_counts_less_what_is_already_mapped() {
        let limits = ("proc/self/limits", "Max address space  500000  unlimited  bytes\n");
        let status = ("proc/self/status", "VmSize:\t 100 kB\n");
        assert_eq!(available_with(&[limits, status]), Some(500_000 - 102_400));
    }

    #[test]
    fn the_tightest_ancestor_group_counts_less_what_it_cannot_drop() {
        let files = [
            ("proc/self/cgroup", "0::/job/step\n"),
            ("sys/fs/cgroup/job/step/memory.max", "max\n"),
            ("sys/fs/cgroup/job/memory.max", "70000\n"),
            ("sys/fs/cgroup/job/memory.current", "30000\n"),
            ("sys/fs/cgroup/job/memory.stat", "anon 20000\ninactive_file 10000\n"),
        ];
        assert_eq!(available_with(&files), Some(50_000));
    }

    #[test]
    fn groups_of_the_first_version_count_too() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "70000\n"),
            ("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "30000\n"),
            ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
        ];
        assert_eq!(available_with(&files), Some(40_000));
    }

    #[test]
    #[cfg(unix)]
    fn a_system_without_these_files_falls_back_on_its_physical_memory() {
        let root = tempfile::tempdir().unwrap();
        assert!(available_under(root.path()).is_some_and(|bytes| bytes > 1 << 20));
    }
}
