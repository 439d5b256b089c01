//! Seeded corpora. This file makes boards; `by_referee` makes the instances of other domains.
//!
//! People cite corpora by their seeds, so this recipe for boards must never change:
//!
//! 1. Random words are the key stream of ChaCha20, with a zero nonce, read as little-endian 64-bit
//!    numbers. The key is four such numbers: the seed; the kind (`uniform` 1, `walk` 2, `distance`
//!    3, `all` 4); the walk length, or 0; and the part, which is 0 for uniform boards and walks, 1
//!    for unsolvable boards, and 2 + d for the boards at distance d.
//! 2. A number below n is the next word modulo n. Words from M − (M mod n) up are passed over,
//!    where M is 2⁶⁴ − 1.
//! 3. A uniform or unsolvable board begins as `0 1 2 …`. For each cell i from the last down to 1,
//!    its tile is swapped with that of a cell below i + 1. This is done afresh until the board is
//!    solvable, or unsolvable, as wanted. A solvable board of one row or column is the goal with
//!    its blank moved to a cell below the number of cells.
//! 4. Each step of a walk lists the blank's neighbours in the order up, left, right, down, without
//!    the cell that it came from, and takes the one at a number below their count. If there is
//!    none, it turns back without a draw.
//! 5. The n boards at a distance are put in dictionary order. For each place i from 0, the board
//!    there is swapped with the one at i plus a number below n − i, and is then taken.

mod any;
mod batch;
mod by_referee;
mod random;

use std::path::PathBuf;

use npuz_core::domain::{Distance, Instance};
use npuz_core::{Board, Length, Listener, NamedGoal, Notice, Puzzle, Shape, rank};
use npuz_space::Distances;
use serde::Deserialize;

pub use self::any::{AnyRecipe, Text, usual_shape};
use self::batch::Batch;
use self::random::Random;
use crate::error::named_choice;
use crate::{Goal, MAX_INSTANCES};

/// How the boards of a [`Recipe`] are chosen.
// The numbers are part of the random streams' keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Independent draws, in which every solvable board has the same chance.
    Uniform = 1,
    /// The ends of random walks from the goal. Their distances are not known.
    Walk = 2,
    /// So many different boards at each exact distance, or all where there are fewer.
    Distance = 3,
    /// Every solvable board, with its distance.
    All = 4,
}

named_choice!(Kind: Uniform "uniform", Walk "walk", Distance "distance", All "all");

/// What a generated corpus is made from. It gives the same instances on every machine and in every
/// release, and a larger count only adds to those of a smaller one.
///
/// ```
/// use npuz_corpus::{Kind, Recipe};
///
/// let mut recipe = Recipe::new("2x3".parse()?, Kind::Distance);
/// recipe.count = Some(1);
/// assert_eq!(recipe.generate()?[21].id, "2x3-distance-s1-d21-1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Recipe<S = Shape, G = Goal> {
    /// The shape of every board.
    pub shape: S,
    /// How boards are chosen.
    pub kind: Kind,
    /// How many boards; 100 if not given. For [`Kind::Distance`], how many at each; 10 if not given.
    pub count: Option<u64>,
    /// The seed of the random choices.
    #[serde(default = "default_seed")]
    pub seed: u64,
    /// The goal of every board.
    #[serde(default)]
    pub goal: G,
    /// How many unsolvable boards follow the others.
    #[serde(default)]
    pub unsolvable: u64,
    /// The moves in each walk, for [`Kind::Walk`]; 50 if not given.
    #[serde(alias = "walk_length")]
    pub walk_length: Option<u32>,
    /// The least distance, for [`Kind::Distance`] and [`Kind::All`]; 0 if not given.
    #[serde(alias = "min_distance")]
    pub min_distance: Option<Length>,
    /// The greatest distance, for the same kinds. See [`Recipe::furthest`] for when it is not given.
    #[serde(alias = "max_distance")]
    pub max_distance: Option<Length>,
    /// Where a map that the shape names is looked for, before the current folder.
    #[serde(skip)]
    pub maps: Option<PathBuf>,
    /// The encoding of that map or of a goal's file.
    #[serde(skip)]
    pub encoding: crate::Encoding,
}

fn default_seed() -> u64 {
    Recipe::DEFAULT_SEED
}

/// Why a [`Recipe`] cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RecipeError(String);

fn refuse<T>(cause: impl ToString) -> Result<T, RecipeError> {
    Err(RecipeError(cause.to_string()))
}

const DEFAULT_COUNT: u64 = 100;
const DEFAULT_COUNT_AT_EACH_DISTANCE: u64 = 10;
const DEFAULT_WALK_LENGTH: u32 = 50;
const MAX_WALK_LENGTH: u32 = 1_000_000;
/// The most cells for which the default is every distance. Corpora depend on it, so it stays as it
/// is even if larger spaces come within reach.
const WHOLE_SPACE_CELLS: usize = 12;
/// A distance that can be enumerated in a moment on a board of any shape.
const NEAR_THE_GOAL: Length = 12;

impl<S, G> Recipe<S, G> {
    /// Refuses the keys that are not for its kind.
    fn check_keys(&self) -> Result<(), RecipeError> {
        let kind = self.kind;
        let has_range = self.min_distance.is_some() || self.max_distance.is_some();
        if has_range && !self.has_distances() {
            return refuse(format!("the kind {kind} has no distances to choose by; use distance"));
        }
        if self.walk_length.is_some() && kind != Kind::Walk {
            return refuse(format!("walk-length is for the kind walk, not {kind}"));
        }
        if self.walk_length() > MAX_WALK_LENGTH {
            return refuse(format!("walk-length is past the limit of {MAX_WALK_LENGTH}"));
        }
        if self.count.is_some() && kind == Kind::All {
            return refuse("the kind all takes no count; for a sample, use uniform or distance");
        }
        Ok(())
    }

    fn check_size(&self, solvable: u64) -> Result<(), RecipeError> {
        if solvable.saturating_add(self.unsolvable) <= MAX_INSTANCES as u64 {
            return Ok(());
        }
        let remedy = match self.kind {
            Kind::All => "use the kind distance, or a lower max-distance",
            _ => "ask for fewer",
        };
        refuse(format!("the corpus would be past the limit of {MAX_INSTANCES} instances; {remedy}"))
    }

    fn has_distances(&self) -> bool {
        matches!(self.kind, Kind::Distance | Kind::All)
    }

    fn independent_draws(&self) -> u64 {
        if self.has_distances() { 0 } else { self.count.unwrap_or(DEFAULT_COUNT) }
    }

    fn walk_length(&self) -> u32 {
        self.walk_length.unwrap_or(if self.kind == Kind::Walk { DEFAULT_WALK_LENGTH } else { 0 })
    }
}

impl Recipe {
    /// The seed where none is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// The keys of a recipe in an experiment file.
    pub const KEYS: &[&str] = &[
        "shape",
        "kind",
        "count",
        "seed",
        "goal",
        "unsolvable",
        "walk-length",
        "min-distance",
        "max-distance",
    ];

    /// A recipe with every other setting at its default.
    pub fn new(shape: Shape, kind: Kind) -> Self {
        Self {
            shape,
            kind,
            count: None,
            seed: Self::DEFAULT_SEED,
            goal: Goal::default(),
            unsolvable: 0,
            walk_length: None,
            min_distance: None,
            max_distance: None,
            maps: None,
            encoding: crate::Encoding::default(),
        }
    }

    /// The distance at which boards stop being taken: `max_distance`, or else 12 for
    /// [`Kind::Distance`] on a board with too many states to enumerate.
    pub fn furthest(&self) -> Option<Length> {
        let is_too_large = self.shape.area() > WHOLE_SPACE_CELLS && !self.shape.is_line();
        self.max_distance.or((self.kind == Kind::Distance && is_too_large).then_some(NEAR_THE_GOAL))
    }

    /// The instances, the unsolvable ones last. An id names everything that its board depends on,
    /// so two recipes give the same id only to the same instance.
    pub fn generate(&self) -> Result<Vec<Instance<Puzzle>>, RecipeError> {
        self.generate_with(&|_| {})
    }

    /// The same, telling `listener` how far it is if that takes long.
    pub fn generate_with(&self, listener: &Listener) -> Result<Vec<Instance<Puzzle>>, RecipeError> {
        self.check()?;
        let goal = self.goal.board(self.shape).or_else(refuse)?;
        let mut batch = Batch::new(self.stem(&goal), goal, listener);
        if self.has_distances() {
            self.add_layers(&mut batch, listener)?;
        } else {
            self.reserve(&mut batch, self.independent_draws())?;
        }
        let mut random = self.random(SOLVABLE);
        for number in 1..=self.independent_draws() {
            let start = match self.kind {
                Kind::Walk => random.walk(&batch.goal, self.walk_length()),
                _ => random.solvable(&batch.goal),
            };
            batch.add(format_args!("{number}"), start, None);
        }
        let mut random = self.random(UNSOLVABLE);
        for number in 1..=self.unsolvable {
            let start = random.unsolvable(&batch.goal);
            batch.add(format_args!("u{number}"), start, Some(Distance::Unsolvable));
        }
        if batch.instances.is_empty() {
            return refuse("the corpus would be empty; give a count of 1 or more");
        }
        Ok(batch.instances)
    }

    fn reserve(&self, batch: &mut Batch, solvable: u64) -> Result<(), RecipeError> {
        self.check_size(solvable)?;
        let room = batch.reserve(solvable + self.unsolvable, self.walk_length());
        room.or_else(|shortage| refuse(format!("{shortage}; ask for fewer")))
    }

    fn distances(&self, goal: &Board, listener: &Listener) -> Result<Distances, RecipeError> {
        /// Progress is shown only after this many boards.
        const MANY: u64 = 5_000_000;
        let all = rank::arrangements(self.shape.area()).unwrap_or(u64::MAX) / 2;
        let total = self.furthest().map_or(all, |furthest| u64::from(furthest) + 1);
        let tell = |done| listener(Notice::Progress { task: "finding distances", done, total });
        let progress = |sizes: &[u64]| match sizes.iter().sum() {
            ..MANY => {}
            _ if self.furthest().is_some() => tell(sizes.len() as u64),
            boards => tell(boards),
        };
        let found =
            Distances::with_progress(goal, self.furthest().unwrap_or(Length::MAX), progress);
        tell(total);
        found.or_else(|error| refuse(format!("{error}; give a lower max-distance")))
    }

    fn add_layers(&self, batch: &mut Batch, listener: &Listener) -> Result<(), RecipeError> {
        let distances = self.distances(&batch.goal, listener)?;
        let (nearest, sizes) = (self.min_distance.unwrap_or(0), distances.layer_sizes());
        if nearest as usize >= sizes.len() {
            let largest = sizes.len() - 1;
            return refuse(format!("min-distance is {nearest}, but no board is beyond {largest}"));
        }
        let at_each = match self.kind {
            Kind::All => u64::MAX,
            _ => self.count.unwrap_or(DEFAULT_COUNT_AT_EACH_DISTANCE),
        };
        let layers = (0..).zip(sizes.iter().copied()).skip(nearest as usize);
        self.reserve(batch, layers.clone().map(|(_, size)| size.min(at_each)).sum())?;
        for (distance, size) in layers {
            let starts = match self.kind {
                Kind::All => distances.boards(distance).collect(),
                _ => {
                    let mut random = self.random(FIRST_LAYER + u64::from(distance));
                    distances.select(distance, &random.distinct(at_each, size))
                }
            };
            for (number, start) in (1_u64..).zip(starts) {
                let known = Some(Distance::of(distance));
                batch.add(format_args!("d{distance}-{number}"), start, known);
            }
        }
        Ok(())
    }

    /// Refuses settings that would be ignored, and requests that cannot be met.
    fn check(&self) -> Result<(), RecipeError> {
        let (shape, kind) = (self.shape, self.kind);
        let has_range = self.min_distance.is_some() || self.max_distance.is_some();
        self.check_keys()?;
        if self.unsolvable > 0 && shape.area() < 3 {
            return refuse(format!("every {shape} board is solvable"));
        }
        if let (Some(nearest), Some(furthest)) = (self.min_distance, self.furthest())
            && nearest > furthest
        {
            return refuse(format!("min-distance is {nearest}, but max-distance is {furthest}"));
        }
        if kind == Kind::All && !has_range && !shape.is_line() {
            return self.check_size(rank::arrangements(shape.area()).unwrap_or(u64::MAX) / 2);
        }
        if kind == Kind::All && self.max_distance.is_none() && shape.area() > WHOLE_SPACE_CELLS {
            return self.check_size(if shape.is_line() { 0 } else { u64::MAX });
        }
        self.check_size(self.independent_draws())
    }

    /// Each part of a corpus has a stream of its own, so that asking for more of one part leaves
    /// the others as they were.
    fn random(&self, part: u64) -> Random {
        Random::new([self.seed, self.kind as u64, self.walk_length().into(), part])
    }

    /// What all ids begin with: `4x4-uniform-s1`, `3x3-spiral-walk30-s7`.
    fn stem(&self, goal: &Board) -> String {
        let goal = match NamedGoal::of(goal) {
            Some(NamedGoal::BlankLast) => String::new(),
            Some(name) => format!("-{name}"),
            None => format!("-g{:08x}", fingerprint(goal)),
        };
        let kind = match self.kind {
            Kind::Walk => format!("walk{}", self.walk_length()),
            kind => kind.to_string(),
        };
        format!("{}{goal}-{kind}-s{}", self.shape, self.seed)
    }
}

// The parts of a corpus, as they are numbered in the streams' keys.
const SOLVABLE: u64 = 0;
const UNSOLVABLE: u64 = 1;
const FIRST_LAYER: u64 = 2;

/// The 32-bit FNV-1a hash of the tiles.
fn fingerprint(goal: &Board) -> u32 {
    let mix = |hash: u32, tile: u8| (hash ^ u32::from(tile)).wrapping_mul(0x0100_0193);
    goal.tiles().iter().map(|tile| tile.0).fold(0x811c_9dc5, mix)
}
