//! Breadth-first search for npuz.
