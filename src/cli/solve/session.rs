//! Runs each solver on each board, prints the results as they come, and checks them.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use npuz_core::{Instance, Limits, Meter, Puzzle};
use npuz_harness::{Contestant, Entrant, Observer, Outcome, default_memory};
use npuz_record::{Row, SolverRecord, Status, one_line};

use super::Args;
use super::figures::Figures;
use super::page::{Page, shortest_path};
use super::trace::Trace;
use crate::cli::interrupt::Interrupt;
use crate::cli::progress::Progress;
use crate::cli::{Exit, note};

pub struct Session<'a> {
    args: &'a Args,
    contestants: Vec<Contestant<'a>>,
    records: Vec<SolverRecord>,
    figures: Option<Figures<'a>>,
    /// Whether there are several boards, which must then be named.
    is_list: bool,
    /// The limits, once the memory that is free has been looked up.
    limits: Option<Limits>,
    interrupt: Interrupt,
    progress: Progress,
}

impl<'a> Session<'a> {
    pub fn new(
        args: &'a Args,
        entrants: &'a [Entrant],
        figures: Option<Figures<'a>>,
        is_list: bool,
    ) -> io::Result<Self> {
        let interrupt = Interrupt::install("interrupted")?;
        Ok(Self {
            args,
            contestants: entrants.iter().map(|it| Contestant::new(&*it.solver)).collect(),
            records: entrants.iter().map(|it| it.record.clone()).collect(),
            figures,
            is_list,
            limits: None,
            progress: Progress::of_searches(&interrupt.flag()),
            interrupt,
        })
    }

    pub fn solve_all(mut self, instances: &[Instance]) -> anyhow::Result<Exit> {
        // A wrong answer matters more than a missing one.
        const GRAVEST_FIRST: [Exit; 4] =
            [Exit::CheckFailed, Exit::BadInput, Exit::Limit, Exit::Done];
        let mut gravest = Exit::Done;
        for (position, instance) in instances.iter().enumerate() {
            let Some(exit) = self.solve(instance, position)? else {
                drop(self.progress);
                return Ok(self.interrupt.part());
            };
            let rank = |exit: &Exit| GRAVEST_FIRST.iter().position(|other| other == exit);
            gravest = std::cmp::min_by_key(gravest, exit, rank);
        }
        Ok(gravest)
    }

    /// Gives one board to every solver. An interruption leaves it without an exit status.
    fn solve(&mut self, instance: &Instance, position: usize) -> anyhow::Result<Option<Exit>> {
        let Args { quiet, json, trace, steps, notation, .. } = *self.args;
        let page = (!quiet && !json).then(|| Page::new(instance, &self.records, notation));
        if let Some(page) = &page {
            self.print(&page.heading(self.is_list.then_some(position)))?;
        }
        let (mut rows, mut outcomes) = (Vec::new(), Vec::new());
        for solver in 0..self.contestants.len() {
            let outcome = self.run(solver, instance)?;
            let Some(row) = self.contestants[solver].row(&instance.id, 1, &outcome) else {
                return Ok(None);
            };
            if json {
                self.print(&(serde_json::to_string(&row)? + "\n"))?;
            } else if let Some(page) = &page {
                self.print(&page.row(&row, trace || solver == 0))?;
            }
            rows.push(row);
            outcomes.push(outcome);
        }
        let verdict = npuz_agreement::check_instance(instance, &self.records, &rows);
        if quiet {
            self.print(&(length_line(&instance.puzzle, &rows) + "\n"))?;
        } else if let Some(page) = &page {
            self.print(&page.answer(&rows, &verdict, steps))?;
        }
        let failures = verdict.failures.iter().map(|failure| format!("error: {}", failure.message));
        for line in rows.iter().filter_map(why_unanswered).chain(failures) {
            let place =
                if self.is_list { format!(" (board {})", instance.id) } else { String::new() };
            self.progress.suspend(|| note(one_line(&(line + &place))));
        }
        if let Some(figures) = &self.figures {
            let (puzzle, limits) = (&instance.puzzle, outcomes[0].limits);
            self.progress
                .suspend(|| figures.draw(puzzle, &self.contestants, &rows, &outcomes, limits))?;
        }
        Ok(Some(if !verdict.passed() {
            Exit::CheckFailed
        } else if rows.iter().any(|row| row.status == Status::Unsupported) {
            Exit::BadInput
        } else if rows.iter().any(|row| row.status.is_limit()) {
            Exit::Limit
        } else {
            Exit::Done
        }))
    }

    fn run(&mut self, solver: usize, instance: &Instance) -> io::Result<Outcome> {
        /// A set-up that is quicker than this has taken no memory to speak of.
        const NO_TABLES: Duration = Duration::from_millis(1);
        let (contestant, puzzle) = (&mut self.contestants[solver], &instance.puzzle);
        let started = Instant::now();
        self.progress.setting_up(&mut || contestant.prepare(puzzle));
        self.limits.take_if(|_| started.elapsed() > NO_TABLES);
        let limits = *self.limits.get_or_insert_with(|| {
            let mut limits = self.args.limits.given();
            limits.memory = limits.memory.or_else(|| default_memory(1));
            limits
        });
        let name = contestant.solver().name();
        if self.args.trace {
            let trace = Trace::new(name, self.interrupt.flag());
            let outcome = contestant.measure(puzzle, || trace.meter(limits));
            if trace.finish()? == 0 && outcome.measurement.counts.expanded > 0 {
                note(format_args!("note: {} does not show its expansions", one_line(name)));
            }
            return Ok(outcome);
        }
        let watch = self.progress.started(0, &instance.id, name);
        let outcome = contestant.measure(puzzle, || Meter::new(limits).watched(watch));
        self.progress.finished(0);
        Ok(outcome)
    }

    fn print(&self, text: &str) -> io::Result<()> {
        self.progress.suspend(|| io::stdout().write_all(text.as_bytes()))
    }
}

/// What `--quiet` prints. A board without an answer gets its status, so that lines match boards.
fn length_line(puzzle: &Puzzle, rows: &[Row]) -> String {
    if let Some((_, moves)) = shortest_path(puzzle, rows) {
        moves.len().to_string()
    } else if rows.iter().any(|row| row.status == Status::Unsolvable) && !puzzle.is_solvable() {
        "-1".to_owned()
    } else if rows[0].status.is_finished() {
        Status::Error.to_string()
    } else {
        rows[0].status.to_string()
    }
}

/// The line for standard error on a run that was stopped or refused. The check reports crashes.
fn why_unanswered(row: &Row) -> Option<String> {
    let Row { solver, status, .. } = row;
    let what = match (status, row.limit) {
        (Status::Unsupported, _) => {
            let reason = row.note.as_deref().unwrap_or_default();
            return Some(format!("error: {solver} is unsupported here: {reason}"));
        }
        (Status::TimeLimit, Some(seconds)) => format!("the time limit of {seconds} s"),
        (Status::NodeLimit, Some(nodes)) => format!("the node limit of {nodes} expansions"),
        (Status::MemoryLimit, Some(bytes)) => {
            format!("the memory limit of {}", bytesize::ByteSize(bytes as u64))
        }
        (Status::MemoryLimit, None) => "the end of the machine's memory".to_owned(),
        _ => return None,
    };
    Some(format!("note: {solver} stopped at {what}"))
}
