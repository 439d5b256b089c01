//! Runs solvers over a corpus and stores the rows, for npuz.
