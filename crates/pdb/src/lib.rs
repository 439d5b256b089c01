//! Additive pattern databases for npuz.
