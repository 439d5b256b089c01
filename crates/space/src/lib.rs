//! Complete enumeration and exact distances of sliding-tile puzzles for npuz.
