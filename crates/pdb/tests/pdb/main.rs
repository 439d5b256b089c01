//! Pattern databases through their public interface.

mod files;
mod partitions;
mod values;
