//! A* and weighted A* for npuz.
