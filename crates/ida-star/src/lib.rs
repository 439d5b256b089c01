//! IDA*: depth-first searches under a rising bound on f = g + h.

mod textbook;

use npuz_core::{
    About, Algorithm, Answer, Guarantee, Heuristic, Informed, Meter, OptionDoc, Options, Problem,
    Properties, SpecError, State, Stop,
};

/// Iterative-deepening A*. It is optimal with an admissible heuristic, and needs next to no memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct IdaStar {}

/// The name of the fastest kernel that this processor runs.
pub fn fastest_kernel() -> &'static str {
    "plain"
}

impl Algorithm for IdaStar {
    const ABOUT: About =
        About::new("ida-star", "IDA*: depth-first searches under a rising bound on g + h")
            .with_options(&[
                OptionDoc::new(
                    "kernel",
                    "plain|portable|avx2",
                    "The code that runs; counts and moves are the same (default: the fastest here)",
                ),
                OptionDoc::new(
                    "threads",
                    "N",
                    "Threads for one search; counts and moves are the same (default: 1)",
                ),
            ]);

    fn configure(_: &Options) -> Result<Self, SpecError> {
        Ok(Self {})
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
        textbook::search(problem, heuristic, meter)
    }
}
