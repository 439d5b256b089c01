//! Algorithms and heuristics with their types put away, as the registry keeps them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use npuz_core::{
    About, Blind, Board, Guarantee, Heuristic, Informed, Listener, Options, Properties, SpecError,
    Stop,
};

use crate::erased::DynHeuristic;
use crate::solver::{BlindSolver, Search};

/// What `npuz list` says of an algorithm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AlgorithmInfo {
    /// Its name, summary and options.
    pub about: About,
    /// Whether it takes a heuristic.
    pub informed: bool,
    /// Whether it aims its heuristic at the start as well.
    pub bidirectional: bool,
    kind: Kind,
}

impl AlgorithmInfo {
    /// What it promises with its default options and such a heuristic, or why it refuses that.
    pub fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        let defaults = Options::default();
        match self.kind {
            Kind::Blind(configure) => Ok(configure(&defaults)?.guarantee),
            Kind::Informed(search) => Ok((search.configure)(&defaults, heuristic)?.1),
        }
    }
}

/// What `npuz list` says of a heuristic.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HeuristicInfo {
    /// Its name, summary and options.
    pub about: About,
    /// What it promises.
    pub properties: Properties,
}

/// An algorithm with its options set. The [`Search`] that was compiled for it knows its type.
pub type Configured = Box<dyn Any + Send + Sync>;

/// Reads an informed search's options, and asks what it promises with such a heuristic.
type ConfigureSearch = fn(&Options, Properties) -> Result<(Configured, Guarantee), SpecError>;

pub struct AlgorithmPart {
    pub about: About,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Blind(fn(&Options) -> Result<BlindSolver, SpecError>),
    Informed(InformedPart),
}

#[derive(Clone, Copy, Debug)]
pub struct InformedPart {
    pub type_id: TypeId,
    pub bidirectional: bool,
    pub configure: ConfigureSearch,
    /// Serves the heuristics that the search was not compiled for.
    pub fallback: Option<Search>,
}

impl AlgorithmPart {
    pub fn blind<A: Blind>() -> Self {
        let configure = |options: &Options| Ok(BlindSolver::new(A::configure(options)?));
        Self { about: A::ABOUT, kind: Kind::Blind(configure) }
    }

    pub fn informed<A: Informed>(fallback: Option<Search>) -> Self {
        let search = InformedPart {
            type_id: TypeId::of::<A>(),
            bidirectional: A::BIDIRECTIONAL,
            configure: |options, heuristic| {
                let algorithm = A::configure(options)?;
                let guarantee = algorithm.guarantee(heuristic)?;
                Ok((Box::new(algorithm), guarantee))
            },
            fallback,
        };
        Self { about: A::ABOUT, kind: Kind::Informed(search) }
    }

    pub fn info(&self) -> AlgorithmInfo {
        let (informed, bidirectional) = match self.kind {
            Kind::Blind(_) => (false, false),
            Kind::Informed(search) => (true, search.bidirectional),
        };
        AlgorithmInfo { about: self.about, informed, bidirectional, kind: self.kind }
    }
}

/// Makes a heuristic, with its options set, for a goal.
pub type Build =
    Box<dyn Fn(&Board, &Listener) -> Result<Arc<dyn DynHeuristic>, Stop> + Send + Sync>;

type ConfigureHeuristic = Box<dyn Fn(&Options) -> Result<Build, SpecError> + Send + Sync>;

pub struct HeuristicPart {
    pub info: HeuristicInfo,
    pub type_id: TypeId,
    pub configure: ConfigureHeuristic,
    /// Whether aiming it at another board is known to take a whole new database.
    pub one_way: bool,
}

impl HeuristicPart {
    /// A heuristic with no options and nothing to tell.
    pub fn plain<H: Heuristic>(about: About, build: fn(&Board) -> Result<H, Stop>) -> Self {
        Self::new(about, move |_| Ok(move |goal: &Board, _: &Listener| build(goal)))
    }

    pub fn new<H, B>(
        about: About,
        configure: impl Fn(&Options) -> Result<B, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        H: Heuristic,
        B: Fn(&Board, &Listener) -> Result<H, Stop> + Send + Sync + 'static,
    {
        Self {
            info: HeuristicInfo { about, properties: H::PROPERTIES },
            type_id: TypeId::of::<H>(),
            configure: Box::new(move |options| {
                let build = configure(options)?;
                Ok(Box::new(move |goal, listener| Ok(Arc::new(build(goal, listener)?))))
            }),
            one_way: false,
        }
    }
}
