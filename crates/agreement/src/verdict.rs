//! What the check found.

use std::collections::{BTreeMap, HashMap};
use std::fmt;

use npuz_core::domain::Distance;
use npuz_core::one_line;

/// What the check of a folder found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    /// Instances on which two solvers gave the optimum: the known one, or both as optimal solvers.
    pub agreed: usize,
    /// Instances on which one solver gave the corpus's known distance.
    pub matched_known: usize,
    /// Instances whose answers all cost more than the known distance, as their guarantees allow.
    pub above_known: usize,
    /// Instances that were finished, but with nothing to confirm an optimum.
    pub unconfirmed: usize,
    /// Instances that no solver finished.
    pub unfinished: usize,
    /// Instances with a wrong answer, a crash, an unreadable output, or a distance in the corpus that a path refutes.
    pub failed: usize,
    /// Planned runs that have no row.
    pub missing_runs: u64,
    /// Answers that are a length or a cost alone, and so could not be replayed.
    pub not_replayed: u64,
    /// Everything that is wrong, in corpus order, with missing runs after all the rest.
    pub failures: Vec<Failure>,
    /// How often each solver that has any failure went wrong, by its name.
    pub faults: BTreeMap<String, Faults>,
    /// The solvers whose rows were made by more than one program, with the number of those.
    pub mixed_programs: BTreeMap<String, usize>,
    /// What each row is worth, in the order of the rows.
    pub judgements: Vec<Judgement>,
    /// For each row, whether something besides its own solver shows that its answer keeps the
    /// guarantee: a known distance, another solver's optimal path, or the referee.
    pub confirmed: Vec<bool>,
    /// The outside programs of which no answer is confirmed, or whose rows are not all from their
    /// present version.
    pub unconfirmed_programs: Vec<String>,
    /// Each instance's distance, in corpus order: known beforehand, or replayed from an optimal
    /// solver, and in either case refuted by no path.
    pub distances: Vec<Option<Distance>>,
}

/// The word that a verdict begins with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// Nothing is wrong, and some answer is confirmed: one of each outside program, if there are any.
    Passed,
    /// Nothing is wrong, but that is all that can be said.
    Unconfirmed,
    /// Something is wrong.
    Failed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "Passed",
            Self::Unconfirmed => "Unconfirmed",
            Self::Failed => "FAILED",
        })
    }
}

/// What one row is worth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Judgement {
    /// It has an answer, and nothing speaks against it.
    Ok,
    /// Its solution costs more than its solver's guarantee allows.
    TooLong,
    /// Its path does not replay, or what it claims cannot be true.
    Invalid,
    /// The solver broke.
    Crashed,
    /// The answer in an outside program's output cannot be told.
    Unreadable,
    /// It has no answer, by no fault: a limit, an incomplete search or an unsupported problem.
    #[default]
    Unanswered,
}

impl Judgement {
    /// The word in the `verdict` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::TooLong => "too-long",
            Self::Invalid => "invalid",
            Self::Crashed => "crashed",
            Self::Unreadable => "unreadable",
            Self::Unanswered => "unanswered",
        }
    }

    /// Whether the row has an answer that is wrong.
    pub const fn is_refuted(self) -> bool {
        matches!(self, Self::TooLong | Self::Invalid)
    }

    /// Whether the row fails the check.
    pub const fn is_failure(self) -> bool {
        !matches!(self, Self::Ok | Self::Unanswered)
    }
}

/// The instances on which one solver went wrong, in any repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// Those with a refuted answer.
    pub wrong: usize,
    /// Those with a crash.
    pub crashed: usize,
    /// Those with an output whose answer cannot be told.
    pub unreadable: usize,
}

impl fmt::Display for Faults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let on = |count: usize| format!("on {count} instance{}", if count == 1 { "" } else { "s" });
        let kinds =
            [("wrong", self.wrong), ("crashed", self.crashed), ("unreadable", self.unreadable)];
        let told = kinds.iter().filter(|(_, count)| *count > 0);
        let told: Vec<String> =
            told.map(|(kind, count)| format!("{kind} {}", on(*count))).collect();
        f.write_str(&told.join(", "))
    }
}

/// One thing that is wrong with a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    /// The instance's id.
    pub instance: String,
    /// The solver at fault; none where runs are missing, or the corpus is wrong.
    pub solver: Option<String>,
    /// What kind of failure it is. Missing runs are unanswered, and a wrong corpus is invalid.
    pub judgement: Judgement,
    /// What is wrong, naming the solvers.
    pub message: String,
    /// The `npuz solve` command that shows it again.
    pub reproduce: String,
}

impl Verdict {
    /// Whether nothing is wrong.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }

    /// Whether anything is wrong, and if not, whether anything is confirmed.
    pub fn outcome(&self) -> Outcome {
        match self.confirmed.contains(&true) && self.unconfirmed_programs.is_empty() {
            _ if !self.passed() => Outcome::Failed,
            true => Outcome::Passed,
            false => Outcome::Unconfirmed,
        }
    }

    /// How many failures a page or a terminal lists unless all are asked for.
    pub const FAILURES_SHOWN: usize = 6;

    /// About `count` of the failures, in their order. The solvers and their kinds of failure take
    /// turns, and each has at least one, so that the many of one cannot hide the few of another.
    pub fn sample(&self, count: usize) -> Vec<&Failure> {
        let mut seen = HashMap::new();
        let mut turns = Vec::new();
        for (place, failure) in self.failures.iter().enumerate() {
            let turn = seen.entry((&failure.solver, failure.judgement)).or_insert(0);
            if *turn < count {
                turns.push((*turn, place));
            }
            *turn += 1;
        }
        turns.sort_unstable();
        turns.truncate(count.max(seen.len()));
        turns.sort_unstable_by_key(|&(_, place)| place);
        turns.into_iter().map(|(_, place)| &self.failures[place]).collect()
    }

    /// The verdict in one sentence.
    pub fn headline(&self) -> String {
        let has = |kind: fn(&Faults) -> usize| self.faults.values().any(|it| kind(it) > 0);
        let failure = match (has(|it| it.unreadable), has(|it| it.wrong + it.crashed)) {
            (true, true) => "with a wrong answer, a crash or an unreadable output",
            (true, false) => "with an unreadable output",
            (false, _) => "with a wrong answer or a crash",
        };
        let tallies = [
            (self.failed, failure),
            (self.agreed, "agreed"),
            (self.matched_known, "true to the known distance"),
            (self.above_known, "answered above the known distance, as the guarantees allow"),
            (self.unconfirmed, "answered with no second opinion"),
            (self.unfinished, "finished by no solver"),
        ];
        let total: usize = tallies.iter().map(|&(count, _)| count).sum();
        let told = tallies.iter().filter(|&&(count, _)| count > 0);
        let told: Vec<String> = told.map(|(count, what)| format!("{count} {what}")).collect();
        let outcome = self.outcome();
        let programs = match &self.unconfirmed_programs[..] {
            [_, ..] if outcome == Outcome::Unconfirmed => {
                let names = self.unconfirmed_programs.join(", ");
                format!("nothing shows that the answers of {} are right; ", one_line(&names))
            }
            _ => String::new(),
        };
        let missing = match self.missing_runs {
            0 => String::new(),
            1 => "1 run is missing; ".to_owned(),
            runs => format!("{runs} runs are missing; "),
        };
        let instances = match total {
            0 => "no instances".to_owned(),
            1 => format!("of 1 instance, {}", told.join(", ")),
            _ => format!("of {total} instances, {}", told.join(", ")),
        };
        let not_replayed = match self.not_replayed {
            0 => String::new(),
            1 => "; 1 answer has no moves, and was not replayed".to_owned(),
            answers => format!("; {answers} answers have no moves, and were not replayed"),
        };
        format!("{outcome}: {programs}{missing}{instances}{not_replayed}.")
    }
}
