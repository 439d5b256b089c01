//! Compares a heuristic with true distances.
//!
//! `states.rs` chooses the states of any domain, as text and through its referee. Unit-cost tiles
//! have `boards.rs`, which is fast enough for hundreds of millions. Both hand each state to
//! `findings.rs`, which judges it.

mod accuracy;
mod boards;
mod findings;
mod states;

use std::sync::Arc;

use npuz_core::domain::{Domain, Problem};
use npuz_core::{Listener, SpecError, Stop};
use npuz_corpus::{AnyRecipe, GoalError, Kind, Recipe, RecipeError, Text};
use npuz_domains::tiles::{Costs, Tiles};
use npuz_registry::Registry;
use npuz_space::SpaceError;

pub use self::findings::Findings;

/// The lengths of the random walks whose ends are solved, to learn distances far from the goal.
const WALK_LENGTHS: [u32; 4] = [20, 30, 45, 70];
/// On a cube every move of a walk counts, and A* solves only about a dozen.
const CUBE_WALK_LENGTHS: [u32; 4] = [6, 8, 10, 11];
/// A wrong memo may show only in a later value, so updates are followed along this many walks.
const UPDATED_WALKS: usize = 20;
/// The moves in each of those.
const UPDATED_MOVES: usize = 100;
/// The heuristic is asked about this many states at once, since a call of a learned one costs much.
const BATCH: usize = 512;

/// The states that a heuristic is checked on: every one of a small space, or a sample of a large one.
#[derive(Clone, Debug)]
pub struct HeuristicCheck {
    /// The spec of their domain.
    pub domain: String,
    /// Their shape.
    pub shape: String,
    /// Their goal, unless it is the usual one.
    pub goal: Option<String>,
    /// Whether to check every state even if that takes minutes, and to refuse if it cannot be done.
    pub all: bool,
    /// The random states of a sample. One for each hundred of them is solved as well.
    pub count: u64,
    /// The seed of the random choices.
    pub seed: u64,
}

/// Why a [`HeuristicCheck`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CheckError(String);

macro_rules! causes {
    ($($cause:ty),*) => {$(
        impl From<$cause> for CheckError {
            fn from(cause: $cause) -> Self {
                Self(cause.to_string())
            }
        }
    )*};
}

causes!(GoalError, RecipeError, SpaceError, SpecError, Stop, String);

impl HeuristicCheck {
    /// The size of a sample unless another is chosen.
    pub const DEFAULT_COUNT: u64 = 10_000;

    /// The usual check of this shape of this domain.
    pub fn new(domain: &str, shape: &str) -> Self {
        let (count, seed) = (Self::DEFAULT_COUNT, Recipe::DEFAULT_SEED);
        Self { domain: domain.into(), shape: shape.into(), goal: None, all: false, count, seed }
    }

    /// Checks the heuristic that `spec` names in `registry`. `listener` hears how a long check goes.
    pub fn run(
        &self,
        registry: &Registry,
        spec: &str,
        listener: &Listener,
    ) -> Result<Findings, CheckError> {
        let domain = registry.domain(&self.domain)?;
        match Tiles::named(domain.spec()) {
            Some(Tiles(Costs::Unit)) => boards::check(self, registry, spec, listener),
            _ => states::check(self, &*domain, registry, spec, listener),
        }
    }

    fn recipe(&self, kind: Kind, count: u64) -> AnyRecipe {
        let mut recipe = AnyRecipe::of(&self.shape, kind);
        (recipe.count, recipe.seed) = (Some(count), self.seed);
        recipe.goal = self.goal.clone().map(Text);
        recipe
    }

    /// The recipes of the walks whose ends are solved, shortest first.
    fn walks(&self) -> [AnyRecipe; WALK_LENGTHS.len()] {
        let is_cube = self.domain.split(':').next() == Some("cube");
        if is_cube { CUBE_WALK_LENGTHS } else { WALK_LENGTHS }.map(|length| {
            let count = self.count.div_ceil(100 * WALK_LENGTHS.len() as u64);
            let mut recipe = self.recipe(Kind::Walk, count);
            recipe.walk_length = Some(length);
            recipe
        })
    }

    /// Refuses `all` at once for tiles of more than `most` cells.
    fn check_cells(&self, domain: &dyn Domain, most: usize) -> Result<(), CheckError> {
        if !self.all || Tiles::named(domain.spec()).is_none() {
            return Ok(());
        }
        let shape = self.recipe(Kind::Uniform, 1).for_boards()?.shape;
        if shape.area() <= most || shape.is_line() {
            return Ok(());
        }
        Err(CheckError(format!(
            "--all goes up to {most} cells, and a {shape} board has {}; leave it out for a sample",
            shape.area()
        )))
    }
}

fn problems(recipe: &AnyRecipe, domain: &dyn Domain) -> Result<Vec<Arc<dyn Problem>>, CheckError> {
    let instances = recipe.generate_in(domain, &|_| {})?;
    Ok(instances.into_iter().map(|instance| instance.problem).collect())
}

/// `items` in lists of [`BATCH`].
fn batches<T>(items: impl IntoIterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    let next = move || Some(Vec::from_iter(items.by_ref().take(BATCH)));
    std::iter::from_fn(next).take_while(|batch| !batch.is_empty())
}
