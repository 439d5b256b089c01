//! The memory of a search: arrays, the closed list, the open list and breadth-first layers.
//!
//! Each starts small, grows as needed and asks its run's [`Budget`](npuz_core::Budget) first. Where
//! the budget or the system refuses, the result is [`Stop::MemoryLimit`](npuz_core::Stop), never an
//! abort.

mod available;
mod buckets;
mod buffer;
mod chains;
mod layers;
mod prefetch;
mod region;
mod table;

pub use available::{Shortage, available_memory, check_room};
pub use buckets::{Buckets, End, Priority};
pub use buffer::Buffer;
pub use layers::Layers;
pub use prefetch::prefetch;
pub use table::Table;
