//! What a folder should hold, as the docs have it, in plain maps.

use std::collections::{BTreeMap, BTreeSet};

/// The solver whose paths do not reach the goal until it is mended.
pub const FLAWED: &str = "one-short";

/// An instance's id, a solver and a repeat.
pub type Run = (String, String, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Right,
    Wrong,
    Stopped,
}

/// The repeats and the node limit of each solver on each instance.
pub type Plan = BTreeMap<(String, String), (u32, u64)>;

#[derive(Clone, Debug, Default)]
pub struct Model {
    pub plan: Plan,
    /// How each stored run ended, and under which limit.
    pub rows: BTreeMap<Run, (Outcome, u64)>,
}

/// A solver expands one state for each move, and one more.
pub fn outcome(solver: &str, distance: u64, limit: u64, is_mended: bool) -> Outcome {
    match distance {
        _ if distance >= limit => Outcome::Stopped,
        1.. if solver == FLAWED && !is_mended => Outcome::Wrong,
        _ => Outcome::Right,
    }
}

fn runs(plan: &Plan) -> impl Iterator<Item = (Run, u64)> {
    plan.iter().flat_map(|((id, solver), &(repeats, limit))| {
        (1..=repeats).map(move |repeat| ((id.clone(), solver.clone(), repeat), limit))
    })
}

impl Model {
    /// Adds `asked` to the plan, and gives the runs that are due, with their limits.
    pub fn ask(&mut self, asked: &Plan, retry: bool) -> BTreeMap<Run, u64> {
        for (pair, &(repeats, limit)) in asked {
            let before = self.plan.get(pair).map_or(0, |it| it.0);
            self.plan.insert(pair.clone(), (repeats.max(before), limit));
        }
        let is_due = |(run, limit): &(Run, u64)| match self.rows.get(run) {
            None => true,
            Some((Outcome::Right, _)) => false,
            Some((Outcome::Wrong, _)) => retry,
            Some((Outcome::Stopped, before)) => retry || limit > before,
        };
        runs(asked).filter(is_due).collect()
    }

    /// A run that is stopped sooner than before leaves the stored row as it is.
    pub fn store(&mut self, run: Run, outcome: Outcome, limit: u64) {
        let is_worse =
            |&(_, before): &(Outcome, u64)| outcome == Outcome::Stopped && limit < before;
        if !self.rows.get(&run).is_some_and(is_worse) {
            self.rows.insert(run, (outcome, limit));
        }
    }

    /// Keeps so many repeats of `solver`, and gives the number of rows that go.
    pub fn keep(&mut self, solver: &str, repeats: u32) -> usize {
        let own = self.plan.iter_mut().filter(|((_, name), _)| name == solver);
        own.for_each(|(_, planned)| planned.0 = planned.0.min(repeats));
        self.plan.retain(|_, planned| planned.0 > 0);
        self.rows.extract_if(.., |run, _| run.1 == solver && run.2 > repeats).count()
    }

    /// This folder with the rows of `shards` merged into it, unless two answers for one run differ.
    pub fn merged(&self, shards: &Self) -> Option<Self> {
        let mut merged = self.clone();
        merged.ask(&shards.plan, false);
        for (run, &new) in &shards.rows {
            match (self.rows.get(run).map(|it| it.0), new.0) {
                (None | Some(Outcome::Stopped), _) => merged.store(run.clone(), new.0, new.1),
                (_, Outcome::Stopped) => {}
                (Some(old), outcome) if old == outcome => {
                    merged.rows.insert(run.clone(), new);
                }
                _ => return None,
            }
        }
        Some(merged)
    }

    pub fn solvers(&self) -> BTreeSet<&str> {
        self.plan.keys().map(|(_, solver)| solver.as_str()).collect()
    }

    /// The missing runs, the instances with a wrong answer, and the others that two solvers solved.
    pub fn verdict(&self) -> [usize; 3] {
        let with = |wanted| self.rows.iter().filter(move |row| row.1.0 == wanted).map(|row| row.0);
        let failed: BTreeSet<&String> = with(Outcome::Wrong).map(|run| &run.0).collect();
        let mut solvers: BTreeMap<&String, BTreeSet<&String>> = BTreeMap::new();
        with(Outcome::Right).for_each(|run| _ = solvers.entry(&run.0).or_default().insert(&run.1));
        let agreed = solvers.iter().filter(|(id, right)| right.len() > 1 && !failed.contains(*id));
        [runs(&self.plan).count() - self.rows.len(), failed.len(), agreed.count()]
    }
}
