//! Runs each solver on each board, prints the results as they come, and checks them.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use npuz_agreement::{Conclusion, Judgement, Verdict};
use npuz_core::domain::{Instance, rounded};
use npuz_core::{Limits, Meter};
use npuz_domains::tiles::TileProblem;
use npuz_harness::{ListedSolver, Observer, Run, Runner, default_memory, second_opinion_limits};
use npuz_record::{Provenance, Row, SolverRecord, Status, one_line};

use super::Args;
use super::advice;
use super::figures::Figures;
use super::page::Page;
use super::trace::Trace;
use crate::cli::interrupt::Interrupt;
use crate::cli::progress::Progress;
use crate::cli::{Exit, note};

pub struct Session<'a> {
    args: &'a Args,
    figures: Option<Figures<'a>>,
    /// Whether there are several boards, which must then be named.
    is_list: bool,
    /// How many instances have been solved, and the gravest of their exit statuses.
    done: usize,
    gravest: Exit,
    /// The limits, once the memory that is free has been looked up.
    limits: Option<Limits>,
    interrupt: Interrupt,
    progress: Progress,
}

impl<'a> Session<'a> {
    pub fn new(args: &'a Args, figures: Option<Figures<'a>>, is_list: bool) -> io::Result<Self> {
        let interrupt = Interrupt::install("interrupted")?;
        Ok(Self {
            args,
            done: 0,
            gravest: Exit::Done,
            figures,
            is_list,
            limits: None,
            progress: Progress::of_searches(&interrupt.flag()),
            interrupt,
        })
    }

    /// Gives each of `instances` to every solver, unless it is interrupted. The `checker` gives a
    /// second opinion on those with no known distance, and only the verdict sees its answer.
    pub fn solve_all(
        &mut self,
        instances: &[Instance],
        solvers: &[ListedSolver],
        checker: Option<&ListedSolver>,
    ) -> anyhow::Result<ControlFlow<()>> {
        // A wrong answer matters more than a missing one.
        const GRAVEST_FIRST: [Exit; 4] =
            [Exit::CheckFailed, Exit::BadInput, Exit::Limit, Exit::Done];
        let mut runners: Vec<Runner> = solvers.iter().map(|it| Runner::new(&*it.solver)).collect();
        let records: Vec<SolverRecord> = solvers.iter().map(|it| it.record.clone()).collect();
        let mut checker = checker.map(|it| (Runner::new(&*it.solver), &it.record));
        for instance in instances {
            let checker = checker.as_mut().filter(|_| instance.distance.is_none());
            let Some(exit) = self.solve(instance, &mut runners, &records, checker)? else {
                return Ok(ControlFlow::Break(()));
            };
            let rank = |exit: &Exit| GRAVEST_FIRST.iter().position(|other| other == exit);
            self.gravest = std::cmp::min_by_key(self.gravest, exit, rank);
            self.done += 1;
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn exit(self) -> Exit {
        self.gravest
    }

    pub fn interrupted(self) -> Exit {
        drop(self.progress);
        self.interrupt.part()
    }

    /// Gives one instance to every solver. An interruption leaves it without an exit status.
    fn solve(
        &mut self,
        instance: &Instance,
        runners: &mut [Runner],
        records: &[SolverRecord],
        checker: Option<&mut (Runner, &SolverRecord)>,
    ) -> anyhow::Result<Option<Exit>> {
        let Args { quiet, json, trace, steps, notation, .. } = *self.args;
        let page = (!quiet && !json).then(|| Page::new(instance, records, notation));
        if let Some(page) = &page {
            self.print(&page.heading(self.is_list.then_some(self.done)))?;
        }
        let (mut rows, mut runs) = (Vec::new(), Vec::new());
        for (solver, runner) in runners.iter_mut().enumerate() {
            let run = self.run(runner, instance)?;
            let Some(mut row) = runner.row(instance, 1, &run) else {
                return Ok(None);
            };
            let program = records[solver].program_hash.as_deref();
            row.provenance = Some(Provenance::new(self.args.limits.given(), program).into());
            if json {
                self.print(&(row.json() + "\n"))?;
            } else if let Some(page) = &page {
                self.print(&page.row(&row, trace || solver == 0))?;
            }
            rows.push(row);
            runs.push(run);
        }
        let Some(verdict) = self.check(instance, records, &rows, checker) else { return Ok(None) };
        let problem = &*instance.problem;
        let conclusion = Conclusion::of(problem, &rows, &verdict);
        if quiet {
            self.print(&(cost_line(&conclusion, &rows) + "\n"))?;
        } else if let Some(page) = &page {
            // A scenario has hundreds of instances on one map.
            if steps || !self.is_list {
                self.print(&page.trail(&conclusion))?;
            }
            self.print(&page.answer(&conclusion, rows.len() > 1, steps))?;
            if steps && self.figures.is_none() && !self.is_list {
                self.progress.suspend(|| advice::on_steps(&conclusion));
            }
        }
        let failures = verdict.failures.iter().map(|failure| format!("error: {}", failure.message));
        let judged =
            rows.iter().zip(records).zip(verdict.judgements.iter().zip(&verdict.confirmed));
        let unconfirmed = judged.filter(|((_, record), (judgement, is_confirmed))| {
            record.command.is_some() && **judgement == Judgement::Ok && !**is_confirmed
        });
        let unconfirmed = unconfirmed.map(|((row, _), _)| {
            format!("note: the answer of {} is unconfirmed: no optimal solver finished", row.solver)
        });
        for line in rows.iter().filter_map(why_unanswered).chain(unconfirmed).chain(failures) {
            let noun =
                if problem.downcast::<TileProblem>().is_some() { "board" } else { "instance" };
            let place =
                if self.is_list { format!(" ({noun} {})", instance.id) } else { String::new() };
            self.progress.suspend(|| note(one_line(&(line + &place))));
        }
        if let Some(figures) = &self.figures {
            let searches = (&*runners, &*rows, &*runs, &*verdict.judgements);
            let (notation, cancelled) = (self.args.notation, self.interrupt.flag());
            let draw = || figures.draw(problem, conclusion, searches, notation, &cancelled);
            self.progress.suspend(draw)?;
            if cancelled.load(Relaxed) {
                return Ok(None);
            }
        }
        Ok(Some(if !verdict.passed() {
            Exit::CheckFailed
        } else if rows.iter().any(|row| row.status == Status::Unsupported) {
            Exit::BadInput
        } else if rows.iter().any(|row| row.status.is_limit() || row.status == Status::GaveUp) {
            Exit::Limit
        } else {
            Exit::Done
        }))
    }

    /// The verdict on `rows`, whose judgements come first in it, unless the check is interrupted.
    fn check(
        &self,
        instance: &Instance,
        records: &[SolverRecord],
        rows: &[Row],
        checker: Option<&mut (Runner, &SolverRecord)>,
    ) -> Option<Verdict> {
        let (mut records, mut rows) = (Cow::from(records), Cow::from(rows));
        if let Some((runner, record)) =
            checker.filter(|_| rows.iter().any(|it| it.status.is_finished()))
        {
            let mut limits = second_opinion_limits(self.args.limits.given());
            limits.memory = limits.memory.or_else(|| default_memory(1));
            self.progress.setting_up(&mut || runner.prepare(&*instance.problem));
            let watch = self.progress.started(0, &instance.id, &record.name);
            let run = runner.measure(&*instance.problem, || Meter::new(limits).watched(watch));
            self.progress.finished(0);
            rows.to_mut().push(runner.row(instance, 1, &run)?);
            records.to_mut().push((*record).clone());
        }
        Some(npuz_agreement::check_instance(instance, &records, &rows))
    }

    fn run(&mut self, runner: &mut Runner, instance: &Instance) -> io::Result<Run> {
        /// A set-up that is quicker than this has taken no memory to speak of.
        const NO_TABLES: Duration = Duration::from_millis(1);
        let problem = &*instance.problem;
        let started = Instant::now();
        self.progress.setting_up(&mut || runner.prepare(problem));
        self.limits.take_if(|_| started.elapsed() > NO_TABLES);
        let limits = *self.limits.get_or_insert_with(|| {
            let mut limits = self.args.limits.given();
            limits.memory = limits.memory.or_else(|| default_memory(1));
            limits
        });
        let name = runner.solver().name();
        if self.args.trace {
            let trace = Trace::new(name, instance.problem.clone(), self.interrupt.flag());
            let run = runner.measure(problem, || trace.meter(limits));
            if trace.finish()? == 0 && run.measurement.counts.expanded > 0 {
                note(format_args!("note: {} does not show its expansions", one_line(name)));
            }
            return Ok(run);
        }
        let watch = self.progress.started(0, &instance.id, name);
        let run = runner.measure(problem, || Meter::new(limits).watched(watch));
        self.progress.finished(0);
        Ok(run)
    }

    fn print(&self, text: &str) -> io::Result<()> {
        self.progress.suspend(|| io::stdout().write_all(text.as_bytes()))
    }
}

/// What `--quiet` prints. A board without an answer gets its status, so that lines match boards.
fn cost_line(conclusion: &Conclusion, rows: &[Row]) -> String {
    match conclusion {
        Conclusion::Path { replay, .. } => rounded(replay.cost).to_string(),
        Conclusion::Cost(cost) => cost.to_string(),
        Conclusion::Unsolvable => "-1".to_owned(),
        Conclusion::Unknown if rows[0].status.is_finished() => Status::Error.to_string(),
        Conclusion::Unknown => rows[0].status.to_string(),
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
        (Status::GaveUp, _) if row.cost.is_none() => {
            return Some(format!("note: {solver} gave up; there may still be a solution"));
        }
        (Status::GaveUp, _) => "the end of what it tries".to_owned(),
        (Status::TimeLimit, Some(seconds)) => format!("the time limit of {seconds} s"),
        (Status::NodeLimit, Some(nodes)) => format!("the node limit of {nodes} expansions"),
        (Status::MemoryLimit, Some(bytes)) => {
            format!("the memory limit of {}", bytesize::ByteSize(bytes as u64))
        }
        (Status::MemoryLimit, None) => "the end of the machine's memory".to_owned(),
        _ => return None,
    };
    let best = row.cost.map_or(String::new(), |cost| format!("; its best solution costs {cost}"));
    Some(format!("note: {solver} stopped at {what}{best}"))
}
