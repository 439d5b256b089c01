//! Ctrl-C and SIGTERM as a flag that searches look at.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::{SIGINT, SIGTERM};

use super::{Exit, note};

const POLL: Duration = Duration::from_millis(50);
/// How long a search gets to stop by itself. A table build or a user's solver may never look.
const GRACE: Duration = Duration::from_millis(500);

/// Ends the program within a second of Ctrl-C or SIGTERM, with a parting message.
#[derive(Clone)]
pub(super) struct Interrupt {
    flag: Arc<AtomicBool>,
    parting: Arc<(Once, String)>,
}

impl Interrupt {
    pub(super) fn install(parting: impl Into<String>) -> io::Result<Self> {
        let parting = Arc::new((Once::new(), parting.into()));
        let interrupt = Self { flag: Arc::default(), parting };
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, interrupt.flag())?;
        }
        // A file size limit then fails the write, as a full disk does, and does not kill.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let watchdog = interrupt.clone();
        thread::Builder::new().spawn(move || {
            while !watchdog.flag.load(Relaxed) {
                thread::sleep(POLL);
            }
            thread::sleep(GRACE);
            if io::stderr().is_terminal() {
                // A progress bar may still hold the line.
                note("");
            }
            process::exit(watchdog.part() as i32);
        })?;
        Ok(interrupt)
    }

    /// Set once a signal has come.
    pub(super) fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.flag)
    }

    /// Prints the parting message, once, and gives the exit status.
    pub(super) fn part(&self) -> Exit {
        let (once, message) = &*self.parting;
        once.call_once(|| note(message));
        Exit::Interrupted
    }
}
