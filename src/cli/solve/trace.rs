//! Prints a search's expansions as it makes them.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use npuz_core::{Direction, Expansion, Limits, Meter, Watch};
use npuz_corpus::Grid;

/// The trace of one run, on standard output.
#[derive(Clone)]
pub struct Trace {
    printer: Arc<Mutex<Printer>>,
    cancelled: Arc<AtomicBool>,
}

struct Printer {
    solver: String,
    out: BufWriter<Stdout>,
    lines: u64,
    failure: Option<io::Error>,
}

impl Trace {
    /// A trace whose run stops when `cancelled` is set, which a failed write does too.
    pub fn new(solver: &str, cancelled: Arc<AtomicBool>) -> Self {
        let out = BufWriter::new(io::stdout());
        let printer = Printer { solver: solver.to_owned(), out, lines: 0, failure: None };
        Self { printer: Arc::new(Mutex::new(printer)), cancelled }
    }

    /// The meter for the run.
    pub fn meter(&self, limits: Limits) -> Meter {
        let (trace, watch) = (self.clone(), Watch::new(self.cancelled.clone()));
        Meter::new(limits).watched(Arc::new(watch)).traced(move |expansion| {
            let mut printer = trace.printer();
            if let Err(error) = printer.print(&expansion) {
                printer.failure = Some(error);
                trace.cancelled.store(true, Relaxed);
            }
        })
    }

    /// Writes what is left, and gives the number of expansions shown.
    pub fn finish(self) -> io::Result<u64> {
        let mut printer = self.printer();
        printer.failure.take().map_or_else(|| printer.out.flush(), Err)?;
        Ok(printer.lines)
    }

    fn printer(&self) -> MutexGuard<'_, Printer> {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Printer {
    fn print(&mut self, expansion: &Expansion) -> io::Result<()> {
        if self.lines == 0 {
            writeln!(self.out, "\nExpansions of {}", self.solver)?;
            writeln!(self.out, "     # move   g   h   f  board")?;
        }
        self.lines += 1;
        let Expansion { board, last_move, g, h, direction, .. } = expansion;
        let last_move = last_move.map_or('-', |step| step.letter());
        let [h, f] = [*h, h.map(|h| g.saturating_add(h))]
            .map(|value| value.map_or("-".to_owned(), |value| value.to_string()));
        let board = Grid(board).rows().join(" / ");
        let side = if *direction == Direction::Backward { "  (from the goal)" } else { "" };
        writeln!(self.out, "{:>6} {last_move:>4} {g:>3} {h:>3} {f:>3}  {board}{side}", self.lines)
    }
}
