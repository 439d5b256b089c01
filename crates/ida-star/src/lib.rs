//! Iterative-deepening A* for npuz.
