//! Tests of extending.
