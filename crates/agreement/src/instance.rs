//! The check of one instance.

use npuz_core::Guarantee;
use npuz_core::domain::{Distance, Instance, is_same_cost, replay, rounded};
use npuz_record::{Manifest, Row, Status};

use crate::reproduce::solve_line;
use crate::{Failure, Verdict};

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
    cost: f64,
    /// Whether it is the answer of a finished run, and not the best so far of one that was stopped.
    is_final: bool,
}

/// Whether `cost` is above `bound` by more than rounding explains.
fn exceeds(cost: f64, bound: f64) -> bool {
    cost > bound && !is_same_cost(cost, bound)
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
        self.check_costs(&paths);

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
            let (solver, is_final) = (row.solver.as_str(), row.status.is_finished());
            match self.path_cost(row) {
                Ok(cost) => paths.extend(cost.map(|cost| Path { solver, cost, is_final })),
                Err(fault) => self.fail(format!("{solver} {fault}"), &[solver]),
            }
        }
        paths
    }

    fn path_cost(&self, row: &Row) -> Result<Option<f64>, String> {
        let may_have_path =
            matches!(row.status, Status::Solved | Status::GaveUp) || row.status.is_limit();
        match (row.status, &row.moves, row.length) {
            (_, Some(moves), Some(length)) if may_have_path => {
                let path = replay(&*self.instance.problem, moves)
                    .map_err(|fault| format!("gave a path that does not replay: {fault}"))?;
                if path.length != length as usize {
                    return Err(format!(
                        "has length {length}, but a path of {} moves",
                        path.length
                    ));
                }
                match row.cost {
                    Some(cost) if is_same_cost(cost, path.cost) => Ok(Some(path.cost)),
                    Some(cost) => Err(format!(
                        "has cost {cost}, but a path that costs {}",
                        rounded(path.cost)
                    )),
                    None => Err("has a path, but no cost".to_owned()),
                }
            }
            (Status::Solved, ..) => Err("is marked solved, but has no solution".to_owned()),
            (Status::Error, ..) => Err(format!("crashed: {}", row.note.as_deref().unwrap_or("?"))),
            (status, Some(_), _) | (status, _, Some(_)) => {
                Err(format!("is marked {status}, but has a solution"))
            }
            _ => Ok(None),
        }
    }

    /// Holds each answer to the known distance, and to the cheapest path that anyone found.
    fn check_costs(&mut self, paths: &[Path<'a>]) {
        let problem = &*self.instance.problem;
        let size = |cost: f64| match problem.has_unit_costs() {
            true => format!("{cost} moves"),
            false => format!("cost {}", rounded(cost)),
        };
        let cheapest = paths.iter().copied().min_by(|a, b| a.cost.total_cmp(&b.cost));
        let known = self.instance.distance;
        let range = known.and_then(|known| known.range(problem));
        if let (Some(Path { solver, cost, .. }), Some(known)) = (cheapest, known)
            && range.is_none_or(|(least, _)| exceeds(least, cost))
        {
            let message = format!(
                "{solver} found a path of {}, but the corpus gives the distance as {known}",
                size(cost)
            );
            self.fail(message, &[solver]);
        }

        // What the optimum is at most, and the solver that shows it if the corpus does not.
        let by_corpus = range.map(|(_, most)| (most, None));
        let by_path = cheapest.map(|path| (path.cost, Some(path.solver)));
        let bound = by_path.into_iter().chain(by_corpus).min_by(|a, b| a.0.total_cmp(&b.0));
        let against = |solver: &'a str| match (bound, known) {
            (Some((cost, Some(rival))), _) => {
                (format!("{rival} found {}", rounded(cost)), vec![solver, rival])
            }
            (Some(_), Some(known)) => (format!("the known distance is {known}"), vec![solver]),
            _ => ("the referee shows that the goal can be reached".to_owned(), vec![solver]),
        };

        for &Path { solver, cost, .. } in paths.iter().filter(|path| path.is_final) {
            let guarantee = self.guarantee(solver);
            let factor = match guarantee {
                Guarantee::Optimal => 1.0,
                Guarantee::Within(factor) => factor,
                _ => continue,
            };
            if bound.is_some_and(|(optimum, _)| exceeds(cost, factor * optimum)) {
                let (evidence, solvers) = against(solver);
                let took = size(cost);
                let message =
                    format!("{solver} took {took} and should be {guarantee}, but {evidence}");
                self.fail(message, &solvers);
            }
        }
        let deniers = self.rows.iter().filter(|row| row.status == Status::Unsolvable);
        let deniers: Vec<&str> = deniers.map(|&row| row.solver.as_str()).collect();
        if !deniers.is_empty()
            && (bound.is_some() || problem.referee().can_reach_goal() == Some(true))
        {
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
        let is_optimal =
            |path: &&Path| path.is_final && self.guarantee(path.solver) == Guarantee::Optimal;
        paths.iter().find(is_optimal).map(|path| Distance::of(path.cost))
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
