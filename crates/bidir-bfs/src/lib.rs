//! Bidirectional breadth-first search for npuz.
