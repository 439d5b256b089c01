//! The crate through its public interface. One binary, so that it is linked once.

mod ambiguity;
mod layouts;
mod outside;
mod reading;
mod refusals;
