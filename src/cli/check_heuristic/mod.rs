//! `npuz check-heuristic`.

mod findings;
mod survey;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use anyhow::ensure;
use npuz_core::Shape;
use npuz_corpus::{Goal, Recipe};
use npuz_space::Distances;

use self::survey::Survey;
use super::{Exit, input, note};
use crate::Registry;

/// Compare a heuristic with true distances: is it admissible, is it consistent, how large is it?
///
/// Up to 10 cells every solvable board is checked. On larger shapes the boards near the goal and a
/// sample of others are, which can show a fault but cannot rule one out. The exit status is 1 if
/// the heuristic breaks a promise of its own, or if updating it move by move changes its value.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A heuristic that `npuz list` shows, with any options
    #[arg(value_name = "NAME[:KEY=VALUE]...")]
    heuristic: String,
    /// Rows by columns
    #[arg(long, value_name = "RxC")]
    shape: Shape,
    /// blank-last (the default), blank-first, spiral, a board, or a file that holds one
    #[arg(long, value_parser = input::goal)]
    goal: Option<Goal>,
    /// Check every board of a shape with 11 or 12 cells too, which takes minutes
    #[arg(long)]
    all: bool,
    /// The random boards of a sample; one for each hundred of them is solved as well
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// What the random choices are made from
    #[arg(long, value_name = "N", default_value_t = Recipe::DEFAULT_SEED)]
    seed: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  npuz check-heuristic linear-conflict --shape 3x3
  npuz check-heuristic pdb:groups=1-4/5-7 --shape 2x4 --goal spiral
  npuz check-heuristic pdb-6-6-3:reflect=off --shape 4x4 --json";

/// The most cells whose boards can all be checked in a few seconds.
const QUICK_CELLS: usize = 10;

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let (shape, most) = (self.shape, Distances::MAX_CELLS);
        ensure!(
            !self.all || shape.area() <= most || shape.is_line(),
            "--all goes up to {most} cells, and a {shape} board has {}; leave it out for a sample",
            shape.area()
        );
        let goal = self.goal.clone().unwrap_or_default().board(shape)?;
        if self.goal.is_none() {
            note(format_args!("note: assuming the goal {}; choose with --goal", Goal::default()));
        }
        let heuristic = registry.heuristic(&self.heuristic, &goal)?;
        let survey = Survey::new(&heuristic, &goal, self.seed);
        let findings = if self.all || shape.area() <= QUICK_CELLS || shape.is_line() {
            survey.every_board()?
        } else {
            survey.sample(self.count)?
        };
        let text = if self.json { serde_json::to_string(&findings)? } else { findings.to_string() };
        writeln!(io::stdout(), "{text}")?;
        Ok(if findings.keeps_promises() { Exit::Done } else { Exit::CheckFailed })
    }
}
