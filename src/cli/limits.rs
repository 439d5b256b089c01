//! The limit flags that `solve` and `run` share.

use std::time::Duration;

use npuz_core::Limits;
use npuz_harness::{parse_memory, parse_nodes, parse_time};

/// What one run may use.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct LimitArgs {
    /// Stop a search after this time, such as 500ms, 30s or 2h
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = "Limits")]
    time_limit: Option<Duration>,
    /// Stop a search that needs more memory, such as 2GiB [default: what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = parse_memory, help_heading = "Limits")]
    memory_limit: Option<u64>,
    /// Stop a search after this many expansions
    #[arg(long, value_name = "N", value_parser = parse_nodes, help_heading = "Limits")]
    node_limit: Option<u64>,
}

impl LimitArgs {
    /// The limits that the user set.
    pub(super) fn given(&self) -> Limits {
        let mut limits = Limits::NONE;
        limits.time = self.time_limit;
        limits.memory = self.memory_limit;
        limits.nodes = self.node_limit;
        limits
    }
}
