//! What differs between operating systems: finding, measuring and ending a program's processes.
//!
//! Linux can follow a process wherever it goes. Other Unix systems end the program's process group,
//! and the rest end the program alone.

#[cfg(unix)]
mod calls;
#[cfg(unix)]
mod descendants;
#[cfg(unix)]
mod guard;
#[cfg(not(unix))]
mod portable;
#[cfg(unix)]
mod process_tree;

#[cfg(not(unix))]
pub use portable::{Guard, ProcessTree, is_executable, was_told_to_end};
#[cfg(unix)]
pub use {
    calls::{is_executable, was_told_to_end},
    guard::Guard,
    process_tree::ProcessTree,
};
