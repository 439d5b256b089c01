//! Greedy best-first search for npuz.
