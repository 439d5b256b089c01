//! `npuz corpus`.

use std::io::{self, BufWriter};
use std::path::PathBuf;

use npuz_core::Length;
use npuz_core::domain::{self, Instance};
use npuz_corpus::{AnyRecipe, Encoding, Kind, Recipe, Text};
use npuz_domains::tiles::Tiles;

use super::{Exit, input, note, notices};
use crate::Registry;

/// Print a corpus of seeded instances, the same on every machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// tiles, tiles:heavy, pancake, grid, or another domain from `npuz list`
    #[arg(long, value_name = "SPEC", default_value = domain::DEFAULT)]
    domain: String,
    /// Rows by columns of a board or of a random map, a map's file, or the number of pancakes
    #[arg(long, value_name = "RxC", required_unless_present = "domain")]
    shape: Option<String>,
    /// The folder of that map, if it is not the current one
    #[arg(long, value_name = "DIR")]
    maps: Option<PathBuf>,
    /// The encoding of that map or of the goal's file, if it has no byte-order mark [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
    /// How boards are chosen: uniformly among the solvable ones, by random walks, --count at each
    /// distance, or all of them
    #[arg(long, value_parser = input::one_of(Kind::ALL, Kind::name), ignore_case = true)]
    kind: Kind,
    /// How many boards [default: 100]; for the kind distance, how many at each [default: 10]
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// The seed of the random choices
    #[arg(long, value_name = "N", default_value_t = Recipe::DEFAULT_SEED)]
    seed: u64,
    /// blank-last (the default), blank-first, spiral, a board, or a file that holds one
    #[arg(long, allow_hyphen_values = true)]
    goal: Option<String>,
    /// Add this many unsolvable boards
    #[arg(long, value_name = "N", default_value_t = 0)]
    unsolvable: u64,
    /// The moves in each walk; its end is usually nearer to the goal than that [default: 50]
    #[arg(long, value_name = "N")]
    walk_length: Option<u32>,
    /// The least distance, for the kinds distance and all [default: 0]
    #[arg(long, value_name = "N")]
    min_distance: Option<Length>,
    /// The greatest distance, for the same kinds [default: none up to 12 cells, 12 beyond]
    #[arg(long, value_name = "N")]
    max_distance: Option<Length>,
}

const EXAMPLES: &str = "\
Examples:
  npuz corpus --shape 4x4 --kind uniform --count 100 --goal blank-first > boards.csv
  npuz corpus --shape 3x3 --kind distance --count 10 --unsolvable 5
  npuz corpus --shape 5x5 --kind walk --walk-length 60 --seed 7
  npuz corpus --shape 2x3 --kind all
  npuz corpus --domain pancake --shape 20 --kind uniform";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let instances = self.generate(registry)?;
        npuz_record::write_corpus(&mut BufWriter::new(io::stdout().lock()), &instances)?;
        Ok(Exit::Done)
    }

    pub(super) fn generate(self, registry: &Registry) -> anyhow::Result<Vec<Instance>> {
        let domain = registry.domain(&self.domain)?;
        let shape = super::space::shape_or_usual(&*domain, self.shape.as_deref())?;
        let mut recipe = AnyRecipe::of(&shape, self.kind);
        (recipe.count, recipe.seed, recipe.unsolvable) = (self.count, self.seed, self.unsolvable);
        (recipe.min_distance, recipe.max_distance) = (self.min_distance, self.max_distance);
        (recipe.walk_length, recipe.maps) = (self.walk_length, self.maps);
        recipe.encoding = self.encoding.unwrap_or_default();
        recipe.goal = self.goal.clone().map(Text);
        let instances = recipe.generate_in(&*domain, &notices::on_standard_error())?;
        if Tiles::named(domain.spec()).is_some() {
            let recipe = recipe.for_boards()?;
            if self.goal.is_none() {
                note(format_args!("note: assuming the goal {}; choose with --goal", recipe.goal));
            }
            if let (None, Some(furthest)) = (self.max_distance, recipe.furthest()) {
                note(format_args!(
                    "note: stopping at distance {furthest}; choose with --max-distance"
                ));
            }
        }
        Ok(instances)
    }
}
