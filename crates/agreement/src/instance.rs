//! The check of one instance.

use npuz_core::{Cost, Distance, Guarantee, Instance};
use npuz_record::{Manifest, Row, Status};

use crate::reproduce::solve_line;
use crate::{Failure, Verdict, referee};

/// One instance with its rows.
pub struct Case<'a> {
    manifest: &'a Manifest,
    position: usize,
    instance: &'a Instance,
    /// By solver and repeat.
    rows: Vec<&'a Row>,
    failures: Vec<Failure>,
}

/// A path that was replayed and reached the goal.
#[derive(Clone, Copy)]
struct Path<'a> {
    solver: &'a str,
    length: usize,
}

impl<'a> Case<'a> {
    pub fn new(
        manifest: &'a Manifest,
        position: usize,
        instance: &'a Instance,
        mut rows: Vec<&'a Row>,
    ) -> Self {
        // The verdict must not depend on the order in which runs ended.
        rows.sort_unstable_by_key(|row| (&row.solver, row.repeat));
        Self { manifest, position, instance, rows, failures: Vec::new() }
    }

    /// Adds this instance to `verdict`, and returns the failure for its missing runs, if any.
    pub fn judge(mut self, verdict: &mut Verdict) -> Option<Failure> {
        let paths = self.check_rows();
        self.check_lengths(&paths);

        let sound = self.failures.is_empty();
        let found = if sound { self.found_distance(&paths) } else { None };
        let distance = self.instance.distance.or(found);
        let finished = |runs: &&[&Row]| runs.iter().any(|row| row.status.is_finished());
        let finishers = self.rows.chunk_by(|a, b| a.solver == b.solver).filter(finished).count();
        *match finishers {
            _ if !sound => &mut verdict.failed,
            0 => &mut verdict.unfinished,
            1 if self.instance.distance.is_some() => &mut verdict.matched_known,
            2.. if distance.is_some() => &mut verdict.agreed,
            _ => &mut verdict.unconfirmed,
        } += 1;
        verdict.distances.push(distance);
        verdict.failures.append(&mut self.failures);
        verdict.missing_runs += self.check_plan();
        self.failures.pop()
    }

    /// Checks each row on its own, and returns the paths that hold.
    fn check_rows(&mut self) -> Vec<Path<'a>> {
        let mut paths = Vec::new();
        for row in self.rows.clone() {
            let solver = row.solver.as_str();
            match self.path_length(row) {
                Ok(length) => paths.extend(length.map(|length| Path { solver, length })),
                Err(fault) => self.fail(format!("{solver} {fault}"), &[solver]),
            }
        }
        paths
    }

    fn path_length(&self, row: &Row) -> Result<Option<usize>, String> {
        let puzzle = &self.instance.puzzle;
        match (row.status, &row.moves, row.length) {
            (Status::Solved, Some(moves), Some(length)) if length as usize == moves.len() => {
                referee::replay(puzzle, moves)
                    .map(|()| Some(moves.len()))
                    .map_err(|fault| format!("gave a path that does not replay: {fault}"))
            }
            (Status::Solved, Some(moves), Some(length)) => {
                Err(format!("has length {length}, but a path of {} moves", moves.len()))
            }
            (Status::Solved, ..) => Err("is marked solved, but has no solution".to_owned()),
            (Status::Error, ..) => Err(format!("crashed: {}", row.note.as_deref().unwrap_or("?"))),
            (status, Some(_), _) | (status, _, Some(_)) => {
                Err(format!("is marked {status}, but has a solution"))
            }
            _ => Ok(None),
        }
    }

    /// Holds each answer to the known distance, or else to the shortest path that anyone found.
    fn check_lengths(&mut self, paths: &[Path<'a>]) {
        let shortest = paths.iter().copied().min_by_key(|path| path.length);
        let known = self.instance.distance;
        if let (Some(Path { solver, length }), Some(known)) = (shortest, known)
            && Distance::Moves(length as Cost) < known
        {
            let message = format!(
                "{solver} found a path of {length} moves, but the corpus gives the distance as {known}"
            );
            self.fail(message, &[solver]);
        }

        // What the optimum is at most, and the solver that shows it if the corpus does not.
        let bound = match (known, shortest) {
            (Some(Distance::Moves(known)), Some(path)) if path.length > known as usize => {
                Some((known as usize, None))
            }
            (Some(Distance::Moves(known)), None) => Some((known as usize, None)),
            (_, path) => path.map(|path| (path.length, Some(path.solver))),
        };
        let against = |solver: &'a str| match bound {
            Some((length, Some(rival))) => (format!("{rival} found {length}"), vec![solver, rival]),
            Some((length, None)) => (format!("the known distance is {length}"), vec![solver]),
            None => ("parity shows that the goal can be reached".to_owned(), vec![solver]),
        };

        for &Path { solver, length } in paths {
            let guarantee = self.guarantee(solver);
            if bound.is_some_and(|(optimum, _)| !guarantee.allows(length, optimum)) {
                let (evidence, solvers) = against(solver);
                let message = format!(
                    "{solver} took {length} moves and should be {guarantee}, but {evidence}"
                );
                self.fail(message, &solvers);
            }
        }
        let deniers = self.rows.iter().filter(|row| row.status == Status::Unsolvable);
        let deniers: Vec<&str> = deniers.map(|&row| row.solver.as_str()).collect();
        if !deniers.is_empty() && (bound.is_some() || referee::is_solvable(&self.instance.puzzle)) {
            for solver in deniers {
                let (evidence, solvers) = against(solver);
                self.fail(
                    format!("{solver} says that there is no solution, but {evidence}"),
                    &solvers,
                );
            }
        }
    }

    /// The distance that the rows establish, given that they agree.
    fn found_distance(&self, paths: &[Path]) -> Option<Distance> {
        if self.rows.iter().any(|row| row.status == Status::Unsolvable) {
            return Some(Distance::Unsolvable);
        }
        let optimal = paths.iter().find(|path| self.guarantee(path.solver) == Guarantee::Optimal);
        optimal.map(|path| Distance::Moves(path.length as Cost))
    }

    /// Returns how many planned runs have no row.
    fn check_plan(&mut self) -> u64 {
        let (mut missing, mut solvers) = (0, Vec::new());
        for solver in self.manifest.solvers.iter().map(|solver| solver.name.as_str()) {
            let planned = self.manifest.planned_repeats(self.position, solver);
            let made = |row: &&&Row| row.solver == solver && (1..=planned).contains(&row.repeat);
            let lacking =
                u64::from(planned).saturating_sub(self.rows.iter().filter(made).count() as u64);
            if lacking > 0 {
                missing += lacking;
                solvers.push(solver);
            }
        }
        if missing > 0 {
            let runs =
                if missing == 1 { "1 run is".to_owned() } else { format!("{missing} runs are") };
            self.fail(format!("{runs} missing, of {}", solvers.join(", ")), &solvers);
        }
        missing
    }

    fn guarantee(&self, solver: &str) -> Guarantee {
        self.manifest.solver(solver).map_or(Guarantee::Optimal, |solver| solver.guarantee)
    }

    fn fail(&mut self, message: String, solvers: &[&str]) {
        // Repeats of a wrong run are one failure.
        if self.failures.last().is_some_and(|last| last.message == message) {
            return;
        }
        let mut solvers = solvers.to_vec();
        solvers.dedup();
        let mut batches = self.manifest.batches_for(self.position);
        let batch = batches.rfind(|batch| batch.solvers.iter().any(|name| name == solvers[0]));
        let limits = batch.map(|batch| batch.limits).unwrap_or_default();
        let reproduce = solve_line(self.instance, &solvers, self.manifest, limits);
        self.failures.push(Failure { instance: self.instance.id.clone(), message, reproduce });
    }
}
