//! One run of one solver, with its set-up timed apart and its panics caught.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use npuz_core::{
    Answer, Board, Cost, Limits, Measurement, Meter, Parity, Prepared, Puzzle, Solver, Stop,
};
use npuz_record::{Row, Status, one_line};

use crate::panics;

/// A solver with the tables for one goal: [`prepare`](Self::prepare), then
/// [`measure`](Self::measure).
pub struct Contestant<'a> {
    solver: &'a dyn Solver,
    tables: Option<Tables<'a>>,
    /// The set-up time that no outcome has been charged with yet.
    setup: Mutex<Duration>,
}

struct Tables<'a> {
    goal: Board,
    prepared: Result<Box<dyn Prepared + 'a>, Stop>,
}

/// How one run went.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The answer, or why there is none. A panic is [`Stop::Failed`].
    pub result: Result<Answer, Stop>,
    /// The counts, time and memory of the search.
    pub measurement: Measurement,
    /// The time of the set-up, if this is the first run after it.
    pub setup: Duration,
    /// The limits that it ran under.
    pub limits: Limits,
}

impl<'a> Contestant<'a> {
    /// A solver with no tables yet.
    pub fn new(solver: &'a dyn Solver) -> Self {
        Self { solver, tables: None, setup: Mutex::default() }
    }

    /// The solver itself.
    pub fn solver(&self) -> &'a dyn Solver {
        self.solver
    }

    /// Builds or loads what `puzzle` needs, unless that is at hand. It may use every core.
    pub fn prepare(&mut self, puzzle: &Puzzle) {
        if self.prepared_for(puzzle).is_some() {
            return;
        }
        // Two sets of tables may not fit in memory.
        self.tables = None;
        let started = Instant::now();
        let prepared = panics::catch(|| self.solver.prepare(puzzle.goal()));
        self.setup = Mutex::new(started.elapsed());
        self.tables = Some(Tables { goal: puzzle.goal().clone(), prepared });
    }

    fn prepared_for(&self, puzzle: &Puzzle) -> Option<Result<&dyn Prepared, &Stop>> {
        if self.solver.trusts_parity() && !puzzle.is_solvable() {
            return Some(Ok(&Parity));
        }
        let tables = self.tables.as_ref().filter(|tables| tables.goal == *puzzle.goal())?;
        Some(tables.prepared.as_deref())
    }

    /// Solves `puzzle` under the meter that `start` makes once all else is ready.
    ///
    /// # Panics
    /// If the last [`Contestant::prepare`] was for another goal.
    pub fn measure(&self, puzzle: &Puzzle, start: impl FnOnce() -> Meter) -> Outcome {
        let prepared = self.prepared_for(puzzle).expect("the puzzle was prepared for");
        let mut meter = start();
        let limits = meter.limits();
        let result = match prepared {
            Ok(prepared) => panics::catch(|| prepared.solve(puzzle, &mut meter)),
            Err(stop) => Err(stop.clone()),
        };
        let measurement = meter.finish();
        let setup = self.setup.lock().map(|mut setup| std::mem::take(&mut *setup));
        Outcome { result, measurement, setup: setup.unwrap_or_default(), limits }
    }

    /// The row for an outcome of this solver. An interrupted run has none.
    pub fn row(&self, instance: &str, repeat: u32, outcome: &Outcome) -> Option<Row> {
        let (status, note) = match &outcome.result {
            Ok(Answer::Solved(_)) => (Status::Solved, None),
            Ok(Answer::Unsolvable) => (Status::Unsolvable, None),
            Err(Stop::TimeLimit) => (Status::TimeLimit, None),
            Err(Stop::MemoryLimit) => (Status::MemoryLimit, None),
            Err(Stop::NodeLimit) => (Status::NodeLimit, None),
            Err(Stop::Interrupted) => return None,
            Err(Stop::Unsupported(reason)) => (Status::Unsupported, Some(reason.clone())),
            Err(other) => (Status::Error, Some(other.to_string())),
        };
        let Outcome { measurement, .. } = outcome;
        let moves = outcome.result.as_ref().ok().and_then(Answer::moves);
        Some(Row {
            instance: instance.to_owned(),
            solver: self.solver.name().to_owned(),
            repeat,
            status,
            length: moves.map(|moves| moves.len() as Cost),
            moves: moves.cloned(),
            h_start: measurement.h_start,
            expanded: measurement.expanded(),
            generated: measurement.generated(),
            expanded_before_last: measurement.expanded_before_last,
            seconds: seconds(measurement.elapsed),
            setup_seconds: seconds(outcome.setup),
            peak_bytes: measurement.peak_bytes,
            kernel: measurement.kernel.map(str::to_owned),
            limit: status.limit_among(outcome.limits),
            note: note.map(|note| one_line(note.trim_end()).into_owned()),
        })
    }
}

/// Unlike `as_secs_f64`, this gives the number that prints with at most nine decimals.
fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}
