//! What a check found, for people and for scripts.

use std::fmt;

use npuz_core::{Board, Cost, Move, Moves, NamedGoal, Shape};
use serde::{Serialize, Serializer};

#[derive(Debug, Serialize)]
pub struct Findings {
    pub heuristic: String,
    pub shape: Shape,
    #[serde(serialize_with = "as_text")]
    pub goal: Board,
    /// Whether every solvable board was checked.
    pub complete: bool,
    pub boards: u64,
    /// Of those, the ones whose true distance was known.
    pub boards_with_distance: u64,
    /// Over all boards, or over uniformly random ones.
    pub mean_value: f64,
    /// Known only if the check is complete.
    pub mean_distance: Option<f64>,
    pub largest_value: Cost,
    pub admissible: Verdict<Overestimate>,
    pub consistent: Verdict<Jump>,
    pub updates: Verdict<Drift>,
}

/// How one property fared.
#[derive(Debug, Serialize)]
pub struct Verdict<F> {
    pub promised: bool,
    pub holds: bool,
    /// The boards on which it fails.
    pub failures: u64,
    /// The one nearest to the goal, and of those the first in dictionary order.
    pub counterexample: Option<Counterexample<F>>,
}

#[derive(Debug, Serialize)]
pub struct Counterexample<F> {
    #[serde(serialize_with = "as_text")]
    pub board: Board,
    pub distance: Option<Cost>,
    #[serde(flatten)]
    pub fault: F,
}

/// A value above the distance.
#[derive(Debug, Serialize)]
pub struct Overestimate {
    pub value: Cost,
}

/// A move that changes the value by more than one.
#[derive(Debug, Serialize)]
pub struct Jump {
    pub value: Cost,
    #[serde(rename = "move", serialize_with = "as_text")]
    pub step: Move,
    pub value_after: Cost,
}

/// Moves after which the updated value is not the one computed afresh.
#[derive(Debug, Serialize)]
pub struct Drift {
    #[serde(serialize_with = "as_text")]
    pub moves: Moves,
    pub updated: Cost,
    pub afresh: Cost,
}

fn as_text<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

impl Findings {
    pub fn keeps_promises(&self) -> bool {
        !(self.admissible.is_broken() || self.consistent.is_broken() || self.updates.is_broken())
    }
}

impl<F> Verdict<F> {
    pub fn new(promised: bool) -> Self {
        Self { promised, holds: true, failures: 0, counterexample: None }
    }

    pub fn fail(&mut self, board: &Board, distance: Option<Cost>, fault: F) {
        let size = |board, distance: Option<Cost>| (distance.unwrap_or(Cost::MAX), board);
        let old = self.counterexample.as_ref();
        if old.is_none_or(|old| size(board, distance) < size(&old.board, old.distance)) {
            self.counterexample = Some(Counterexample { board: board.clone(), distance, fault });
        }
        self.holds = false;
        self.failures += 1;
    }

    fn is_broken(&self) -> bool {
        self.promised && !self.holds
    }
}

impl<F: fmt::Display> Verdict<F> {
    fn describe(&self, complete: bool) -> String {
        let Some(Counterexample { board, distance, fault }) = &self.counterexample else {
            return if complete { "yes" } else { "yes, on these boards" }.to_owned();
        };
        let promise =
            if self.promised { "against its promise" } else { "and it does not claim to be" };
        let distance = distance.map(|moves| format!(", at distance {moves},")).unwrap_or_default();
        format!(
            "no, {promise}; it fails on {} of the boards\n{:14}smallest: {board}{distance} {fault}",
            self.failures, ""
        )
    }
}

impl fmt::Display for Overestimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "has the value {}", self.value)
    }
}

impl fmt::Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "has the value {}, and {} after {}", self.value, self.value_after, self.step)
    }
}

impl fmt::Display for Drift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gives {} after {}, but {} afresh", self.updated, self.moves, self.afresh)
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let goal = NamedGoal::of(&self.goal).map_or(self.goal.to_string(), |name| name.to_string());
        writeln!(f, "{} on {}, for the goal {goal}", self.heuristic, self.shape)?;
        let (boards, known) = (self.boards, self.boards_with_distance);
        if self.complete {
            writeln!(f, "boards        all {boards} that are solvable")?;
        } else {
            writeln!(f, "boards        a sample of {boards}, {known} of them with their distance")?;
        }
        write!(f, "mean value    {:.3}", self.mean_value)?;
        match self.mean_distance {
            Some(distance) => writeln!(f, ", against a mean distance of {distance:.3}")?,
            None => writeln!(f, " on the uniformly random ones")?,
        }
        writeln!(f, "largest value {}", self.largest_value)?;
        writeln!(f, "admissible    {}", self.admissible.describe(self.complete))?;
        writeln!(f, "consistent    {}", self.consistent.describe(self.complete))?;
        write!(f, "updates right {}", self.updates.describe(self.complete))
    }
}
