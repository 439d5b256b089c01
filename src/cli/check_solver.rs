//! `npuz check-solver`.

use std::io::{self, Write};

use anyhow::bail;
use npuz_conformance::{Kit, Summary};
use npuz_core::domain;
use npuz_domains::tiles::Tiles;
use npuz_record::one_line;

use super::externals::ExternalArgs;
use super::{Exit, space};
use crate::Registry;

/// Check solvers against exact distances, and that they repeat their counts and obey limits
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The solvers, as `npuz list` names them
    #[arg(value_name = "SPEC", required_unless_present = "external")]
    solvers: Vec<String>,
    #[command(flatten)]
    externals: ExternalArgs,
    #[arg(long, value_name = "SPEC", default_value = domain::DEFAULT, help = space::DOMAIN_HELP)]
    domain: String,
    /// Try only this shape, for a solver that handles no other
    #[arg(long, value_name = "RxC")]
    shape: Option<String>,
    /// The instances to try at each distance from each goal
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    boards: u64,
    /// Leave out the instances that take more expansions than this
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = npuz_harness::parse_nodes)]
    node_limit: u64,
}

const EXAMPLES: &str = "\
Examples:
  npuz check-solver bae-star astar:weight=2
  npuz check-solver --domain pancake ida-star mm:gap:ignore=2
  npuz check-solver --external 'mine=python3 mine.py' --shape 3x3 --boards 1";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        self.check(registry, &mut io::stdout())
    }

    /// Writes a line for each solver to `out`.
    pub(super) fn check(self, registry: &Registry, out: &mut dyn Write) -> anyhow::Result<Exit> {
        let domain = registry.domain(&self.domain)?;
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let mut solvers = Vec::new();
        for written in &self.solvers {
            for spec in npuz_harness::sweep(written, &resolve)? {
                solvers.push(resolve(domain.spec(), &spec)?);
            }
        }
        solvers.extend(self.externals.solvers(registry)?.into_iter().map(|listed| listed.solver));

        let is_tiles = Tiles::named(domain.spec()).is_some();
        let mut kit =
            Kit::default().with_boards_per_distance(self.boards).with_nodes(self.node_limit);
        let mut like = None;
        match &self.shape {
            Some(shape) if is_tiles => kit = kit.with_shape(shape.parse()?),
            Some(shape) => like = Some(space::any_problem(&*domain, shape, None)?),
            None => {}
        }
        let noun = if is_tiles { "boards" } else { "instances" };
        let mut exit = Exit::Done;
        for solver in solvers {
            let (name, promise) = (solver.name().to_owned(), solver.guarantee());
            let verdict = match &like {
                Some(problem) => kit.check_towards(&*domain, problem.clone(), solver),
                None => kit.check_in(&*domain, solver),
            };
            let line = match verdict {
                Ok(Summary { answered, too_hard, unsupported, .. }) => format!(
                    "{name} passed as {promise}: {answered} {noun} answered, \
                     {too_hard} too hard for it, {unsupported} unsupported"
                ),
                Err(fault) if fault.is_refusal() => bail!("cannot check {name}, as {fault}"),
                Err(fault) => {
                    exit = Exit::CheckFailed;
                    format!("{name} FAILED: {fault}")
                }
            };
            writeln!(out, "{}", one_line(&line))?;
        }
        Ok(exit)
    }
}
