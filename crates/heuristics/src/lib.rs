//! Manhattan distance, linear conflict, walking distance and other heuristics for npuz.

mod per_tile;

pub use per_tile::PerTile;
