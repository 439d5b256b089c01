//! `npuz check-heuristic`.

use std::io::{self, Write};

use npuz_conformance::{Findings, HeuristicCheck};
use npuz_core::domain;
use npuz_corpus::Recipe;

use super::{Exit, notices, space};
use crate::Registry;

/// Compare a heuristic with true distances: is it admissible, is it consistent, how far off is it?
///
/// In a small space every solvable state is checked. In a larger one the states near the goal and a
/// sample of others are, which can show a fault but cannot rule one out. The exit status is 1 if
/// the heuristic breaks a promise of its own, or if updating it move by move changes its value.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A heuristic that `npuz list` shows, with any options
    #[arg(value_name = "NAME[:KEY=VALUE]...")]
    heuristic: String,
    #[arg(long, value_name = "SPEC", default_value = domain::DEFAULT, help = space::DOMAIN_HELP)]
    domain: String,
    #[arg(long, value_name = "RxC", help = space::SHAPE_HELP, required_unless_present = "domain")]
    shape: Option<String>,
    #[arg(long, allow_hyphen_values = true, help = space::GOAL_HELP)]
    goal: Option<String>,
    /// Check every state, even if that takes minutes. The limit is 12 cells for tiles, and 4 million
    /// states elsewhere
    #[arg(long)]
    all: bool,
    /// How many random states a sample has. The solutions of a hundredth as many random walks are
    /// checked too
    #[arg(long, value_name = "N", default_value_t = HeuristicCheck::DEFAULT_COUNT)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    count: u64,
    /// The seed of the random choices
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
  npuz check-heuristic pdb-6-6-3:reflect=off --shape 4x4 --json
  npuz check-heuristic gap:ignore=2 --domain pancake --shape 8";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let (json, findings) = (self.json, self.findings(registry)?);
        let text = if json { serde_json::to_string(&findings)? } else { findings.to_string() };
        writeln!(io::stdout(), "{text}")?;
        Ok(if findings.keeps_promises() { Exit::Done } else { Exit::CheckFailed })
    }

    pub(super) fn findings(self, registry: &Registry) -> anyhow::Result<Findings> {
        let Self { heuristic, domain, shape, goal, all, count, seed, .. } = self;
        let shape = space::shape_or_usual(&*registry.domain(&domain)?, shape.as_deref())?;
        let like = space::any_problem(&*registry.domain(&domain)?, &shape, goal.as_deref())?;
        space::note_goal(goal.as_deref(), &*like);
        let check = HeuristicCheck { domain, shape, goal, all, count, seed };
        Ok(check.run(registry, &heuristic, &notices::on_standard_error())?)
    }
}
