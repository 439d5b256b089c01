//! Bidirectional breadth-first search: grow a ball around each end until the two touch.
//!
//! `textbook.rs` is the specification, and serves every domain with unit costs. On tiles, `tuned.rs`
//! equals it in every count and move while the layers are small. Larger ones are reordered into
//! `nblocks.rs`, and searched by `structured.rs`.

mod nblocks;
mod structured;
#[cfg(test)]
mod tests;
mod textbook;
mod tuned;

use npuz_core::graph::{self, Found, Graph, Scope};
use npuz_core::{
    About, Algorithm, Answer, Blind, Guarantee, Meter, OptionDoc, Options, Problem, SpecError,
    State, Stop,
};
use npuz_store::Threads;

/// Bidirectional breadth-first search. It is optimal, and each side goes about half as deep as
/// breadth-first search.
#[derive(Clone, Copy, Debug, Default)]
pub struct BidirBfs {
    exhausts: bool,
    threads: Threads,
}

impl Algorithm for BidirBfs {
    const ABOUT: About = About::new("bidir-bfs", "Breadth-first search from both ends")
        .with_options(&[
            OptionDoc::new(
                "parity",
                "on|off",
                "off finds unsolvable problems by exhaustion (default: on)",
            ),
            Threads::OPTION,
        ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let exhausts = options.switch("parity")? == Some(false);
        Ok(Self { exhausts, threads: Threads::configure(options)? })
    }
}

impl Blind for BidirBfs {
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn exhausts(&self) -> bool {
        self.exhausts
    }

    fn search<S: State>(&self, problem: &Problem<S>, meter: &mut Meter) -> Result<Answer, Stop> {
        if meter.is_traced() {
            textbook::search(problem, meter).map(Answer::from)
        } else {
            tuned::search(problem, tuned::WIDTH_FOR_NBLOCKS, self.threads, meter)
        }
    }
}

impl graph::Blind for BidirBfs {
    fn guarantee(&self) -> Guarantee {
        Guarantee::Optimal
    }

    fn scope(&self) -> Scope {
        Scope::UnitCosts
    }

    fn search<G: Graph>(&self, graph: &G, meter: &mut Meter) -> Found<G> {
        if const { !G::UNIT_COSTS } {
            return Err(Stop::Unsupported("bidir-bfs needs every move to cost 1".to_owned()));
        }
        textbook::search(graph, meter)
    }
}
