//! How the work is divided among threads, launches and waves. None of it changes a count.

use std::time::Duration;

use crate::driver::Kernel;
use crate::{Device, Tables};

/// The turns between two looks of a thread at the queue and at the goal's chunk. A launch goes on
/// for up to so many with idle threads, and for at least so many to be worth its start.
pub const TURNS_BETWEEN_LOOKS: u32 = 64;
/// The most nodes that a thread gives to the queue at once.
pub const MOST_SHARED: usize = 4;
/// What a launch aims for. Four times that would still be short enough for the limits, Ctrl-C and
/// the watchdog of a display.
const LAUNCH_TIME: Duration = Duration::from_millis(25);

/// The threads of one search, and the nodes that they have room for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sizes {
    /// The groups of threads.
    pub groups: usize,
    /// The nodes on each thread's stack.
    pub stack: usize,
    /// The nodes in the queue.
    pub queue: usize,
}

impl Sizes {
    /// Enough threads to fill `device`, as far as a sixteenth of its memory goes.
    pub fn for_device(device: &Device, tables: &Tables) -> Self {
        /// A stack holds the siblings that wait along one path, and seldom half as many as this.
        const STACK: usize = 128;
        // A GPU hides its memory's latency behind a thousand threads for each unit.
        let wanted = device.compute_units * if device.is_gpu() { 16 } else { 2 };
        let group_bytes = Kernel::GROUP * STACK * tables.node_bytes();
        let room = (device.memory / 16).min(device.largest_buffer) / group_bytes as u64;
        let groups = wanted.min(room as usize).max(1);
        Self { groups, stack: STACK, queue: groups * Kernel::GROUP * MOST_SHARED }
    }

    pub(crate) fn threads(self) -> usize {
        self.groups * Kernel::GROUP
    }

    /// The nodes of all stacks and the queue.
    pub(crate) fn nodes(self) -> usize {
        self.threads() * self.stack + self.queue
    }

    /// The turns of the next launch, if the last made `expanded` expansions in `elapsed`.
    ///
    /// They take [`LAUNCH_TIME`] if every thread uses them all at the last launch's rate. Had some
    /// of its threads been idle, the rate can only rise, and the launch is shorter.
    pub(crate) fn turns_after(self, expanded: u64, elapsed: Duration) -> u32 {
        /// A launch counts in 32 bits, and an expansion generates up to four nodes.
        const MOST_EXPANSIONS: f64 = (1 << 29) as f64;
        let expansions = expanded as f64 * LAUNCH_TIME.div_duration_f64(elapsed);
        let turns = expansions.min(MOST_EXPANSIONS) / self.threads() as f64;
        (turns as u32).max(TURNS_BETWEEN_LOOKS)
    }

    /// How many of `roots` to count together, as one *wave*, if all take about `expected` expansions.
    ///
    /// A wave's subtrees are searched side by side, so what lies past the goal in its wave is counted
    /// in vain. But each wave begins and ends with idle threads, which costs as much as some L
    /// expansions. The sum of the two losses is least with √(expected/L) waves.
    pub(crate) fn roots_per_wave(self, roots: usize, expected: u64) -> usize {
        const TURNS_LOST_PER_WAVE: u64 = 2048;
        let waves = (expected / (TURNS_LOST_PER_WAVE * self.threads() as u64)).isqrt().max(1);
        roots.div_ceil(waves as usize).clamp(1, self.queue)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_launch_of_busy_threads_keeps_to_its_time_and_its_32_bits_at_any_speed() {
        for (groups, per_second) in [(4, 3e6), (1536, 2e8), (2112, 1e10), (2112, 1e13)] {
            let sizes = Sizes { groups, stack: 128, queue: 1 };
            let mut turns = TURNS_BETWEEN_LOOKS;
            for _ in 0..4 {
                let expanded = sizes.threads() as u64 * u64::from(turns);
                let elapsed = Duration::from_secs_f64(50e-6 + expanded as f64 / per_second);
                assert!(elapsed < 2 * LAUNCH_TIME && 4 * expanded <= u32::MAX.into());
                turns = sizes.turns_after(expanded, elapsed);
            }
            let expanded = (sizes.threads() as u64 * u64::from(turns)) as f64;
            assert!(expanded > (0.02 * per_second).min(5e8), "launches are needlessly short");
        }
    }
}
