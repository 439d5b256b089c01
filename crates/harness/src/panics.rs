//! A solver's panic as an ordinary failure.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use npuz_core::Stop;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PLACE: Cell<Option<String>> = const { Cell::new(None) };
}

/// Runs `work`, and turns a panic into [`Stop::Failed`] with its message and place.
pub fn catch<T>(work: impl FnOnce() -> Result<T, Stop>) -> Result<T, Stop> {
    static HOOK: Once = Once::new();
    HOOK.call_once(install_hook);

    let outer = CATCHING.replace(true);
    // A solver is shared and keeps nothing between runs, so a panic leaves nothing half changed.
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Stop::Failed(format!("panicked{}: {message}", PLACE.take().unwrap_or_default())))
    })
}

/// Keeps a solver that panics on every instance from printing as many messages, unless the user
/// wants backtraces. Other panics are shown as before.
fn install_hook() {
    let wants_backtraces = std::env::var_os("RUST_BACKTRACE").is_some_and(|value| value != "0");
    let earlier = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if CATCHING.get() {
            PLACE.set(info.location().map(|place| format!(" at {place}")));
        }
        if !CATCHING.get() || wants_backtraces {
            earlier(info);
        }
    }));
}
