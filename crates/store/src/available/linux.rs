//! What Linux says of memory in `/proc` and `/sys/fs/cgroup`.

use std::fs;
use std::path::Path;

pub fn free_memory() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
    if number_after(&limits, ADDRESS_SPACE).is_some() {
        share_one_heap();
    }
    available_under(Path::new("/"))
}

/// The line of `ulimit -v`.
const ADDRESS_SPACE: &str = "Max address space";

/// glibc reserves 64 MiB of addresses for each thread that allocates. Under `ulimit -v`, threads
/// that start later would use up what was reported as free, and an allocation would abort.
#[allow(unsafe_code)]
fn share_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: the call takes no pointers, and changes the setting under the allocator's lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

fn available_under(root: &Path) -> Option<u64> {
    let read = |name: &str| fs::read_to_string(root.join(name)).unwrap_or_default();
    let (limits, status) = (read("proc/self/limits"), read("proc/self/status"));
    let under_ulimit = |limit, used| {
        Some(number_after(&limits, limit)?.saturating_sub(number_after(&status, used)? * 1024))
    };
    [
        number_after(&read("proc/meminfo"), "MemAvailable:").map(|kib| kib * 1024),
        under_ulimit(ADDRESS_SPACE, "VmSize:"),
        under_ulimit("Max data size", "VmData:"),
        under_cgroups(&root.join("sys/fs/cgroup"), &read("proc/self/cgroup")),
    ]
    .into_iter()
    .flatten()
    .min()
}

/// What one version of control groups calls things.
struct Version {
    /// The memory controller's folder, under the mount.
    folder: &'static str,
    /// Files that hold a limit.
    limits: &'static [&'static str],
    /// The file that holds what is used.
    used: &'static str,
    /// The lines of `memory.stat` for cached files, which the kernel drops before it refuses memory.
    cached: [&'static str; 2],
}

const VERSION_1: Version = Version {
    folder: "memory",
    limits: &["memory.limit_in_bytes"],
    used: "memory.usage_in_bytes",
    cached: ["total_active_file ", "total_inactive_file "],
};

/// A process is killed past `memory.max`, and slowed to a crawl past `memory.high`. Slurm puts a
/// job's `--mem` in the latter, and in the former only what the site adds to that.
const VERSION_2: Version = Version {
    folder: "",
    limits: &["memory.max", "memory.high"],
    used: "memory.current",
    cached: ["active_file ", "inactive_file "],
};

/// The room in the tightest of this process's groups and their ancestors.
fn under_cgroups(mount: &Path, memberships: &str) -> Option<u64> {
    let rooms = memberships.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let version = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let room = |group: &Path| {
            let folder = mount.join(version.folder).join(group);
            let number =
                |file, label| number_after(&fs::read_to_string(folder.join(file)).ok()?, label);
            let limit = version.limits.iter().filter_map(|file| number(*file, "")).min()?;
            let cached =
                version.cached.iter().filter_map(|label| number("memory.stat", *label)).sum();
            Some(limit.saturating_sub(number(version.used, "").unwrap_or(0).saturating_sub(cached)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(room).min()
    });
    rooms.min()
}

/// The number that follows `label` at the start of a line; `None` for "max" and "unlimited" too.
fn number_after(text: &str, label: &str) -> Option<u64> {
    text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?.parse().ok()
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
            (
                "sys/fs/cgroup/job/memory.stat",
                "anon 12000\ninactive_file 10000\nactive_file 8000\n",
            ),
        ];
        assert_eq!(available_with(&files), Some(58_000));
    }

    #[test]
    fn groups_of_the_first_version_count_too() {
        let files = [
            ("proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n"),
            ("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "70000\n"),
            ("sys/fs/cgroup/memory/job/memory.usage_in_bytes", "30000\n"),
            ("sys/fs/cgroup/memory/job/memory.stat", "active_file 1\ntotal_active_file 5000\n"),
            ("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n"),
        ];
        assert_eq!(available_with(&files), Some(45_000));
    }

    #[test]
    fn the_lower_of_the_high_and_the_hard_limit_counts() {
        for (high, max) in [("60000", "max"), ("60000", "90000"), ("max", "60000")] {
            let files = [
                ("proc/self/cgroup", "0::/job\n"),
                ("sys/fs/cgroup/job/memory.high", high),
                ("sys/fs/cgroup/job/memory.max", max),
            ];
            assert_eq!(available_with(&files), Some(60_000));
        }
    }
}
