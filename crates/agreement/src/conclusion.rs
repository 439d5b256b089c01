//! What all the rows of one instance say together.

use npuz_core::domain::{Distance, Problem, Replay, is_same_cost, replay, rounded};
use npuz_record::{Row, Status};

use crate::{Judgement, Verdict};

/// The answer to one instance.
#[derive(Clone, Copy, Debug)]
pub enum Conclusion<'a> {
    /// The cheapest path that the referee followed to the goal, and the first of equals.
    Path {
        /// The run that found it.
        row: &'a Row,
        /// Its moves.
        moves: &'a str,
        /// Its length and its cost.
        replay: Replay,
        /// Whether no path is cheaper, by a known distance or an optimal solver's word.
        is_optimal: bool,
    },
    /// No path, but a cost that nothing refutes, from a program that prints no moves.
    Cost(f64),
    /// The goal cannot be reached.
    Unsolvable,
    /// No run has an answer that stands.
    Unknown,
}

impl<'a> Conclusion<'a> {
    /// From the `verdict` that [`check_instance`](crate::check_instance) gave on `rows`.
    pub fn of(problem: &dyn Problem, rows: &'a [Row], verdict: &Verdict) -> Self {
        let path = |row: &'a Row| {
            let moves = row.moves.as_deref()?;
            Some((row, moves, replay(problem, moves).ok()?))
        };
        let paths = rows.iter().filter_map(path);
        let cheapest = paths.min_by(|a, b| rounded(a.2.cost).total_cmp(&rounded(b.2.cost)));
        if let Some((row, moves, replay)) = cheapest {
            let range = verdict.distances[0].and_then(|known| Distance::range(known, problem));
            let is_within = |(_, most)| replay.cost <= most || is_same_cost(replay.cost, most);
            let is_optimal = verdict.passed() && range.is_some_and(is_within);
            return Self::Path { row, moves, replay, is_optimal };
        }
        let judged = rows.iter().zip(&verdict.judgements);
        let standing = judged.filter(|(_, it)| **it == Judgement::Ok).map(|(row, _)| row);
        let denies = |row: &Row| row.status == Status::Unsolvable;
        // The referee's word holds even against a distance in the corpus.
        let is_denied = standing.clone().any(denies)
            || (rows.iter().any(denies) && problem.referee().can_reach_goal() == Some(false));
        match standing.filter_map(|row| row.cost).reduce(f64::min) {
            Some(cost) => Self::Cost(cost),
            None if is_denied => Self::Unsolvable,
            None => Self::Unknown,
        }
    }

    /// The moves of the path, if there is one.
    pub fn moves(&self) -> Option<&'a str> {
        match self {
            Self::Path { moves, .. } => Some(moves),
            _ => None,
        }
    }

    /// It in words, with no full stop: `31 moves, the fewest, from bfs`.
    pub fn describe(&self, problem: &dyn Problem, names_solver: bool) -> String {
        match *self {
            Self::Path { moves: "", .. } => "The start is the goal".to_owned(),
            Self::Path { row, replay, is_optimal, .. } => {
                let quality = match (is_optimal, problem.has_unit_costs()) {
                    (true, true) => ", the fewest",
                    (true, false) => ", the least",
                    _ if row.status.is_limit() => ", the best before the limit",
                    _ => "",
                };
                let source =
                    if names_solver { format!(", from {}", row.solver) } else { "".into() };
                format!("{}{quality}{source}", replay.describe(problem))
            }
            Self::Cost(cost) => format!("The answer is {cost}, with no moves to replay"),
            Self::Unsolvable => "No moves lead to the goal".to_owned(),
            Self::Unknown => "No solution was found".to_owned(),
        }
    }
}
