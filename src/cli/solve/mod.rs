//! `npuz solve`.

mod advice;
mod figures;
mod page;
mod session;
mod trace;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use npuz_core::domain::{self, Distance, Instance};
use npuz_corpus::Notation;
use npuz_domains::tiles::TileProblem;
use npuz_harness::ListedSolver;

use super::Exit;
use super::externals::ExternalArgs;
use super::input::{self, InputArgs};
use super::limits::LimitArgs;
use super::report::FigureArgs;
use super::selection::SelectionArgs;
use crate::Registry;

use figures::Figures;
pub(super) use page::show;
use session::Session;

/// Solve boards or other instances, and show the moves and what the search cost
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A board, a start and a goal, or files of boards; with none or with -, standard input is read
    #[arg(value_name = "BOARD|FILE")]
    boards: Vec<OsString>,
    /// A solver from `npuz list`; give several to compare them [default: an optimal one that
    /// suits the domain]
    #[arg(short, long = "solver", value_name = "SPEC")]
    solvers: Vec<String>,
    #[command(flatten)]
    externals: ExternalArgs,
    /// The known distance, which the answers are checked against; -1 means unsolvable
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    distance: Option<Distance>,
    /// Print one line per board: the cost, or -1
    #[arg(short, long, conflicts_with_all = ["json", "steps", "trace", "notation"], help_heading = "Output")]
    quiet: bool,
    /// Print one JSON object per line for each board and solver
    #[arg(long, conflicts_with_all = ["steps", "trace", "notation"], help_heading = "Output")]
    json: bool,
    /// Show the board after each move
    #[arg(long, help_heading = "Output")]
    steps: bool,
    /// Run the textbook version, and print each expansion with its g, h and f
    #[arg(long, help_heading = "Output")]
    trace: bool,
    /// Write moves as the blank's directions, the tiles' directions or the tiles' numbers
    #[arg(long, value_parser = input::notation(), default_value = "blank", ignore_case = true, help_heading = "Output")]
    notation: Notation,
    /// Write play.html, which plays the solution and the searches, and figures of them into DIR
    #[arg(long, value_name = "DIR", help_heading = "Report")]
    figures: Option<PathBuf>,
    #[command(flatten)]
    figure_style: FigureArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    selection: SelectionArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

const EXAMPLES: &str = "\
Examples:
  npuz solve '8 6 7 2 5 4 3 0 1'                    the moves and the counts
  npuz solve 283104765 --goal spiral --quiet        the length alone
  npuz solve 283104765 --goal spiral -s astar --trace --steps
  npuz solve boards.txt -s astar -s bae-star --json
  npuz solve 102754863 -s astar -s bfs --figures out   then open out/play.html
  npuz solve 48-puzzle.txt -s row-by-row
  npuz solve --domain pancake '3 1 4 2 5' --steps
  npuz solve --domain grid --shape arena.map '1 11' '4 12'
  npuz solve arena.map.scen --id 100 -s astar -s dijkstra --figures out

Exit status: 0 answered, 1 a check failed, 2 bad input or unsupported, 3 stopped at a limit
or gave up.";

impl Args {
    pub(super) fn run(self, registry: &Registry) -> anyhow::Result<Exit> {
        // A mistake in a spec should not wait for standard input.
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        self.solvers(domain::DEFAULT, &resolve, registry)?;
        let figures = Figures::new(self.figures.as_deref(), &self.figure_style)?;
        let instances = self.instances(registry)?;
        if let Some(figures) = &figures {
            figures.make_folder()?;
        }
        let resolve = npuz_harness::resolver_for(&instances, &resolve);
        let mut session = Session::new(&self, figures, instances.len() > 1)?;
        for alike in instances.chunk_by(|a, b| a.problem.domain() == b.problem.domain()) {
            let solvers = self.solvers(alike[0].problem.domain(), &resolve, registry)?;
            if self.solvers.is_empty() && !solvers[0].solver.is_external() {
                advice::on_long_search(&alike[0], registry);
            }
            let domain = alike[0].problem.domain();
            let checker = npuz_harness::need_second_opinion(solvers.iter().map(|it| &it.record))
                .then(|| resolve(domain, npuz_harness::default_solver(domain)));
            let checker = checker.transpose()?.map(ListedSolver::new);
            if session.solve_all(alike, &solvers, checker.as_ref())?.is_break() {
                return Ok(session.interrupted());
            }
        }
        Ok(session.exit())
    }

    fn solvers(
        &self,
        domain: &str,
        resolve: npuz_harness::Resolver,
        registry: &Registry,
    ) -> anyhow::Result<Vec<ListedSolver>> {
        let mut solvers: Vec<ListedSolver> = Vec::new();
        let sweeps = self.solvers.iter().map(|spec| npuz_harness::sweep(spec, resolve));
        for spec in sweeps.collect::<Result<Vec<_>, _>>()?.concat() {
            let solver = resolve(domain, &spec)?;
            let name = solver.name();
            let is_new = solvers.iter().all(|earlier| earlier.record.name != name);
            ensure!(is_new, "{name} is given twice; keep one");
            solvers.push(ListedSolver::new(solver));
        }
        solvers.extend(self.externals.solvers(registry)?);
        if solvers.is_empty() {
            let spec = npuz_harness::default_solver(domain);
            solvers.push(ListedSolver::new(resolve(domain, spec)?));
        }
        Ok(solvers)
    }

    fn instances(&self, registry: &Registry) -> anyhow::Result<Vec<Instance>> {
        let mut instances = self.input.read(&self.boards, registry)?;
        let chosen = self.selection.given().choose(&instances, |at| instances[at].distance)?;
        let mut chosen = chosen.into_iter();
        instances.retain(|_| chosen.next() == Some(true));
        let other = instances.iter().find(|it| it.problem.downcast::<TileProblem>().is_none());
        if let Some(other) = other.filter(|_| self.notation != Notation::Blank) {
            bail!("--notation is for tiles, not {}", other.problem.domain());
        }
        let count = instances.len();
        for (flag, given) in
            [("--figures", self.figures.is_some()), ("--distance", self.distance.is_some())]
        {
            ensure!(
                !given || count == 1,
                "{flag} is for one board, but the input has {count}; choose with --id"
            );
        }
        let first = instances.first_mut().context("the input has no boards")?;
        match (self.distance, first.distance) {
            (Some(given), Some(own)) if given.cost() != own.cost() => {
                bail!("--distance is {given}, but the input gives {own}; leave the flag out")
            }
            (given, own) => first.distance = given.or(own),
        }
        Ok(instances)
    }
}
