//! Compare search algorithms on sliding-tile puzzles.

mod cli;

pub use cli::main;
pub use npuz_registry::Registry;
