//! Breadth-first search: expand the states in the order in which they were found.
//!
//! `textbook.rs` is the specification. The faster versions equal it in every count and move.

mod b_tree;
mod layered;
mod seen;
mod small;
#[cfg(test)]
mod tests;
mod textbook;

use npuz_core::{
    About, Algorithm, Answer, Blind, Guarantee, Meter, OptionDoc, Options, Problem, SpecError,
    State, Stop,
};

use crate::seen::{Chained, Flags, IntSet, StringMap};

/// Breadth-first search. It is optimal, and holds every state that it finds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bfs {
    seen: Option<Method>,
    exhausts: bool,
}

/// The classic ways of detecting duplicates.
#[derive(Clone, Copy, Debug)]
enum Method {
    Rank,
    Chained,
    StringMap,
    IntSet,
    Direct,
}

impl Algorithm for Bfs {
    const ABOUT: About = About::new("bfs", "Breadth-first search").with_options(&[
        OptionDoc::new(
            "seen",
            "rank|chained|string-map|int-set|direct",
            "A classic way of detecting duplicates (default: the fastest way for the shape)",
        ),
        OptionDoc::new(
            "parity",
            "on|off",
            "off finds unsolvable boards by exhaustion (default: on)",
        ),
    ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let methods = [
            ("rank", Method::Rank),
            ("chained", Method::Chained),
            ("string-map", Method::StringMap),
            ("int-set", Method::IntSet),
            ("direct", Method::Direct),
        ];
        let seen = options.choice("seen", &methods)?;
        Ok(Self { seen, exhausts: options.switch("parity")? == Some(false) })
    }
}

impl Blind for Bfs {
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn exhausts(&self) -> bool {
        self.exhausts
    }

    fn search<S: State>(&self, problem: &Problem<S>, meter: &mut Meter) -> Result<Answer, Stop> {
        let (shape, budget) = (problem.shape(), &meter.budget().clone());
        match self.seen.or(meter.is_traced().then_some(Method::Chained)) {
            Some(Method::Rank) => textbook::search(problem, Flags::by_rank(shape, budget)?, meter),
            Some(Method::Chained) => textbook::search(problem, Chained::new(meter), meter),
            Some(Method::StringMap) => {
                textbook::search(problem, StringMap::new(shape, meter), meter)
            }
            Some(Method::IntSet) => textbook::search(problem, IntSet::new(meter), meter),
            Some(Method::Direct) => textbook::search(problem, Flags::direct(shape, budget)?, meter),
            None if shape.area() <= small::MAX_CELLS => small::search(problem.puzzle(), meter),
            None => layered::search(problem, meter),
        }
    }
}
