//! The flags that say how to read puzzles.
