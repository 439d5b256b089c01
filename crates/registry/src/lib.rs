//! Turns a solver spec into a solver for npuz.
//!
//! A [`Registry`] holds searches, heuristics, and one compiled function for each pair of them, so
//! that a spec costs one indirect call per puzzle and none per node. `built_in.rs` is the one place
//! that names the algorithms and heuristics of npuz.

mod built_in;
mod domains;
mod erased;
mod outcome;
mod parts;
mod resolve;
mod solver;
mod spec;

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;

use npuz_core::{
    About, Blind, Board, Heuristic, Informed, Listener, Notice, Options, Shape, SpecError, Stop,
};

pub use erased::AnyHeuristic;
pub use npuz_ida_star::fastest_kernel;
pub use outcome::{Outcome, SolveError};
pub use parts::{AlgorithmInfo, HeuristicInfo};

use parts::{AlgorithmPart, HeuristicPart};
use solver::Search;

/// The algorithms and heuristics that specs can name.
///
/// A part that is added under a name already in use replaces the earlier one, so a program keeps
/// working when a later npuz has a built-in of the same name.
///
/// # Panics
/// Adding a part panics if its name is empty or holds a space, `:` or `=`.
pub struct Registry {
    algorithms: Vec<AlgorithmPart>,
    heuristics: Vec<HeuristicPart>,
    /// By the types of an informed search and a heuristic.
    pairs: HashMap<(TypeId, TypeId), Search>,
    listener: Arc<Listener>,
}

impl Registry {
    /// The built-in algorithms and heuristics.
    pub fn new() -> Self {
        let listener = Arc::new(|_: Notice| ());
        Self { algorithms: Vec::new(), heuristics: Vec::new(), pairs: HashMap::new(), listener }
            .with_built_ins()
    }

    /// Tells `listener` of the progress and the warnings of heuristics that build tables. Without
    /// one they work in silence.
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(Notice) + Send + Sync + 'static) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Adds a search that takes no heuristic.
    #[must_use]
    pub fn with_blind<A: Blind>(mut self) -> Self {
        put(&mut self.algorithms, AlgorithmPart::blind::<A>(), |part| part.about.name);
        self
    }

    /// Adds a search that takes a heuristic, and compiles it for each built-in one.
    #[must_use]
    pub fn with_informed<A: Informed>(self) -> Self {
        self.with_search::<A>(Some(solver::search_erased::<A>))
    }

    /// Adds a heuristic that `build` makes for a goal, and compiles each built-in search for it.
    /// The time that `build` takes is set-up time. For a goal that it cannot serve, it fails with
    /// [`Stop::Unsupported`].
    #[must_use]
    pub fn with_heuristic<H: Heuristic>(
        self,
        about: About,
        build: fn(&Board) -> Result<H, Stop>,
    ) -> Self {
        self.with_part(HeuristicPart::plain(about, build)).paired_with_searches::<H>()
    }

    /// Adds a heuristic that takes the options listed in `about`. `configure` reads them when the
    /// spec is parsed, and returns what makes the heuristic for a goal, telling a [`Listener`] how
    /// that goes.
    #[must_use]
    pub fn with_heuristic_options<H, B>(
        self,
        about: About,
        configure: impl Fn(&Options) -> Result<B, SpecError> + Send + Sync + 'static,
    ) -> Self
    where
        H: Heuristic,
        B: Fn(&Board, &Listener) -> Result<H, Stop> + Send + Sync + 'static,
    {
        self.with_part(HeuristicPart::new(about, configure)).paired_with_searches::<H>()
    }

    /// Compiles an added search for an added heuristic. They work together without this, but then
    /// each node's estimate is computed afresh, through a pointer.
    #[must_use]
    pub fn with_pair<A: Informed, H: Heuristic>(self) -> Self {
        self.with_pair_up_to::<A, H, { Shape::MAX_CELLS }>()
    }

    /// Every algorithm, in the order in which they were added.
    pub fn algorithms(&self) -> impl Iterator<Item = AlgorithmInfo> {
        self.algorithms.iter().map(AlgorithmPart::info)
    }

    /// Every heuristic, in the order in which they were added.
    pub fn heuristics(&self) -> impl Iterator<Item = HeuristicInfo> {
        self.heuristics.iter().map(|part| part.info)
    }

    fn with_search<A: Informed>(mut self, fallback: Option<Search>) -> Self {
        put(&mut self.algorithms, AlgorithmPart::informed::<A>(fallback), |part| part.about.name);
        self.paired_with_heuristics::<A>()
    }

    fn with_part(mut self, heuristic: HeuristicPart) -> Self {
        put(&mut self.heuristics, heuristic, |part| part.info.about.name);
        self
    }

    fn with_pair_up_to<A: Informed, H: Heuristic, const CELLS: usize>(mut self) -> Self {
        self.pairs.insert((TypeId::of::<A>(), TypeId::of::<H>()), solver::search::<A, H, CELLS>);
        self
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

/// Adds `part`, in the place of any other of its name.
fn put<P>(parts: &mut Vec<P>, part: P, name_of: fn(&P) -> &'static str) {
    let name = name_of(&part);
    assert!(spec::is_name(name), "{name:?} cannot be written in a spec; use letters, digits and -");
    parts.retain(|other| !name_of(other).eq_ignore_ascii_case(name));
    parts.push(part);
}
