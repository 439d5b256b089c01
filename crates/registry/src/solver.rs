//! The solver that a spec stands for.

use std::any::Any;
use std::sync::Arc;

use npuz_core::domain::{self, Problem};
use npuz_core::graph::Zero;
use npuz_core::{Board, Guarantee, Listener, Meter, Options, Properties, Stop};
use npuz_domains::grid::GridProblem;
use npuz_domains::tiles::TileProblem;

use crate::built::{Built, Form};
use crate::choice::Builder;
use crate::entries::{AnyAlgorithm, ConfigureAlgorithm, Configured, DomainEntry};
use crate::fingerprint;
use crate::routes::{self, Chosen, Route, Solved};

/// An algorithm with its options, and with a heuristic that is yet to be built if it takes one.
pub struct SpecSolver {
    pub name: String,
    pub configured: Configured,
    /// What `configured` was made from, and with which properties of its heuristic.
    pub configure: (ConfigureAlgorithm, Options, Properties),
    /// For each domain: its heuristic there, or why it does not serve that domain.
    pub plans: Vec<(DomainEntry, Result<Option<Builder>, String>)>,
    /// The compiled copies of its algorithm.
    pub routes: Vec<Route>,
    pub listener: Arc<Listener>,
}

impl domain::Solver for SpecSolver {
    fn name(&self) -> &str {
        &self.name
    }

    fn guarantee(&self) -> Guarantee {
        self.configured.guarantee
    }

    fn trusts_quick_test(&self) -> bool {
        !self.configured.exhausts
    }

    fn device_name(&self) -> Option<String> {
        (self.configured.device_name)(&*self.configured.algorithm)
    }

    fn fingerprint(&self, problem: &dyn Problem) -> Option<String> {
        let (domain, plan) = self.plans.iter().find(|it| it.0.domain.spec() == problem.domain())?;
        let functions = plan.as_ref().ok()?.as_ref().map_or(&[][..], Builder::functions);
        let parts = [fingerprint::of(domain, functions, problem), fingerprint::of_file(&self.name)];
        parts.into_iter().flatten().reduce(|all, part| all + &part)
    }

    fn prepare(&self, problem: &dyn Problem) -> Result<Box<dyn domain::Prepared + '_>, Stop> {
        let found = self.plans.iter().find(|(it, _)| it.domain.spec() == problem.domain());
        let (domain, plan) = found.ok_or_else(|| {
            Stop::Unsupported(format!("{} is not a domain of its registry", problem.domain()))
        })?;
        let builder = plan.as_ref().map_err(|reason| Stop::Unsupported(reason.clone()))?.as_ref();
        domain.move_check.as_ref().map(|check| check.before(problem)).transpose()?;
        let heuristic = builder.map(|builder| self.heuristic(builder, problem)).transpose()?;
        let routes = self.routes_for(domain, problem, heuristic.as_ref());
        let Some(Chosen { route, lender, heuristic: form }) = routes.first() else {
            return Err(self.not_compiled());
        };
        let set_up = |graph: &dyn Any| {
            (route.set_up)((&*self.configured.algorithm, graph, &**form), &self.listener)
        };
        let copy = if route.is_specialised { lender.with_graph(problem, set_up)?? } else { None };
        Ok(Box::new(Ready {
            solver: self,
            copy,
            domain,
            routes,
            is_slow: domain.dynamic_view.is_some()
                || builder.is_some_and(|it| !it.functions().is_empty()),
            goal: builder.map(|_| Goal::of(problem)),
            table_bytes: heuristic.as_ref().map_or(0, |it| it.probe().table_bytes()),
            to_aim: heuristic.filter(|it| self.builds_tables_for_each_start(it)),
        }))
    }
}

impl SpecSolver {
    /// The fastest specialised code and the fastest general code for `problem`, if there are any.
    fn routes_for(
        &self,
        domain: &DomainEntry,
        problem: &dyn Problem,
        heuristic: Option<&Built>,
    ) -> Vec<Chosen> {
        let (zero, mut offers) = (Arc::new(Zero) as Form, Vec::new());
        match heuristic {
            None => offers.extend(
                domain.lenders.iter().filter(|it| (it.fits)(problem)).map(|&it| (it, &zero)),
            ),
            Some(Built(graphs)) => {
                for graph in graphs {
                    offers.extend(graph.forms.iter().map(|form| (graph.lender, form)));
                }
            }
        }
        offers.reverse();
        let choose = |is_specialised: bool| {
            let of_kind = self.routes.iter().filter(|route| route.is_specialised == is_specialised);
            routes::choose(&Vec::from_iter(of_kind), &offers)
        };
        [choose(true), choose(false)].into_iter().flatten().collect()
    }

    fn not_compiled(&self) -> Stop {
        Stop::Unsupported(format!(
            "{} is not compiled for this graph; in a domain with states of over 256 bytes or moves of \
             over 32, add `with_graph_pair` or `with_blind_pair`",
            self.name
        ))
    }

    /// Builds the heuristic, and makes sure that the search can keep its word with it.
    fn heuristic(&self, builder: &Builder, problem: &dyn Problem) -> Result<Built, Stop> {
        let heuristic = builder.build(problem, &*self.listener)?;
        let (configure, options, declared) = &self.configure;
        let (actual, guarantee) = (heuristic.probe().properties(), self.configured.guarantee);
        let is_weaker = (declared.admissible && !actual.admissible)
            || (declared.consistent && !actual.consistent);
        if is_weaker && !configure(options, actual).is_ok_and(|it| it.guarantee == guarantee) {
            let (domain, lacks) =
                (problem.domain(), if actual.admissible { "consistent" } else { "admissible" });
            return Err(Stop::Unsupported(format!(
                "its heuristic is not {lacks} in {domain}, so it cannot keep its guarantee \
                 ({guarantee}) there"
            )));
        }
        if self.configured.aims_at_start {
            heuristic.ask(problem, |probe, graph| probe.aimed_at_start(graph))??;
        }
        Ok(heuristic)
    }

    fn builds_tables_for_each_start(&self, heuristic: &Built) -> bool {
        self.configured.aims_at_start && heuristic.probe().table_bytes_to_aim() > 0
    }
}

/// What a heuristic was built for. It is compared within each run's time, where writing out a
/// board or a cell would take as long as a small search.
enum Goal {
    Board(Board),
    /// A grid's problem. Its map may come again as another copy, and then has the same key.
    Cell(GridProblem, String),
    Written(String),
}

impl Goal {
    fn of(problem: &dyn Problem) -> Self {
        match (problem.downcast::<TileProblem>(), problem.downcast::<GridProblem>()) {
            (Some(tiles), _) => Self::Board(tiles.puzzle.goal().clone()),
            (_, Some(path)) => Self::Cell(path.clone(), problem.setup_key()),
            _ => Self::Written(problem.setup_key()),
        }
    }

    fn is_that_of(&self, problem: &dyn Problem) -> bool {
        match self {
            Self::Board(goal) => {
                problem.downcast::<TileProblem>().is_some_and(|it| it.puzzle.goal() == goal)
            }
            Self::Cell(own, _) if problem.downcast().is_some_and(|it| own.has_goal_of(it)) => true,
            Self::Cell(_, key) | Self::Written(key) => *key == problem.setup_key(),
        }
    }
}

/// A [`SpecSolver`] in one domain, with its heuristic built for one goal.
struct Ready<'a> {
    solver: &'a SpecSolver,
    /// The algorithm as it set itself up, if it did.
    copy: Option<AnyAlgorithm>,
    domain: &'a DomainEntry,
    /// The specialised code and then the general code.
    routes: Vec<Chosen>,
    /// Whether one expansion may take milliseconds.
    is_slow: bool,
    /// `None` without a heuristic.
    goal: Option<Goal>,
    table_bytes: u64,
    /// The heuristic, if it builds tables for each start.
    to_aim: Option<Built>,
}

impl Ready<'_> {
    /// Builds those tables in set-up time. The search finds them in memory while the result is kept.
    fn aim(&self, problem: &dyn Problem, meter: &mut Meter) -> Result<Option<Form>, Stop> {
        let Some(heuristic) = &self.to_aim else { return Ok(None) };
        meter.add_table_bytes(heuristic.probe().table_bytes_to_aim());
        meter
            .set_up(|| heuristic.ask(problem, |probe, graph| probe.aimed_at_start(graph)))?
            .map(Some)
    }
}

impl domain::Prepared for Ready<'_> {
    fn solve(&self, problem: &dyn Problem, meter: &mut Meter) -> Solved {
        let misused =
            |what| Err(Stop::Failed(format!("the solver was prepared for another {what}")));
        if problem.domain() != self.domain.domain.spec() {
            return misused("domain");
        }
        if self.goal.as_ref().is_some_and(|goal| !goal.is_that_of(problem)) {
            return misused("goal");
        }
        let configured = &self.solver.configured;
        meter.add_table_bytes(self.table_bytes);
        if self.is_slow {
            meter.check_every_expansion();
        }
        if !configured.exhausts && problem.is_known_unsolvable() {
            meter.note_states(0);
            return Ok(None);
        }
        // A blind search has nothing that is built for one shape, so it takes any.
        if !self.routes.iter().all(|it| (it.lender.fits)(problem)) {
            return domain::Solver::prepare(self.solver, problem)?.solve(problem, meter);
        }
        let _aimed = self.aim(problem, meter)?;
        let algorithm = self.copy.as_ref().unwrap_or(&configured.algorithm);
        for Chosen { route, lender, heuristic } in &self.routes {
            let search =
                |graph: &dyn Any| (route.search)((&**algorithm, graph, &**heuristic), meter);
            let Some(solved) = lender.with_graph(problem, search)? else { continue };
            if let (Ok(None), Some(check)) = (&solved, &self.domain.move_check) {
                meter.off_the_clock(|| check.unsolvable(problem))?;
            }
            return solved;
        }
        Err(self.solver.not_compiled())
    }
}
