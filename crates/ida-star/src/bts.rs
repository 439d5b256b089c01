//! Budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).
//!
//! IDA* is efficient only while each iteration is a multiple of the one before. Under real costs
//! the next f may admit a single node, and N nodes then take N iterations. BTS runs IDA*'s
//! iteration too, but if that has not doubled the work, it looks for a bound that does: it raises
//! the bound by 2, 4, 8 and so on, and bisects once it has gone too far. A budget of expansions
//! keeps a bound that is too high from costing much.
//!
//! A bound may now lie above the optimum, so the first goal is not the end. The iteration goes on
//! as branch and bound, below the cost of the best solution so far.

use npuz_core::graph::{self, Cost, Found, Graph, Heuristic, Informed, Specialised};
use npuz_core::{
    About, Algorithm, Guarantee, Kernel, Meter, Options, Properties, SpecError, State, Stop,
    TileGraph,
};

use crate::deepening::noted;
use crate::execution::{Execution, THREADS};
use crate::f_formula::FFormula;
use crate::iteration::{Ending, Iteration, Root, Tree};

/// The work must grow by at least the first factor from one round to the next, and an iteration
/// that is only a try may take at most the second. The authors call them c₁ and c₂.
const LEAST_GROWTH: u64 = 2;
const MOST_GROWTH: u64 = 8;

/// Budgeted tree search. It is optimal with an admissible heuristic, needs next to no memory, and
/// is IDA* to the node for as long as IDA*'s iterations double.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bts {
    execution: Execution,
}

impl Algorithm for Bts {
    const ABOUT: About =
        About::new("bts", "Budgeted tree search: IDA* with bounds that always double the work")
            .with_options(&[Kernel::OPTION, THREADS]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        Ok(Self { execution: Execution::configure(options, false)? })
    }
}

impl Informed for Bts {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { Guarantee::Optimal } else { Guarantee::Valid })
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        let root = Root::noted(graph, heuristic, FFormula::Plain, meter);
        let driver = |tree: &mut dyn Tree<_>, meter: &mut Meter| search(graph, tree, root, meter);
        self.execution.search(graph, heuristic, FFormula::Plain, meter, &driver)
    }
}

impl<S: State, const UNIT: bool> Specialised<TileGraph<S, UNIT>> for Bts {
    fn set_up<H: Heuristic<TileGraph<S, UNIT>>>(
        &self,
        _: &TileGraph<S, UNIT>,
        heuristic: &H,
    ) -> Result<Option<Self>, Stop> {
        // Asking may build tables, which is no part of a search's time.
        heuristic.structure();
        Ok(None)
    }

    fn try_search<H: Heuristic<TileGraph<S, UNIT>>>(
        &self,
        graph: &TileGraph<S, UNIT>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<TileGraph<S, UNIT>>> {
        let root = Root::noted(graph, heuristic, FFormula::Plain, meter);
        let driver = |tree: &mut dyn Tree<_>, meter: &mut Meter| search(graph, tree, root, meter);
        self.execution.search_by_manhattan(graph, heuristic.structure(), meter, &driver)
    }
}

pub fn search<G: Graph>(
    graph: &G,
    tree: &mut dyn Tree<G::Move>,
    root: Root,
    meter: &mut Meter,
) -> Found<G> {
    meter.generate();
    meter.count("iterations", 0);
    if root.is_goal {
        return Ok(Some(noted(Vec::new(), meter)));
    }
    let mut search = Search { graph, tree, meter, low: root.f, best: None, best_cost: Cost::MAX };
    let mut work = 1;
    while !search.is_over() {
        let size = search.iterate(search.low, u64::MAX, LEAST_GROWTH * work)?.size;
        let has_grown = size >= LEAST_GROWTH * work;
        work = if has_grown { size } else { search.raise_bound(work, 2 * root.unit)? };
    }
    Ok(search.best.map(|moves| noted(moves, meter)))
}

struct Search<'a, G: Graph> {
    graph: &'a G,
    tree: &'a mut dyn Tree<G::Move>,
    meter: &'a mut Meter,
    /// No solution costs less.
    low: Cost,
    best: Option<Vec<G::Move>>,
    /// [`Cost::MAX`] until there is a solution.
    best_cost: Cost,
}

/// What an iteration took.
struct Effort {
    size: u64,
    is_over_budget: bool,
}

impl<G: Graph> Search<'_, G> {
    /// Whether the best solution is optimal, or the tree has ended without one.
    fn is_over(&self) -> bool {
        self.low >= self.best_cost
    }

    /// Looks for a bound whose iteration is between 2 and 8 times `work`, or for the proof that
    /// there is none, since one value of f takes it from less to more. Returns the work from now on.
    fn raise_bound(&mut self, work: u64, mut step: Cost) -> Result<u64, Stop> {
        let (enough, budget) = (LEAST_GROWTH * work, MOST_GROWTH * work);
        // The least bound that is known to be over the budget.
        let mut high = None;
        let mut last = Effort { size: 0, is_over_budget: false };
        while !self.is_over() && high.is_none_or(|high| self.low < high) {
            let bound = match high {
                None => self.low.saturating_add(step),
                // If even `low` is too much, bisection would need 35 tries to learn it under real
                // costs. The authors avoid that by lowering `high` to the greatest f that they
                // expanded, which a batch kernel cannot tell: it takes nodes out of order.
                Some(_) if last.is_over_budget => self.low,
                Some(high) => self.low.midpoint(high),
            };
            step = step.saturating_mul(2);
            last = self.iterate(bound, budget, enough.midpoint(budget))?;
            if last.is_over_budget {
                high = Some(bound.min(self.best_cost));
            } else if last.size >= enough {
                break;
            }
        }
        Ok(last.size.max(enough))
    }

    /// Branch and bound under `bound`. Unless the budget ends it, it raises `low`.
    fn iterate(&mut self, bound: Cost, budget: u64, expected: u64) -> Result<Effort, Stop> {
        self.meter.count("iterations", 1);
        let (before, mut from) = (self.meter.counts().expanded, Vec::new());
        let mut effort = Effort { size: 0, is_over_budget: false };
        while !self.is_over() {
            let (bound, budget) = (bound.min(self.best_cost - 1), budget - effort.size);
            let ending =
                self.tree.search(Iteration { from: &from, bound, budget, expected }, self.meter)?;
            effort.size = self.meter.counts().expanded - before;
            match ending {
                Ending::Goal(moves) => {
                    self.best_cost = graph::path_cost(self.graph, &moves);
                    self.best = Some(moves.clone());
                    from = moves;
                }
                Ending::Exhausted { next_bound } => {
                    self.low = next_bound;
                    break;
                }
                Ending::OverBudget => return Ok(Effort { is_over_budget: true, ..effort }),
            }
        }
        Ok(effort)
    }
}
