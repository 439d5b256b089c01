//! Large buffers, hash tables and queues for the searches of npuz.
