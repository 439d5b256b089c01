//! How a caller follows a run.

use std::sync::Arc;

use npuz_core::Watch;

/// Is told of each search as it starts and ends. Jobs are numbered from 0.
pub trait Observer: Sync {
    /// Calls `set_up`, which builds tables and may show a progress of its own.
    fn setting_up(&self, set_up: &mut dyn FnMut());

    /// A search is about to start. The watch that comes back follows it, and can stop it.
    fn started(&self, job: usize, instance: &str, solver: &str) -> Arc<Watch>;

    /// The search of this job has ended.
    fn finished(&self, job: usize);
}
