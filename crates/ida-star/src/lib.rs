//! IDA*: depth-first searches under a rising bound on f = g + h.
//!
//! `textbook.rs` is the specification. The faster versions equal it in every count and move:
//!
//! - `forest.rs` keeps the recursion's pending subtrees in a list, and expands the first few at
//!   once, so that a heuristic's look-ups overlap.
//! - `tuned.rs` cuts a large iteration into runs of subtrees. A run without the goal only has to be
//!   counted, in any order, which `runs.rs` shares among threads.
//! - `slack/` counts such runs without a branch, for Manhattan distance.

mod deepening;
mod forest;
mod iddfs;
mod iteration;
mod runs;
mod slack;
#[cfg(test)]
mod tests;
mod textbook;
mod tuned;
mod weight;

use npuz_core::graph::{self, Estimate, Found, Graph};
use npuz_core::{
    About, Algorithm, Answer, Guarantee, Heuristic, Informed, Meter, OptionDoc, Options, Problem,
    Properties, SpecError, State, Stop,
};

use crate::deepening::Root;
pub use crate::iddfs::Iddfs;
use crate::textbook::Textbook;
use crate::tuned::Tuning;
use crate::weight::Weight;

/// Iterative-deepening A*. It is optimal with an admissible heuristic, and needs next to no memory.
#[derive(Clone, Copy, Debug)]
pub struct IdaStar {
    kernel: Kernel,
    threads: usize,
    weight: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kernel {
    Plain,
    Portable,
    Avx2,
}

impl Kernel {
    const ALL: [Self; 3] = [Self::Plain, Self::Portable, Self::Avx2];

    fn fastest() -> Self {
        if slack::has_avx2() { Self::Avx2 } else { Self::Portable }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Portable => "portable",
            Self::Avx2 => "avx2",
        }
    }
}

/// The name of the fastest kernel that this processor runs.
pub fn fastest_kernel() -> &'static str {
    Kernel::fastest().name()
}

impl Default for IdaStar {
    fn default() -> Self {
        Self { kernel: Kernel::fastest(), threads: 1, weight: 1.0 }
    }
}

impl Algorithm for IdaStar {
    const ABOUT: About = About::new(
        "ida-star",
        "IDA*: depth-first searches under a rising bound on g + h",
    )
    .with_options(&[
        OptionDoc::new(
            "kernel",
            "plain|portable|avx2",
            "The code that runs, with the same counts and moves (default: the fastest here)",
        ),
        OptionDoc::new(
            "threads",
            "N",
            "Threads for one search, with the same counts and moves (default: 1)",
        ),
    ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        const MOST_THREADS: usize = 1024;
        let kernel =
            options.choice("kernel", &Kernel::ALL.map(|kernel| (kernel.name(), kernel)))?;
        let threads = options.number("threads", 1..=MOST_THREADS)?;
        let weight = options.number("weight", 1.0..=Weight::MOST)?.unwrap_or(1.0);
        Ok(Self {
            kernel: kernel.unwrap_or_else(Kernel::fastest),
            threads: threads.unwrap_or(1),
            weight,
        })
    }
}

impl Informed for IdaStar {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { Guarantee::Optimal } else { Guarantee::Valid })
    }

    fn search<S: State, H: Heuristic>(
        &self,
        problem: &Problem<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Result<Answer, Stop> {
        if self.kernel == Kernel::Avx2 && !slack::has_avx2() {
            return Err(Stop::Unsupported("this processor has no AVX2".to_owned()));
        }
        // A tight memory limit costs speed, not the answer.
        let threads = self.threads.min(meter.budget().remaining() / tuned::BYTES_PER_THREAD);
        if meter.is_traced() || threads == 0 || (self.kernel, threads) == (Kernel::Plain, 1) {
            meter.note_kernel(Kernel::Plain.name());
            let moves = graph::Informed::search(self, problem, heuristic, meter)?;
            Ok(moves.map_or(Answer::Unsolvable, |moves| Answer::Solved(moves.into())))
        } else {
            tuned::search(problem, heuristic, Tuning::new(self.kernel, threads), meter)
        }
    }
}

impl graph::Informed for IdaStar {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Informed::guarantee(self, heuristic)
    }

    fn search<G: Graph, H: graph::Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        let (start, weight) = (graph.start(), Weight::new(graph, self.weight));
        let h = heuristic.estimate(graph, &start).value();
        meter.note_h_start_in(graph, h);
        meter.note_kernel(Kernel::Plain.name());
        let root =
            Root { f: weight.f(0, h), is_goal: start == graph.goal(), unit: weight.unit(graph) };
        deepening::search(&mut Textbook::new(graph, heuristic, weight, meter), root, meter)
    }
}
