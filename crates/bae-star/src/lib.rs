//! BAE*, a bidirectional heuristic search, for npuz.
