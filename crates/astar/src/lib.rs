//! A*: always expand the open state with the least f = g + h.
//!
//! `textbook.rs` is the specification. The faster version may reorder the states of one f, so it
//! equals that in length and in the expansions below the optimum.

mod batched;
mod order;
#[cfg(test)]
mod tests;
mod textbook;

use npuz_core::{
    About, Algorithm, Answer, Cost, Guarantee, Heuristic, Informed, Meter, OptionDoc, Options,
    Problem, Properties, SpecError, State, Stop,
};

use crate::order::{Order, Tie, Weight};

/// A*, and weighted A*. With an admissible heuristic its solutions are at most the weight times the
/// optimum. It reopens states only if the heuristic is not consistent.
#[derive(Clone, Copy, Debug, Default)]
pub struct AStar {
    order: Order,
}

impl Algorithm for AStar {
    const ABOUT: About = About::new("astar", "A*: best-first search by g + h").with_options(&[
        OptionDoc::new(
            "weight",
            "W",
            "Order by g + W·h, for lengths within W times the optimum (default: 1)",
        ),
        OptionDoc::new(
            "tie",
            "high-g|low-g|fifo|lifo",
            "Which of equal f goes first (default: high-g)",
        ),
    ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let ties = [
            ("high-g", Tie::HighG),
            ("low-g", Tie::LowG),
            ("fifo", Tie::Fifo),
            ("lifo", Tie::Lifo),
        ];
        let tie = options.choice("tie", &ties)?.unwrap_or_default();
        let weight = options.number("weight", 1.0..=Weight::MOST)?.map(Weight::new);
        Ok(Self { order: Order { weight: weight.unwrap_or_default(), tie } })
    }
}

impl Informed for AStar {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { self.order.weight.guarantee() } else { Guarantee::Valid })
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        if meter.is_traced() {
            textbook::search(problem, heuristic, self.order, meter)
        } else if H::PROPERTIES.consistent && self.order.implies_g() {
            batched::search::<S, H, ()>(problem, heuristic, self.order, meter)
        } else {
            batched::search::<S, H, Cost>(problem, heuristic, self.order, meter)
        }
    }
}
