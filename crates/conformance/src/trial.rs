//! Puts one solver through the cases and the limits.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::Sender;
use std::time::Duration;

use npuz_core::{
    Answer, Distance, Limits, Measurement, Meter, Moves, Prepared, Puzzle, Solver, Stop, Watch,
};

use crate::cases::{Case, SPACES, Space, far_from};
use crate::{Fault, Kit, Rule, Summary};

/// Tells the thread that waits whether the solver has the floor.
pub enum Event {
    Began(Puzzle),
    Ended,
}

pub struct Trial<'a> {
    kit: Kit,
    solver: &'a dyn Solver,
    events: Sender<Event>,
    summary: Summary,
    /// Whether any run has counted an expansion.
    has_counted: bool,
}

struct Run {
    result: Result<Answer, Stop>,
    measurement: Measurement,
}

impl<'a> Trial<'a> {
    pub fn new(kit: Kit, solver: &'a dyn Solver, events: Sender<Event>) -> Self {
        Self { kit, solver, events, summary: Summary::default(), has_counted: false }
    }

    pub fn run(mut self) -> Result<Summary, Fault> {
        let chosen = self.kit.shape.map(Space::all_of);
        let mut largest = None;
        for space in chosen.as_ref().unwrap_or_else(|| &SPACES) {
            let cases = space.cases(self.kit.boards_per_distance.max(1));
            match self.solver.prepare(&space.goal) {
                Ok(prepared) => {
                    if self.try_cases(&*prepared, &cases)? {
                        largest = Some((space, prepared));
                    }
                }
                Err(Stop::Unsupported(_)) => self.summary.unsupported += cases.len(),
                Err(stop) => {
                    let message = format!("its set-up failed: {stop}");
                    return Err(Fault::new(Rule::Works, &cases[0].puzzle, message));
                }
            }
        }
        let general = |rule, message: &str| Fault { rule, puzzle: None, message: message.into() };
        let (space, prepared) =
            largest.ok_or_else(|| general(Rule::Works, "it solved no puzzle that takes a move"))?;
        if !self.has_counted && !self.solver.is_external() {
            let message = "it counts no expansions; call `meter.expand()?` for each node";
            return Err(general(Rule::Counts, message));
        }
        self.try_clock(&*prepared, space)?;
        Ok(self.summary)
    }

    /// Tries the cases of one goal. Says whether one that takes a move was solved.
    fn try_cases(&mut self, prepared: &dyn Prepared, cases: &[Case]) -> Result<bool, Fault> {
        let mut hardest = None;
        let mut gave_up = false;
        for case in cases {
            if gave_up && case.distance != Distance::Unsolvable {
                self.summary.too_hard += 1;
                continue;
            }
            let run = self.try_case(prepared, case, self.limits())?;
            match run.result {
                Ok(_) => {
                    self.repeat(prepared, case, &run)?;
                    self.summary.answered += 1;
                    self.has_counted |= run.measurement.counts.expanded > 0;
                    if let Distance::Moves(1..) = case.distance {
                        hardest = Some((case, run.measurement));
                    }
                }
                Err(Stop::Unsupported(_)) => self.summary.unsupported += 1,
                Err(_) => {
                    gave_up = true;
                    self.summary.too_hard += 1;
                }
            }
        }
        let Some((case, needs)) = hardest else { return Ok(false) };
        // The counts and the memory of another program are not the meter's to hold.
        if !self.solver.is_external() {
            self.try_limits(prepared, case, &needs)?;
        }
        Ok(true)
    }

    /// Runs one case, and judges the answer if there is one.
    fn try_case(&self, prepared: &dyn Prepared, case: &Case, limits: Limits) -> Result<Run, Fault> {
        let run = self.solve(prepared, &case.puzzle, Meter::new(limits))?;
        let fault = |rule, message: String| Err(Fault::new(rule, &case.puzzle, message));
        match (&run.result, case.distance) {
            (Ok(Answer::Unsolvable), Distance::Moves(optimum)) => fault(
                Rule::Solvability,
                format!("it says unsolvable, but the distance is {optimum}"),
            ),
            (Ok(Answer::Solved(moves)), Distance::Moves(optimum))
                if !self.solver.guarantee().allows(moves.len(), optimum as usize) =>
            {
                let (length, promise) = (moves.len(), self.solver.guarantee());
                let message = format!(
                    "its solution has length {length} where the distance is {optimum}, \
                     but it is declared {promise}"
                );
                fault(Rule::Length, message)
            }
            (Err(Stop::Interrupted), _) => fault(Rule::Limits, "it says it was interrupted".into()),
            (Err(Stop::TimeLimit), _) if Some(run.measurement.elapsed) < limits.time => {
                fault(Rule::Limits, "it stopped at a time limit that it had not reached".into())
            }
            _ => Ok(run),
        }
    }

    fn repeat(&self, prepared: &dyn Prepared, case: &Case, first: &Run) -> Result<(), Fault> {
        let second = self.solve(prepared, &case.puzzle, Meter::new(self.limits()))?;
        let counts = |run: &Run| (run.measurement.counts, run.measurement.expanded_before_last);
        let same = first.result == second.result && counts(first) == counts(&second);
        if same || second.result == Err(Stop::TimeLimit) {
            return Ok(());
        }
        let message = "a second run gave other counts or moves; seed whatever is random, \
                       the order of a `HashMap` included";
        Err(Fault::new(Rule::Counts, &case.puzzle, message))
    }

    /// Gives a case less than it `needs` of each resource in turn.
    fn try_limits(
        &self,
        prepared: &dyn Prepared,
        case: &Case,
        needs: &Measurement,
    ) -> Result<(), Fault> {
        let expect = |run: Run, stop: Stop, limit: String| {
            if run.result == Err(stop) || run.result == Err(Stop::TimeLimit) {
                return Ok(());
            }
            let message =
                format!("it did not stop at {limit}; pass on the meter's errors with `?`");
            Err(Fault::new(Rule::Limits, &case.puzzle, message))
        };
        if let Some(nodes) = needs.counts.expanded.checked_sub(1) {
            let run = self.try_case(prepared, case, self.limits().with_nodes(nodes))?;
            expect(run, Stop::NodeLimit, format!("a limit of {nodes} expansions"))?;
            let run = self.try_case(prepared, case, self.limits().with_time(Duration::ZERO))?;
            expect(run, Stop::TimeLimit, "a time limit of 0".into())?;
            let cancelled = Watch::new(Arc::new(AtomicBool::new(true)));
            let meter = Meter::new(self.limits()).watched(Arc::new(cancelled));
            expect(self.solve(prepared, &case.puzzle, meter)?, Stop::Interrupted, "Ctrl-C".into())?;
        }
        // A search may make do with less memory, so a right answer passes too.
        for bytes in [needs.peak_bytes / 2, 0] {
            let run = self.try_case(prepared, case, self.limits().with_memory(bytes))?;
            if run.result.is_err() {
                expect(run, Stop::MemoryLimit, format!("a limit of {bytes} bytes"))?;
            }
        }
        Ok(())
    }

    /// A search that only looks at the meter when it is done would pass so far. This puzzle is
    /// meant to be one that it is never done with.
    fn try_clock(&self, prepared: &dyn Prepared, space: &Space) -> Result<(), Fault> {
        let limits = Limits::NONE.with_time(Duration::from_millis(10)).with_memory(MEMORY);
        self.solve(prepared, &far_from(&space.goal), Meter::new(limits)).map(drop)
    }

    /// Runs the solver, and replays its moves.
    fn solve(
        &self,
        prepared: &dyn Prepared,
        puzzle: &Puzzle,
        mut meter: Meter,
    ) -> Result<Run, Fault> {
        // A send fails only when the other thread has stopped waiting.
        let _ = self.events.send(Event::Began(puzzle.clone()));
        let result = prepared.solve(puzzle, &mut meter);
        let _ = self.events.send(Event::Ended);
        match &result {
            Ok(Answer::Solved(moves)) => replay(puzzle, moves)?,
            Err(Stop::Failed(why)) => {
                return Err(Fault::new(Rule::Works, puzzle, format!("it failed: {why}")));
            }
            _ => {}
        }
        Ok(Run { result, measurement: meter.finish() })
    }

    fn limits(&self) -> Limits {
        Limits::NONE
            .with_nodes(self.kit.nodes)
            .with_time(self.kit.patience / 10)
            .with_memory(MEMORY)
    }
}

/// Enough for any table that these boards call for, and little enough for any machine.
const MEMORY: u64 = 1 << 30;

fn replay(puzzle: &Puzzle, moves: &Moves) -> Result<(), Fault> {
    let message = match puzzle.start().after_all(moves) {
        Some(end) if end == *puzzle.goal() => return Ok(()),
        Some(end) => format!("its moves '{moves}' end at '{end}'"),
        None => format!("its moves '{moves}' take the blank off the board"),
    };
    Err(Fault::new(Rule::Path, puzzle, message))
}
