//! `npuz check-solver`.

use std::io::{self, Write};

use npuz_conformance::{Kit, Summary};
use npuz_core::Shape;
use npuz_record::one_line;

use super::Exit;
use super::externals::ExternalArgs;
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
    /// Try this shape alone, for a solver that knows no other
    #[arg(long, value_name = "RxC")]
    shape: Option<Shape>,
    /// The boards to try at each distance from each goal
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u64).range(1..))]
    boards: u64,
    /// Leave out the boards that take more expansions than this
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = npuz_harness::parse_nodes)]
    node_limit: u64,
}

const EXAMPLES: &str = "\
Examples:
  npuz check-solver bae-star astar:weight=2
  npuz check-solver --external 'mine=python3 mine.py' --shape 3x3 --boards 1";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        let solvers = self.solvers.iter().map(|spec| registry.solver(spec));
        let mut solvers = solvers.collect::<Result<Vec<_>, _>>()?;
        solvers.extend(self.externals.entrants(registry)?.into_iter().map(|it| it.solver));
        let kit = Kit::default().with_boards_per_distance(self.boards).with_nodes(self.node_limit);
        let kit = self.shape.map_or(kit, |shape| kit.with_shape(shape));
        let mut exit = Exit::Done;
        for solver in solvers {
            let (name, promise) = (solver.name().to_owned(), solver.guarantee());
            let line = match kit.check(solver) {
                Ok(Summary { answered, too_hard, unsupported, .. }) => format!(
                    "{name} passed as {promise}: {answered} boards answered, \
                     {too_hard} too hard for it, {unsupported} unsupported"
                ),
                Err(fault) => {
                    exit = Exit::CheckFailed;
                    format!("{name} FAILED: {fault}")
                }
            };
            writeln!(io::stdout(), "{}", one_line(&line))?;
        }
        Ok(exit)
    }
}
