//! What a run may use.

use std::time::Duration;

/// What one run may use; `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Wall time.
    pub time: Option<Duration>,
    /// Bytes held at once, heuristic tables aside.
    pub memory: Option<u64>,
    /// Expansions.
    pub nodes: Option<u64>,
}

impl Limits {
    /// No limit of any kind.
    pub const NONE: Self = Self { time: None, memory: None, nodes: None };

    /// The same with this limit on time.
    pub const fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// The same with this limit on memory.
    pub const fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// The same with this limit on expansions.
    pub const fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// These limits, with `defaults` for those that are not set.
    pub fn or(self, defaults: Self) -> Self {
        Self {
            time: self.time.or(defaults.time),
            memory: self.memory.or(defaults.memory),
            nodes: self.nodes.or(defaults.nodes),
        }
    }
}
