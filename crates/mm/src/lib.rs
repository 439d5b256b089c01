//! MM, the bidirectional search that meets in the middle, for npuz.
