//! The Unix system calls that the standard library lacks.
#![allow(unsafe_code)]

use std::io::{self, ErrorKind};
use std::mem;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

/// A process, or when negative a process group.
pub type Pid = libc::pid_t;

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.permissions().mode() & 0o111 != 0)
}

pub fn was_told_to_end(status: ExitStatus) -> bool {
    // A shell or a Java machine passes the signal on as an exit status.
    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(signal, Some(libc::SIGTERM | libc::SIGINT | libc::SIGHUP))
}

pub fn kill(target: Pid) {
    assert!(target.abs() > 1, "0 and -1 would name other people's processes");
    // SAFETY: the call takes no pointers.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Whether a child has ended. It stays unreaped, so its id cannot pass to another process.
pub fn has_ended(child: Pid) -> io::Result<bool> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: zeros are a valid `siginfo_t`, which the call only writes to.
    let (result, info) = unsafe {
        let mut info: libc::siginfo_t = mem::zeroed();
        (libc::waitid(libc::P_PID, child as libc::id_t, &mut info, options), info)
    };
    if result == 0 { Ok(info.si_signo != 0) } else { Err(io::Error::last_os_error()) }
}

/// What a process used, with the children that it waited for.
pub struct Usage {
    /// The most memory that one of them held, if that is known.
    pub peak_bytes: Option<u64>,
    pub minor_faults: u64,
    pub cpu_time: Duration,
}

pub fn reap(child: Pid) -> io::Result<(ExitStatus, Usage)> {
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`.
    let [mut usage, mut own]: [libc::rusage; 2] = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live values of the right types.
    while unsafe { libc::wait4(child, &mut status, 0, &mut usage) } != child {
        let error = io::Error::last_os_error();
        if error.kind() != ErrorKind::Interrupted {
            return Err(error);
        }
    }
    // SAFETY: the pointer is to a live `rusage`.
    unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut own) };
    // Linux starts a child's figure at its parent's, so only a clearly higher one is its own.
    let is_its_own = !cfg!(target_os = "linux") || usage.ru_maxrss > own.ru_maxrss + 1024;
    let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
    let time = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    let usage = Usage {
        peak_bytes: is_its_own.then_some(usage.ru_maxrss as u64 * unit),
        minor_faults: usage.ru_minflt as u64,
        cpu_time: time(usage.ru_utime) + time(usage.ru_stime),
    };
    Ok((ExitStatus::from_raw(status), usage))
}

/// Sets a process's limit on file locks. Linux does not enforce it, but it passes to every descendant.
#[cfg(target_os = "linux")]
pub fn set_lock_limit(process: Pid, limit: u64) {
    let limits = libc::rlimit64 { rlim_cur: limit, rlim_max: limit };
    // SAFETY: the first pointer is to a live `rlimit64`, and the second may be null.
    unsafe { libc::prlimit64(process, libc::RLIMIT_LOCKS, &limits, std::ptr::null_mut()) };
}

#[cfg(not(target_os = "linux"))]
pub fn set_lock_limit(_: Pid, _: u64) {}
