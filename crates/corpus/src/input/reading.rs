//! The flags, and how they fill in what a file leaves open.

use std::path::PathBuf;
use std::sync::Arc;

use npuz_core::domain::{self, Catalogue, Domain, Fields, Instance, Problem};
use npuz_domains::tiles::{Costs, TileProblem, Tiles};

use super::maps::Maps;
use crate::{Corpus, Goal, Layout, Lists, ReadError, Reader};

/// What the flags say about a corpus. They settle what its files leave open.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// The domain of instances that name none; `tiles` without it.
    pub domain: Option<String>,
    /// The shape of those that bring none: the size of a board or a stack, or a map.
    pub shape: Option<String>,
    /// The goal of those that bring none. One that contradicts the input's own is an error.
    pub goal: Option<String>,
    /// The layout of boards, where it is not to be recognised from the content.
    pub layout: Option<Layout>,
    /// What labelled lists of tiles hold.
    pub lists: Option<Lists>,
    /// Where maps are looked for, before the folder of the file that names them.
    pub maps: Option<PathBuf>,
}

/// The instances of some files, and what was assumed or left out in reading them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Loaded {
    /// At least one instance, with unique ids.
    pub instances: Vec<Instance>,
    /// One sentence each. Show them to the user.
    pub notes: Vec<String>,
}

impl Loaded {
    /// The boards of `corpus` in the domain `tiles`.
    pub(super) fn of(corpus: Corpus, tiles: Tiles) -> Self {
        let instances = corpus.instances.into_iter().map(|it| it.map(|puzzle| tiles.pose(puzzle)));
        Self { instances: instances.collect(), notes: corpus.notes }
    }
}

/// An [`Input`] at work.
pub struct Reading<'a> {
    pub input: &'a Input,
    pub catalogue: Catalogue<'a>,
    /// The domain of instances that name none.
    pub domain: Arc<dyn Domain>,
}

impl<'a> Reading<'a> {
    pub fn new(input: &'a Input, catalogue: Catalogue<'a>) -> Result<Self, ReadError> {
        let domain = catalogue(input.domain.as_deref().unwrap_or(domain::DEFAULT));
        Ok(Self {
            input,
            catalogue,
            domain: domain.map_err(|error| ReadError::new("--domain", None, error))?,
        })
    }

    pub fn tiles(&self) -> Option<Tiles> {
        Tiles::named(self.domain.spec())
    }

    pub fn reader(&self, tiles: Tiles) -> Result<Reader, ReadError> {
        let Input { shape, goal, layout, lists, .. } = self.input;
        let shape = shape.as_deref().map(str::parse).transpose();
        let goal = goal.as_deref().map(Goal::from_argument).transpose();
        Ok(Reader {
            shape: shape.map_err(|error| ReadError::new("--shape", None, error))?,
            goal: goal.map_err(|error| ReadError::new("--goal", None, error))?,
            layout: *layout,
            lists: *lists,
            has_real_costs: tiles.0 != Costs::Unit,
        })
    }
}

/// One file that is being read.
pub struct File<'a> {
    pub name: &'a str,
    /// What ids begin with, if it is one of several files.
    pub stem: Option<&'a str>,
    pub reading: &'a Reading<'a>,
    pub maps: Maps,
}

impl File<'_> {
    pub fn fault(&self, line: usize, cause: impl ToString) -> ReadError {
        ReadError::new(self.name, Some(line), cause)
    }

    /// The id of the instance at `place`, from 1, if it brings none.
    pub fn id(&self, place: usize) -> String {
        self.stem.map_or(place.to_string(), |stem| format!("{stem}:{place}"))
    }

    /// The domain that a line names, unless `--domain` names another.
    pub fn domain(&self, spec: &str) -> Result<Arc<dyn Domain>, String> {
        let named = (self.reading.catalogue)(spec).map_err(|error| error.to_string())?;
        let (own, given) = (named.spec(), self.reading.domain.spec());
        if self.reading.input.domain.is_some() && own != given {
            return Err(format!(
                "this is of the domain {own}, but --domain is {given}; leave the flag out"
            ));
        }
        Ok(named)
    }

    /// The problem of one line, with the flags for the fields that it leaves empty.
    pub fn problem(
        &self,
        domain: &dyn Domain,
        [shape, start, goal]: [&str; 3],
    ) -> Result<Arc<dyn Problem>, String> {
        let Input { shape: given_shape, goal: given_goal, .. } = self.reading.input;
        let own = |field| Some(str::trim(field)).filter(|text| !text.is_empty());
        let shape = own(shape).or(given_shape.as_deref()).map(|shape| self.maps.name_of(shape));
        let pose =
            |goal| domain.problem(Fields::new(shape, start.trim(), goal).with_files(&self.maps));
        let problem = pose(own(goal).or(given_goal.as_deref()))?;
        match own(goal).and(given_goal.as_deref()) {
            Some(given) if pose(Some(given))?.goal() != problem.goal() => Err(format!(
                "the goal here is {}, but --goal is {given}; leave the flag out",
                problem.goal()
            )),
            _ => Ok(problem),
        }
    }
}

/// Whether `goal`, as `--goal` takes it, is that of `problem`, which is of `domain`.
pub fn has_goal(problem: &dyn Problem, domain: &dyn Domain, goal: &str) -> bool {
    if let Some(TileProblem { puzzle, .. }) = problem.downcast() {
        let board = Goal::from_argument(goal).and_then(|goal| goal.board(puzzle.shape()));
        return board.as_ref() == Ok(puzzle.goal());
    }
    let (shape, start, files) = (problem.shape(), problem.start(), problem.attachment());
    let posed = domain.problem(Fields::new(Some(&shape), &start, Some(goal)).with_files(&files));
    posed.is_ok_and(|posed| posed.goal() == problem.goal())
}
