//! From an experiment file and the flags that amend it to instances, solvers and a plan.

mod design;
mod roster;
mod source;

use std::ops::Range;

use npuz_core::{Guarantee, Instance, Limits};
use npuz_corpus::{Goal, MAX_INSTANCES, Reader};
use npuz_record::{Batch, ReportSettings};
use toml::Spanned;

pub use design::Design;

use crate::{Entrant, Error, Resolver, parse_guarantee};
use design::{CorpusTable, Origin, Paths, Runs};
use roster::Roster;

/// What is to be run.
#[non_exhaustive]
pub struct Experiment {
    /// Its title, which may be empty.
    pub title: String,
    /// The seed of its generated corpora, unless there is none or they differ in it.
    pub seed: Option<u64>,
    /// The instances of all its corpora.
    pub instances: Vec<Instance>,
    /// Its solvers.
    pub entrants: Vec<Entrant>,
    /// One batch for each corpus.
    pub plan: Vec<Batch>,
    /// The limits of corpora that have none of their own.
    pub limits: Limits,
    /// How its report is drawn.
    pub report: ReportSettings,
    /// What was assumed in reading its files. Show them to the user.
    pub notes: Vec<String>,
}

/// What the command line changes about a [`Design`].
#[derive(Default)]
#[non_exhaustive]
pub struct Amendments {
    /// The instances to run in place of the design's corpora.
    pub instances: Option<Vec<Instance>>,
    /// The goal of corpora that name none.
    pub goal: Option<Goal>,
    /// The seed in place of the design's.
    pub seed: Option<u64>,
    /// The specs to run on every corpus in place of the design's, unless there is none.
    pub solvers: Vec<String>,
    /// The specs to run where neither these amendments nor the design name any.
    pub default_solvers: Vec<String>,
    /// Outside programs to run on every corpus as well.
    pub externals: Vec<Entrant>,
    /// The repeats in place of the design's.
    pub repeats: Option<u32>,
    /// The limits in place of the design's, where they are set.
    pub limits: Limits,
}

impl Experiment {
    /// The most runs that an experiment may have.
    pub const MAX_RUNS: u64 = 50_000_000;

    /// Generates or reads the corpora of `design`, and finds its solvers. None is started.
    pub fn new(
        design: &Design,
        mut amendments: Amendments,
        resolve: Resolver,
    ) -> Result<Self, Error> {
        let given = amendments.instances.take();
        let plain = Runs::default();
        let runs: Vec<&Runs> = match given {
            Some(_) => vec![&plain],
            None => design.corpora.iter().map(|corpus| &corpus.runs).collect(),
        };
        if runs.is_empty() {
            let cause = "there is no corpus; add a [[corpus]] table, or give --corpus FILE";
            return Err(design.source.error(0..0, cause));
        }

        // Solvers come first: a mistake in them should not wait for a large corpus.
        let mut roster = Roster::new(resolve);
        let externals = amendments.externals.iter().map(|external| &external.record.name);
        let flagged: Vec<String> = amendments.solvers.iter().chain(externals).cloned().collect();
        let lineups = design.lineups(&runs, &mut amendments, &mut roster, resolve)?;
        let mut report =
            design.report(&roster, given.is_some() || !amendments.solvers.is_empty())?;
        // Whoever names a solver on the command line wants to see it.
        for name in flagged.iter().filter_map(|spec| roster.spell(spec).ok()) {
            if !report.solvers.is_empty() && !report.solvers.contains(&name) {
                report.solvers.push(name);
            }
        }

        let mut corpora = Corpora::default();
        match given {
            Some(instances) => corpora.parts.push(instances),
            None => {
                design.corpora.iter().try_for_each(|it| corpora.add(design, it, &amendments))?
            }
        }
        if amendments.seed.is_some() && corpora.seeds.is_empty() {
            return Err(by_flag("--seed is for generated corpora, and there is none"));
        }

        let limits = Limits::from(design.top.limits);
        let mut plan: Vec<Batch> = Vec::new();
        for ((part, solvers), runs) in corpora.parts.iter().zip(lineups).zip(runs) {
            let first = plan.last().map_or(0, |batch| batch.instances.end);
            let repeats = runs.repeats.or(design.top.repeats).map_or(1, |repeats| repeats.0);
            plan.push(Batch {
                instances: first..first + part.len(),
                solvers,
                repeats: amendments.repeats.unwrap_or(repeats),
                limits: amendments.limits.or(runs.limits.into()).or(limits),
            });
        }
        let size =
            |it: &Batch| (it.instances.len() * it.solvers.len()) as u64 * u64::from(it.repeats);
        let (size, most) = (plan.iter().map(size).sum::<u64>(), Self::MAX_RUNS);
        if size > most {
            return Err(by_flag(format!(
                "{size} runs are past the limit of {most}; split them up"
            )));
        }

        corpora.seeds.dedup();
        let named =
            corpora.parts.into_iter().zip(1..).map(|(part, n)| (format!("corpus{n}"), part));
        Ok(Self {
            title: design.top.title.clone(),
            seed: if let [seed] = corpora.seeds[..] { Some(seed) } else { None },
            instances: npuz_corpus::join(named),
            entrants: roster.entrants,
            plan,
            limits: amendments.limits.or(limits),
            report,
            notes: corpora.notes,
        })
    }
}

fn by_flag(cause: impl ToString) -> Error {
    Error::Experiment { place: None, cause: cause.to_string() }
}

impl Design {
    /// The names of the solvers of each corpus.
    fn lineups(
        &self,
        runs: &[&Runs],
        amendments: &mut Amendments,
        roster: &mut Roster,
        resolve: Resolver,
    ) -> Result<Vec<Vec<String>>, Error> {
        let declared = self.declare_externals(roster, resolve)?;
        let added: Vec<String> =
            amendments.externals.iter().map(|it| it.record.name.clone()).collect();
        amendments.externals.drain(..).for_each(|external| roster.declare(external));

        // A spec, and where it is written unless it comes from a flag.
        type Spec<'a> = (&'a String, Option<Range<usize>>);
        fn written(list: &Spanned<Vec<Spanned<String>>>) -> Vec<Spec<'_>> {
            list.get_ref().iter().map(|spec| (spec.get_ref(), Some(spec.span()))).collect()
        }
        fn unwritten(list: &[String]) -> Vec<Spec<'_>> {
            list.iter().map(|spec| (spec, None)).collect()
        }
        let lineup = |runs: &&Runs| {
            let specs = match (&runs.solvers, &self.top.solvers) {
                _ if !amendments.solvers.is_empty() => unwritten(&amendments.solvers),
                (Some(own), _) => written(own),
                (None, Some(common)) => [written(common), unwritten(&declared)].concat(),
                (None, None) => {
                    [unwritten(&amendments.default_solvers), unwritten(&declared)].concat()
                }
            };
            let mut names = Vec::new();
            for (spec, span) in specs.into_iter().chain(unwritten(&added)) {
                let name = roster.enlist(spec).map_err(|error| match span {
                    Some(span) => self.source.error(span, error),
                    None => by_flag(error),
                })?;
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            if names.is_empty() {
                let list = runs.solvers.as_ref().or(self.top.solvers.as_ref());
                let cause = "there is no solver; name one, as in solvers = [\"astar\"]";
                return Err(self.source.error(list.map_or(0..0, Spanned::span), cause));
            }
            Ok(names)
        };
        runs.iter().map(lineup).collect()
    }

    /// Returns their names.
    fn declare_externals(
        &self,
        roster: &mut Roster,
        resolve: Resolver,
    ) -> Result<Vec<String>, Error> {
        let mut names = Vec::new();
        for spanned in &self.top.external {
            let table = spanned.get_ref();
            let guarantee = table.guarantee.as_ref().map_or(Ok(Guarantee::Optimal), |given| {
                parse_guarantee(&given.get_ref().text())
                    .map_err(|e| self.source.error(given.span(), e))
            })?;
            if names.contains(&table.name) {
                let cause = format!("two external solvers are named {:?}; rename one", table.name);
                return Err(self.source.error(spanned.span(), cause));
            }
            let external =
                Entrant::external(&table.name, &table.command, guarantee, &self.folder, resolve);
            roster.declare(external.map_err(|error| self.source.error(spanned.span(), error))?);
            names.push(table.name.clone());
        }
        Ok(names)
    }

    /// The `[report]` table with its specs spelt as results spell them. A solver that does not run
    /// is a mistake, unless flags have `narrowed` the experiment.
    fn report(&self, roster: &Roster, narrowed: bool) -> Result<ReportSettings, Error> {
        let Some(table) = &self.top.report else { return Ok(ReportSettings::default()) };
        let mut report = table.get_ref().clone();
        for spec in report.solvers.iter().chain(&report.baseline).chain(report.names.keys()) {
            // The settings keep no places, so this finds the spec's first mention in the table.
            let start = table.span().start;
            let at = start + self.source.text[start..].find(spec.as_str()).unwrap_or(0);
            let name = roster.spell(spec).map_err(|error| self.source.error(at..at, error))?;
            if !narrowed && !roster.has(&name) {
                let cause = format!("[report] names {name:?}, which is not among the solvers");
                return Err(self.source.error(at..at, cause));
            }
        }
        report.respell_solvers(|spec| roster.spell(spec).unwrap_or_else(|_| spec.to_owned()));
        Ok(report)
    }
}

/// The corpora of a design, as they are made.
#[derive(Default)]
struct Corpora {
    parts: Vec<Vec<Instance>>,
    seeds: Vec<u64>,
    notes: Vec<String>,
}

impl Corpora {
    fn add(
        &mut self,
        design: &Design,
        table: &CorpusTable,
        amendments: &Amendments,
    ) -> Result<(), Error> {
        let at_table =
            |cause: &dyn ToString| design.source.error(table.span.clone(), cause.to_string());
        let part = match &table.origin {
            Origin::Generated { recipe, has_seed, has_goal } => {
                let mut recipe = recipe.clone();
                let common_seed = design.top.seed.filter(|_| !has_seed);
                recipe.seed = amendments.seed.or(common_seed).unwrap_or(recipe.seed);
                if let Some(goal) = amendments.goal.as_ref().filter(|_| !has_goal) {
                    recipe.goal = goal.clone();
                }
                self.seeds.push(recipe.seed);
                recipe.generate().map_err(|error| at_table(&error))?
            }
            Origin::Files(files) => {
                let mut reader = Reader::default();
                reader.goal = files.goal.clone().or(amendments.goal.clone());
                (reader.shape, reader.layout, reader.lists) =
                    (files.shape, files.layout, files.lists);
                let paths: Vec<_> = match &files.files {
                    Paths::One(path) => vec![design.folder.join(path)],
                    Paths::Many(paths) => {
                        paths.iter().map(|path| design.folder.join(path)).collect()
                    }
                };
                if paths.is_empty() {
                    return Err(at_table(&"`files` is empty; name a file or a folder of boards"));
                }
                let corpus = reader.read_paths(&paths).map_err(|error| at_table(&error))?;
                self.notes.extend(corpus.notes);
                corpus.instances
            }
        };
        if let (Some(goal), Some(first)) = (&amendments.goal, part.first())
            && goal.board(first.puzzle.shape()).ok().as_ref() != Some(first.puzzle.goal())
        {
            return Err(at_table(&format!("this corpus has a goal other than --goal {goal}")));
        }
        self.parts.push(part);
        if self.parts.iter().map(Vec::len).sum::<usize>() > MAX_INSTANCES {
            return Err(at_table(&format!(
                "the corpora are past the limit of {MAX_INSTANCES} instances"
            )));
        }
        Ok(())
    }
}
