//! Choosing between the textbook and the tuned version, by the options and the graph.

use npuz_core::graph::{Cost, Found, Graph, Heuristic};
use npuz_core::{
    Bytes, Meter, Move, OptionDoc, Options, Packed16, Packed25, Problem, Puzzle, SpecError, State,
    Stop,
};
use npuz_store::Threads;

use crate::gpu;
use crate::iteration::{Ending, Iteration, Tree};
use crate::kernel::Kernel;
use crate::textbook::Textbook;
use crate::tuned::{Tuned, Tuning, WeightedManhattan};
use crate::weight::Weight;

pub const KERNEL: OptionDoc = OptionDoc::new(
    "kernel",
    "plain|portable|avx2|avx512",
    "The code that runs, with the same counts and moves (default: this processor's fastest)",
);

pub const KERNEL_OR_GPU: OptionDoc =
    OptionDoc::new(KERNEL.key, "plain|portable|avx2|avx512|gpu", KERNEL.help);

/// The options that change how fast a search is, and nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Execution {
    /// The fastest kernel that may be used, if the spec names one.
    pub kernel: Option<Kernel>,
    pub threads: Threads,
}

/// An algorithm, given the tree to search.
pub type Driver<'a, G> = &'a dyn Fn(&mut dyn Tree<<G as Graph>::Move>, &mut Meter) -> Found<G>;

impl Execution {
    /// `has_gpu` says whether the algorithm takes `kernel=gpu`. What that leaves to the processor
    /// goes to its fastest kernel.
    pub fn configure(options: &Options, has_gpu: bool) -> Result<Self, SpecError> {
        let mut kernels = Kernel::ALL.map(|kernel| (kernel.name(), Some(kernel))).to_vec();
        kernels.extend(has_gpu.then_some((gpu::NAME, None)));
        let kernel = options.choice(KERNEL.key, &kernels)?.flatten();
        Ok(Self { kernel, threads: Threads::configure(options)? })
    }

    /// Whether the spec asks for a kernel other than the textbook version.
    pub fn asks_for_tuning(self) -> bool {
        self.kernel > Some(Kernel::Plain)
    }

    /// How to run the tuned version, or `None` if this run is one for the textbook.
    pub fn tuning(self, meter: &Meter) -> Result<Option<Tuning>, Stop> {
        let kernel = self.kernel.unwrap_or_else(Kernel::fastest);
        if kernel > Kernel::fastest() {
            let name = kernel.name();
            return Err(Stop::Unsupported(format!(
                "this processor has no {name}; leave out kernel"
            )));
        }
        let threads = self.threads.within(meter.budget());
        let is_plain = meter.is_traced() || threads == 0 || (kernel, threads) == (Kernel::Plain, 1);
        Ok((!is_plain).then(|| Tuning::new(kernel, threads)))
    }

    /// Runs `driver` on the fastest tree that serves this graph and heuristic.
    pub fn search<G: Graph, H: Heuristic<G>>(
        self,
        graph: &G,
        heuristic: &H,
        weight: Weight,
        meter: &mut Meter,
        driver: Driver<G>,
    ) -> Found<G> {
        let tiles = if weight == Weight::One { heuristic.as_manhattan(graph) } else { None };
        if let Some((puzzle, costs)) = tiles {
            if let Some(tuning) = self.tuning(meter)? {
                return search_tiles(graph, (&puzzle, costs), tuning, meter, driver);
            }
        } else if self.asks_for_tuning() {
            return Err(Stop::Unsupported(
                "kernels serve sliding tiles with Manhattan distance, and ida-star's \
                 serve any heuristic under unit costs; leave out kernel"
                    .to_owned(),
            ));
        }
        meter.note_kernel(Kernel::Plain.name());
        driver(&mut Textbook::new(graph, heuristic, weight, meter), meter)
    }
}

/// Runs `driver` on the tuned version, for a graph that is `puzzle` with these costs by tile.
pub fn search_tiles<G: Graph>(
    graph: &G,
    (puzzle, costs): (&Puzzle, Vec<Cost>),
    tuning: Tuning,
    meter: &mut Meter,
    driver: Driver<G>,
) -> Found<G> {
    let manhattan = WeightedManhattan::new(puzzle.goal(), costs);
    let mut found = Ok(None);
    with_tuned(puzzle, &manhattan, tuning, meter, &mut |tiles, meter| {
        found = driver(&mut InGraph { graph, tiles }, meter);
    });
    found
}

type UseTree<'a> = &'a mut dyn FnMut(&mut dyn Tree<Move>, &mut Meter);

/// Not generic, so that the tuned version is compiled here and once, whatever the graphs.
fn with_tuned(
    puzzle: &Puzzle,
    manhattan: &WeightedManhattan,
    tuning: Tuning,
    meter: &mut Meter,
    use_tree: UseTree,
) {
    fn packed_as<S: State>(
        (puzzle, manhattan, tuning): (&Puzzle, &WeightedManhattan, Tuning),
        meter: &mut Meter,
        use_tree: UseTree,
    ) {
        use_tree(&mut Tuned::new(&Problem::<S>::new(puzzle), manhattan, tuning, meter), meter);
    }
    let packed = match puzzle.shape().area() {
        ..=Packed16::MAX_CELLS => packed_as::<Packed16>,
        cells if cells <= Packed25::MAX_CELLS => packed_as::<Packed25>,
        _ => packed_as::<Bytes>,
    };
    packed((puzzle, manhattan, tuning), meter, use_tree);
}

/// A tree of sliding tiles, with its moves translated to and from those of `graph`.
struct InGraph<'a, G> {
    graph: &'a G,
    tiles: &'a mut dyn Tree<Move>,
}

impl<G: Graph> InGraph<'_, G> {
    fn direction(&self, step: G::Move) -> Move {
        let as_tiles = self.graph.as_board(&self.graph.start(), Some(step));
        as_tiles.and_then(|(_, direction)| direction).expect("the graph is one of tiles")
    }
}

impl<G: Graph> Tree<G::Move> for InGraph<'_, G> {
    fn search(
        &mut self,
        Iteration { from, bound, budget, expected }: Iteration<G::Move>,
        meter: &mut Meter,
    ) -> Result<Ending<G::Move>, Stop> {
        let from: &[Move] = &from.iter().map(|&step| self.direction(step)).collect::<Vec<_>>();
        Ok(match self.tiles.search(Iteration { from, bound, budget, expected }, meter)? {
            Ending::Goal(directions) => {
                let mut state = self.graph.start();
                let make = |direction| {
                    let step =
                        self.graph.moves(&state).find(|&step| self.direction(step) == direction);
                    let step = step.expect("the tiles and the graph have the same moves");
                    state = self.graph.after(&state, step);
                    step
                };
                Ending::Goal(directions.into_iter().map(make).collect())
            }
            Ending::Exhausted { next_bound } => Ending::Exhausted { next_bound },
            Ending::OverBudget => Ending::OverBudget,
        })
    }
}
