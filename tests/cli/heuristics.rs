//! Tests of heuristics.
