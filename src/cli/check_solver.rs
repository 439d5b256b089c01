//! `npuz check-solver`.

use std::io::{self, Write};

use npuz_conformance::{Kit, Summary};
use npuz_core::{Answer, Board, Guarantee, Meter, Prepared, Puzzle, Shape, Solver, Stop, domain};
use npuz_domains::tiles::Tiles;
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
        solvers.extend(
            self.externals
                .solvers(registry)?
                .into_iter()
                .map(|it| Box::new(OnPuzzles(it.solver)) as Box<dyn Solver>),
        );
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

/// An outside program as a solver of puzzles.
struct OnPuzzles(Box<dyn domain::Solver>);

impl Solver for OnPuzzles {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn guarantee(&self) -> Guarantee {
        self.0.guarantee()
    }

    fn is_external(&self) -> bool {
        true
    }

    fn prepare(&self, _: &Board) -> Result<Box<dyn Prepared + '_>, Stop> {
        Ok(Box::new(self))
    }
}

impl Prepared for &OnPuzzles {
    fn solve(&self, puzzle: &Puzzle, meter: &mut Meter) -> Result<Answer, Stop> {
        let problem = Tiles::default().pose(puzzle.clone());
        let solution = self.0.prepare(&*problem)?.solve(&*problem, meter)?;
        let moves = solution.map(|solution| solution.moves.parse()).transpose();
        let moves = moves.map_err(|error| Stop::Failed(format!("{error}")))?;
        Ok(moves.map_or(Answer::Unsolvable, Answer::Solved))
    }
}
