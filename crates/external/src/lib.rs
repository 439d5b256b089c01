//! Runs a solver written in any language as a child process, for npuz.
