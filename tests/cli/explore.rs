//! Tests of explore.
