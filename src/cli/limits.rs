//! The limit flags that `solve` and `run` share.
