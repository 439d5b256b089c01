//! Checks a solver or a heuristic against exact distances for npuz.
