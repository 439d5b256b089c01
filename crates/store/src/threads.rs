//! The threads that tables are built on.

use std::sync::Once;
use std::{env, thread};

use crate::available_memory;

const STACK_BYTES: u64 = 2 << 20;

/// Starts rayon's global pool, unless it runs already. Call it before asking what memory is left for
/// parallel work, since the stacks count against `ulimit -v`. They get at most a quarter of what is
/// available: a machine of many cores would otherwise spend it all on them, or panic.
pub fn start_threads() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let asked = env::var("RAYON_NUM_THREADS").ok().and_then(|number| number.parse().ok());
        let wanted = asked.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let most = available_memory().map_or(u64::MAX, |bytes| bytes / 4 / STACK_BYTES);
        let threads = (wanted as u64).min(most).max(1);
        // A pool that the program has made itself stays.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(threads as usize).build_global();
    });
}
