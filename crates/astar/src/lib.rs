//! A*: always expand the open state with the least f = g + h. Dijkstra's algorithm is here too.
//!
//! `textbook.rs` is the specification, and serves every domain. The faster version for unit-cost
//! tiles, `batched/`, may reorder the states of one f, so it equals that in length and in the
//! expansions below the optimum. So do `hanoi.rs`, and `indexed.rs`, which serves the graphs that number
//! their states and is traced there. `grid.rs` and `roads.rs` equal `indexed.rs` node for node.

mod batched;
mod dijkstra;
mod grid;
mod hanoi;
mod indexed;
mod order;
mod roads;
mod stored;
#[cfg(test)]
mod tests;
mod textbook;

use npuz_core::graph::{self, Estimate, Found, Graph, Heuristic, Informed, Specialised};
use npuz_core::weight::Weight;
use npuz_core::{
    About, Algorithm, Answer, Direction, Guarantee, Meter, OptionDoc, Options, Properties, Puzzle,
    SpecError, State, Stop, TileGraph,
};
use npuz_store::Threads;

use crate::batched::Settings;
pub use crate::dijkstra::Dijkstra;
use crate::order::{Formula, Order, REEXPANDED, Tie};
use crate::textbook::Rules;

/// A*, and weighted A*. With an admissible heuristic its solutions are at most the weight times the
/// optimum, unless that is not consistent and it is told not to reopen states.
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar {
    order: Order,
    reopens: Option<bool>,
    is_reverse: bool,
    threads: Threads,
}

impl Algorithm for AStar {
    const ABOUT: About = About::new("astar", "A*: best-first search by g + h").with_options(&[
        OptionDoc::new(
            "weight",
            "W",
            "Order by g + W·h, for costs within W times the optimum (default: 1)",
        ),
        OptionDoc::new(
            "priority",
            "linear|xdp|xup|pwxd",
            "How the weight is spread along the path, within the same bound (default: linear)",
        ),
        OptionDoc::new(
            "tie",
            "high-g|low-g|fifo|lifo",
            "Which of equal f goes first (default: high-g)",
        ),
        OptionDoc::new(
            "reopen",
            "on|off",
            "Expand a state again by a cheaper path (default: off if the heuristic is consistent)",
        ),
        OptionDoc::new(
            "direction",
            "forward|reverse",
            "reverse searches from the goal to the start (default: forward)",
        ),
        Threads::OPTION,
    ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let ties = [
            ("high-g", Tie::HighG),
            ("low-g", Tie::LowG),
            ("fifo", Tie::Fifo),
            ("lifo", Tie::Lifo),
        ];
        let formulas = [
            ("linear", Formula::Linear),
            ("xdp", Formula::Xdp),
            ("xup", Formula::Xup),
            ("pwxd", Formula::Pwxd),
        ];
        let tie = options.choice("tie", &ties)?.unwrap_or_default();
        let weight = Weight::of(options, 1.0)?;
        // Without a weight every formula is g + h, and only the linear one is exact.
        let formula = options.choice("priority", &formulas)?.filter(|_| !weight.is_one());
        let is_reverse = options.choice("direction", &[("forward", false), ("reverse", true)])?;
        Ok(Self {
            order: Order { weight, formula: formula.unwrap_or_default(), tie },
            reopens: options.switch("reopen")?,
            is_reverse: is_reverse.unwrap_or(false),
            threads: Threads::configure(options)?,
        })
    }
}

impl AStar {
    /// Under a consistent heuristic the first path to a state is good enough.
    fn reopens(&self, heuristic: Properties) -> bool {
        self.reopens.unwrap_or(!heuristic.consistent)
    }

    /// Whether this is the plain, untraced A* that the kernels for Hanoi and grids are written for.
    fn suits_kernel<G: Graph>(&self, heuristic: &impl Heuristic<G>, meter: &Meter) -> bool {
        let is_plain =
            self.order.weight.is_one() && self.order.tie == Tie::HighG && !self.is_reverse;
        is_plain
            && heuristic.properties().consistent
            && !heuristic.prefers_batches()
            && !meter.is_traced()
    }

    /// Notes what is known before the search, and says whether that reopens states.
    fn begin<G: Graph>(&self, graph: &G, heuristic: &impl Heuristic<G>, meter: &mut Meter) -> bool {
        meter.note_h_start_in(graph, heuristic.estimate(graph, &graph.start()).value());
        let reopens = self.reopens(heuristic.properties());
        if reopens {
            meter.count(REEXPANDED, 0);
        }
        reopens
    }
}

impl Informed for AStar {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        let is_bounded = heuristic.consistent || (heuristic.admissible && self.reopens(heuristic));
        Ok(if is_bounded { self.order.weight.guarantee() } else { Guarantee::Valid })
    }

    fn aims_at_start(&self) -> bool {
        self.is_reverse
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        let reopens = self.begin(graph, heuristic, meter);
        let rules = |direction| Rules { order: self.order, reopens, direction, is_informed: true };
        if !self.is_reverse {
            return textbook::search(graph, heuristic, rules(Direction::Forward), meter);
        }
        graph::check_backward(graph)?;
        let aimed = heuristic.aimed_at(graph, &graph.start()).ok_or_else(cannot_be_aimed)?;
        let from_goal = textbook::search(graph, &aimed, rules(Direction::Backward), meter)?;
        Ok(from_goal.map(|moves| graph::turned_round(graph, moves)))
    }
}

impl<S: State> Specialised<TileGraph<S>> for AStar {
    fn try_search<H: Heuristic<TileGraph<S>>>(
        &self,
        graph: &TileGraph<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<TileGraph<S>>> {
        let is_batched = !meter.is_traced() && self.order.formula == Formula::Linear;
        is_batched.then(|| self.search_in_batches(graph, heuristic, meter).map(Into::into))
    }
}

impl AStar {
    fn search_in_batches<S: State, H: Heuristic<TileGraph<S>>>(
        &self,
        graph: &TileGraph<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        let reopens = self.begin(graph, heuristic, meter);
        let settings = Settings::new(self.order, reopens, self.threads, heuristic.properties());
        if !self.is_reverse {
            return batched::search(graph, heuristic, settings, meter);
        }
        let aimed = heuristic.aimed_at(graph, &graph.start()).ok_or_else(cannot_be_aimed)?;
        let (start, goal) = (graph.puzzle().start(), graph.puzzle().goal());
        let reversed = Puzzle::new(goal.clone(), start.clone()).expect("both have the one shape");
        Ok(match batched::search(&TileGraph::new(&reversed), &aimed, settings, meter)? {
            Answer::Solved(from_goal) => Answer::Solved(from_goal.reversed()),
            Answer::Unsolvable => Answer::Unsolvable,
        })
    }
}

fn cannot_be_aimed() -> Stop {
    Stop::Unsupported(
        "direction=reverse needs a heuristic that can be aimed at the start".to_owned(),
    )
}
