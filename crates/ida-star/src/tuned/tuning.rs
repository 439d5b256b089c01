//! How the tuned version divides its work. None of it changes a count or a move.

use npuz_core::Kernel;
use npuz_store::Threads;

#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The fastest kernel that may be used.
    pub kernel: Kernel,
    pub threads: usize,
    /// Fewer expansions than this are not worth cutting into chunks.
    pub least_to_cut: u64,
    /// Fewer expansions than this are not worth starting threads for.
    pub least_to_share: u64,
    /// Fewer expansions than this are not worth a GPU's launches, where no slack kernel serves.
    pub least_for_gpu: u64,
}

impl Tuning {
    pub fn new(kernel: Kernel, threads: usize) -> Self {
        Self {
            kernel,
            threads,
            least_to_cut: 4000,
            least_to_share: 200_000,
            least_for_gpu: 100_000,
        }
    }

    /// How many chunks to cut an iteration of about `expected` expansions into.
    ///
    /// Time is lost in two ways. Each chunk begins and ends with half-empty batches, which costs as
    /// much as some L expansions, so n chunks lose n·L. And the chunk with the goal is counted in
    /// vain, as is one more on each other thread, so t threads lose t·expected/n. The first loss
    /// rises with n and the second falls, and their sum is least where they are equal, at
    /// n = √(t·expected/L). So a billion expansions on one thread make 223 chunks, and each loss is
    /// under half a percent.
    pub fn chunks_for(&self, expected: u64) -> usize {
        const EXPANSIONS_LOST_PER_CHUNK: u64 = 20_000;
        let threads = self.threads_for(expected);
        let chunks = (expected / EXPANSIONS_LOST_PER_CHUNK * threads as u64).isqrt() as usize;
        // With several chunks for each thread, none is left idle for long at the end.
        chunks.max(4).max(8 * (threads - 1))
    }

    /// Whether a kernel that keeps the order should take about `expected` expansions as one chunk.
    /// A limit loses the counts of the chunk that it falls in, so that is short, and far from any.
    pub fn is_whole(&self, expected: u64, node_limit: u64) -> bool {
        (self.least_to_cut / 16..1 << 20).contains(&expected)
            && expected < node_limit / 64
            && self.threads_for(expected) == 1
    }

    /// The same for a GPU. It counts many chunks at once, so they cost only the cutting.
    pub fn chunks_for_gpu(expected: u64) -> usize {
        const LEAST_EXPANSIONS_PER_CHUNK: u64 = 2048;
        (expected / LEAST_EXPANSIONS_PER_CHUNK).clamp(4, npuz_gpu::MOST_CHUNKS as u64) as usize
    }

    /// How many subtrees to cut for so many chunks, if each takes `bytes`.
    pub fn subtrees_for(&self, chunks: usize, bytes: usize) -> usize {
        /// Subtrees differ widely in size, and it takes this many to make chunks about even.
        const SUBTREES_PER_CHUNK: usize = 32;
        let room = self.threads * Threads::BYTES_EACH / 16;
        (chunks * SUBTREES_PER_CHUNK).min(room / bytes)
    }

    pub fn threads_for(&self, expected: u64) -> usize {
        self.threads.min((expected.saturating_mul(2) / self.least_to_share).max(1) as usize)
    }

    /// How many subtrees a walk expands at once: enough to overlap cache misses, and few enough to
    /// stay in the first-level cache and to waste little of a small search.
    pub fn width_for(&self, expected: u64) -> usize {
        if self.kernel == Kernel::Plain { 1 } else { (expected / 256).clamp(8, 32) as usize }
    }
}
