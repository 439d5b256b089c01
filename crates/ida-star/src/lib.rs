//! Searches in linear space: IDA*, iterative deepening and budgeted tree search.
//!
//! Each is a series of depth-first searches under a bound on f = g + h. So the crate has two halves,
//! which meet in `iteration.rs`:
//!
//! - The algorithms choose the bounds: `deepening.rs` for `ida_star.rs` and `iddfs.rs`, and `bts.rs`.
//! - `textbook.rs` makes one such search in any graph, and is the specification. `threaded.rs` shares it
//!   among threads, and `tuned/` makes it on sliding tiles, both with the same counts and moves.
//!   `execution.rs` chooses among them. On tiles they can leave out duplicate sequences of moves, with the automaton of `pruning/`.

mod bts;
mod deepening;
mod execution;
mod f_formula;
mod gpu;
mod ida_star;
mod iddfs;
mod iteration;
mod pruning;
#[cfg(test)]
mod tests;
mod textbook;
mod threaded;
mod tuned;

pub use bts::Bts;
pub use ida_star::IdaStar;
pub use iddfs::Iddfs;
