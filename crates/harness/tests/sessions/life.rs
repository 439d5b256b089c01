//! A folder's whole life: after each of many random steps, its rows and its verdict are the model's.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use npuz_agreement::{Judgement, check};
use npuz_core::Limits;
use npuz_domains::tiles::TileProblem;
use npuz_harness::{
    Conditions, Design, Experiment, Overrides, Session, Unwanted, drop_runs, merge,
};
use npuz_record::{Results, Shard};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{RngCore, SeedableRng};
use tempfile::TempDir;

use crate::model::{FLAWED, Model, Outcome, Plan, outcome};
use crate::ring::{Log, catalogue, resolver, shortest};

const SOLVERS: [&str; 4] = ["a", "b", "c", FLAWED];

struct Life {
    random: ChaCha8Rng,
    home: TempDir,
    folder: PathBuf,
    model: Model,
    /// Of each of two corpora, so that raising it moves the instances of the second.
    count: u64,
    is_mended: bool,
    /// The kinds of things that have happened.
    seen: BTreeSet<&'static str>,
}

impl Life {
    fn below(&mut self, bound: u64) -> u64 {
        self.random.next_u64() % bound
    }

    fn stored_solver(&mut self) -> String {
        let place = self.below(self.model.solvers().len() as u64) as usize;
        self.model.solvers().into_iter().nth(place).unwrap().to_owned()
    }

    /// Some solvers, repeats and a limit, and what they plan on an experiment's instances.
    fn random_flags(&mut self) -> (Overrides, impl Fn(&Experiment) -> Plan + use<>) {
        let (chosen, repeats, limit) =
            (1 + self.below(15), 1 + self.below(3) as u32, 1 + self.below(8));
        let solvers = SOLVERS.iter().enumerate().filter(|(bit, _)| chosen >> bit & 1 == 1);
        let solvers: Vec<String> = solvers.map(|(_, &name)| name.to_owned()).collect();
        let mut flags = Overrides::default();
        (flags.solvers, flags.repeats) = (solvers.clone(), Some(repeats));
        flags.limits = Limits::NONE.with_nodes(limit);
        let plan = move |experiment: &Experiment| {
            let ids = experiment.instances.iter().map(|it| &it.id);
            let pairs = ids.flat_map(|id| solvers.iter().map(|name| (id.clone(), name.clone())));
            pairs.map(|pair| (pair, (repeats, limit))).collect()
        };
        (flags, plan)
    }

    fn random_experiment(&mut self, count: u64) -> (Experiment, Plan) {
        let corpus = |seed| {
            format!("[[corpus]]\nshape = '2x2'\nkind = 'uniform'\ncount = {count}\nseed = {seed}\n")
        };
        let design = Design::parse("life", &(corpus(1) + &corpus(2))).unwrap();
        let (flags, plan) = self.random_flags();
        let experiment =
            Experiment::new(&design, flags, &resolver(self.is_mended), &catalogue).unwrap();
        let plan = plan(&experiment);
        (experiment, plan)
    }

    fn stored_experiment(&self, flags: Overrides, only: &[String]) -> Experiment {
        Experiment::of_folder(&self.folder, flags, only, &resolver(self.is_mended), &catalogue)
            .unwrap()
    }

    /// Runs in `folder`, and now and then is interrupted or killed on the way. `model` follows.
    fn run(
        &mut self,
        folder: &Path,
        model: &mut Model,
        experiment: &Experiment,
        asked: &Plan,
        conditions: &Conditions,
    ) {
        let mut session = Session::open(experiment, folder, conditions).unwrap();
        let redone = model.rows.extract_if(.., |run, _| conditions.redo.contains(&run.1)).count();
        assert_eq!(session.begin().unwrap().map_or(0, |it| it.rows), redone);
        let mut due = model.ask(asked, conditions.retry);
        assert_eq!(session.backlog().due(), due.len());

        let mut log = Log::default();
        let image = self.home.path().join("image");
        if !due.is_empty() && self.below(3) == 0 {
            log.last = Some(1 + self.below(due.len() as u64) as usize);
            log.snapshot = (self.below(3) > 0).then(|| (folder.to_owned(), image.clone()));
        }
        let made = log.last.map_or(due.len(), |last| last - 1);
        session.run(&log, &log.cancelled).unwrap();
        if log.snapshot.is_some() {
            self.seen.insert("kill");
            fs::remove_dir_all(folder).unwrap();
            fs::rename(image, folder).unwrap();
        }
        for event in &log.events.into_inner().unwrap()[..made] {
            let (solver, id) = event.split_once(' ').unwrap();
            let next = due.keys().find(|run| run.0 == id && run.1 == solver).expect("it is due");
            let (run, limit) = due.remove_entry(&next.clone()).unwrap();
            let instance = experiment.instances.iter().find(|it| it.id == id).unwrap();
            let puzzle = &instance.problem.downcast::<TileProblem>().unwrap().puzzle;
            let distance = shortest(puzzle).unwrap().len() as u64;
            let outcome = outcome(solver, distance, limit, self.is_mended);
            let old = model.rows.get(&run).map(|it| it.0);
            self.seen.extend(old.map(|_| "replacement"));
            model.store(run, outcome, limit);
        }
    }

    fn run_here(&mut self, experiment: &Experiment, asked: &Plan, conditions: &Conditions) {
        let (folder, mut model) = (self.folder.clone(), self.model.clone());
        self.run(&folder, &mut model, experiment, asked, conditions);
        self.model = model;
    }

    fn shard_and_merge(&mut self) -> &'static str {
        let (count, shards) = (self.count + self.below(2), 1 + self.below(3) as usize);
        let (experiment, plan) = self.random_experiment(count);
        let (parent, mut all, mut paths) = (scratch(), Model::default(), Vec::new());
        for index in 1..=shards {
            let mut conditions = Conditions::default();
            conditions.shard = Shard::new(index, shards);
            let ids: Vec<_> = experiment.instances.iter().skip(index - 1).step_by(shards).collect();
            let mut own = plan.clone();
            own.retain(|(id, _), _| ids.iter().any(|instance| instance.id == *id));
            paths.push(parent.path().join(index.to_string()));
            self.run(&paths[index - 1], &mut all, &experiment, &own, &conditions);
        }
        match (merge(&paths, &self.folder, false, &catalogue), self.model.merged(&all)) {
            (Ok(merged), Some(model)) => {
                merged.write().unwrap();
                (self.model, self.count) = (model, count);
                "merge"
            }
            (Err(error), None) if error.to_string().contains("conflicts") => "conflict",
            (merged, model) => panic!("{:?} against {model:?}", merged.err()),
        }
    }

    fn step(&mut self) -> &'static str {
        let mut conditions = Conditions::default();
        match if self.model.plan.is_empty() { 0 } else { self.below(9) } {
            kind @ 0..=2 => {
                self.count += u64::from(kind == 1);
                conditions.retry = kind == 2;
                let may_lower = kind != 1 && !self.model.plan.is_empty();
                let count = self.count - u64::from(may_lower) * self.below(2);
                let (mut experiment, plan) = self.random_experiment(count);
                experiment.place_in(&self.folder, &catalogue).unwrap();
                self.run_here(&experiment, &plan, &conditions);
                ["run", "raise the count", "retry"][kind as usize]
            }
            3 => {
                let (flags, plan) = self.random_flags();
                let experiment = self.stored_experiment(flags, &[]);
                self.run_here(&experiment, &plan(&experiment), &conditions);
                "add"
            }
            4 => {
                let (mut flags, mut plan) = (Overrides::default(), self.model.plan.clone());
                flags.limits.nodes = (self.below(2) == 0).then(|| 4 + self.below(4));
                plan.values_mut().for_each(|it| it.1 = flags.limits.nodes.unwrap_or(it.1));
                self.run_here(&self.stored_experiment(flags, &[]), &plan, &conditions);
                "go on, or raise the limit"
            }
            5 => {
                self.is_mended = !self.is_mended;
                conditions.redo = vec![self.stored_solver()];
                let mut plan = self.model.plan.clone();
                plan.retain(|(_, solver), _| conditions.redo.contains(solver));
                let experiment = self.stored_experiment(Overrides::default(), &conditions.redo);
                self.run_here(&experiment, &plan, &conditions);
                "redo"
            }
            6 => {
                let least = u32::from(self.model.solvers().len() == 1);
                let unwanted = Unwanted {
                    solvers: vec![self.stored_solver()],
                    keep_repeats: least.max(self.below(2) as u32),
                };
                let (_, gone) =
                    drop_runs(&self.folder, &unwanted, &resolver(true), &catalogue).unwrap();
                let expected = self.model.keep(&unwanted.solvers[0], unwanted.keep_repeats);
                assert_eq!(gone.map_or(0, |it| it.rows), expected);
                "drop"
            }
            _ => self.shard_and_merge(),
        }
    }

    fn compare(&self, story: &[&str]) {
        let run = Results::load(&self.folder, &catalogue).unwrap();
        let verdict = check(&run);
        let rows = run.rows.iter().zip(&verdict.judgements).map(|(row, judgement)| {
            let outcome = match judgement {
                Judgement::Ok => Outcome::Right,
                Judgement::Unanswered => Outcome::Stopped,
                _ => Outcome::Wrong,
            };
            let limit = row.limits().unwrap().nodes.unwrap();
            ((row.instance.clone(), row.solver.clone(), row.repeat), (outcome, limit))
        });
        assert_eq!(BTreeMap::from_iter(rows), self.model.rows, "after {story:?}");
        let [missing, failed, _] = self.model.verdict();
        let found = [verdict.missing_runs as usize, verdict.failed, verdict.agreed];
        assert_eq!(found, self.model.verdict(), "after {story:?}");
        assert_eq!(verdict.passed(), missing + failed == 0);
    }
}

/// A folder in memory where the system has such a place, since each step syncs a dozen files.
fn scratch() -> TempDir {
    TempDir::new_in("/dev/shm").or_else(|_| TempDir::new()).unwrap()
}

/// Gives the kinds of things that happened.
fn live(seeds: std::ops::Range<u64>, steps: usize) -> BTreeSet<&'static str> {
    let mut seen = BTreeSet::new();
    for seed in seeds {
        let (random, home) = (ChaCha8Rng::seed_from_u64(seed), scratch());
        let (folder, model) = (home.path().join("run"), Model::default());
        let mut life = Life { random, home, folder, model, count: 2, is_mended: false, seen };
        let mut story = Vec::new();
        for _ in 0..steps {
            story.push(life.step());
            life.compare(&story);
        }
        seen = life.seen;
        seen.extend(story);
    }
    seen
}

#[test]
fn after_any_steps_a_folder_has_the_rows_and_the_verdict_of_the_model() {
    let seen = live(0..8, 25);
    assert_eq!(seen.len(), 11, "every kind of step is taken: {seen:?}");
}

#[test]
#[ignore = "a hundred long lives"]
fn slow_after_many_more_steps_a_folder_is_still_the_model() {
    assert_eq!(live(100..200, 40).len(), 11);
}
