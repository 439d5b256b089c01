//! Two pieces of work at once.

use std::panic::resume_unwind;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// Does `here` on this thread and `there` on another, or afterwards if the system refuses one.
#[doc(hidden)]
pub fn side_by_side<A, B: Send>(
    here: impl FnOnce() -> A,
    there: impl FnOnce() -> B + Send,
) -> (A, B) {
    let there = Mutex::new(Some(there));
    let there =
        || there.lock().unwrap_or_else(PoisonError::into_inner).take().expect("it is done once")();
    thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, there) {
        Ok(other) => (here(), other.join().unwrap_or_else(|panic| resume_unwind(panic))),
        Err(_) => (here(), there()),
    })
}
