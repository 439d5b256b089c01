//! Choosing between the textbook and the tuned version, by the options and the graph.

use npuz_core::graph::{Cost, Found, Graph, Heuristic};
use npuz_core::structure::Structure;
use npuz_core::{
    Bytes, Kernel, Meter, Move, OptionDoc, Options, Packed16, Packed25, Puzzle, SpecError, State,
    Stop, Tile, TileGraph,
};
use npuz_store::Threads;

use crate::f_formula::FFormula;
use crate::gpu;
use crate::iteration::Tree;
use crate::textbook::Textbook;
use crate::threaded::{Threaded, Worker};
use crate::tuned::{Tuned, Tuning, WeightedManhattan};

pub const KERNEL_OR_GPU: OptionDoc =
    OptionDoc::new(Kernel::OPTION.key, "plain|portable|avx2|avx512|gpu", Kernel::OPTION.help);

pub const THREADS: OptionDoc = OptionDoc::new(
    Threads::OPTION.key,
    "N",
    "The most threads for one search, with the same counts and moves (default: 1)",
);

/// The options that change how fast a search is, and nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Execution {
    /// The fastest kernel that may be used, if the spec names one.
    pub kernel: Option<Kernel>,
    pub threads: Threads,
}

/// An algorithm, given the tree to search.
pub type Driver<'a, M> = &'a dyn Fn(&mut dyn Tree<M>, &mut Meter) -> Result<Option<Vec<M>>, Stop>;

impl Execution {
    /// `has_gpu` says whether the algorithm takes `kernel=gpu`. What that leaves to the processor
    /// goes to its fastest kernel.
    pub fn configure(options: &Options, has_gpu: bool) -> Result<Self, SpecError> {
        let mut kernels = Kernel::ALL.map(|kernel| (kernel.name(), Some(kernel))).to_vec();
        kernels.extend(has_gpu.then_some((gpu::NAME, None)));
        let kernel = options.choice(Kernel::OPTION.key, &kernels)?.flatten();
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
            return Err(kernel.missing());
        }
        let threads = self.threads.within(meter.budget());
        let is_plain = meter.is_traced() || threads == 0 || (kernel, threads) == (Kernel::Plain, 1);
        Ok((!is_plain).then(|| Tuning::new(kernel, threads)))
    }

    /// Runs `driver` on the textbook version, with the heuristic's own kernel if it has one.
    pub fn search<G: Graph, H: Heuristic<G>>(
        self,
        graph: &G,
        heuristic: &H,
        formula: FFormula,
        meter: &mut Meter,
        driver: Driver<G::Move>,
    ) -> Found<G> {
        let is_tuned = self.tuning(meter)?.is_some() && self.kernel != Some(Kernel::Plain);
        let textbook = |meter: &Meter| {
            let plain = Textbook::new(graph, heuristic, formula, meter);
            if is_tuned && formula == FFormula::Plain { plain.with_kernel() } else { plain }
        };
        let mut first = textbook(meter);
        if self.asks_for_tuning() && is_tuned && !first.has_kernel() {
            return Err(Stop::Unsupported(
                "kernels serve sliding tiles with Manhattan distance and the cube with Korf's \
                 tables, and ida-star's serve any heuristic of unit-cost tiles; leave out kernel"
                    .to_owned(),
            ));
        }
        meter.note_kernel(if first.has_kernel() { Kernel::Portable } else { Kernel::Plain }.name());
        let threads = if meter.is_traced() { 1 } else { self.threads.within(meter.budget()) };
        if threads <= 1 {
            return driver(&mut first, meter);
        }
        let workers = (0..threads).map(|_| Box::new(textbook(meter)) as Box<dyn Worker<_>>);
        driver(&mut Threaded::new(workers.collect()), meter)
    }

    /// Runs `driver` on the tuned version, if `heuristic` is Manhattan distance weighted by the costs
    /// of the tiles and the run is not one for the textbook.
    pub fn search_by_manhattan<S: State, const UNIT: bool>(
        self,
        graph: &TileGraph<S, UNIT>,
        heuristic: Option<Structure>,
        meter: &mut Meter,
        driver: Driver<Move>,
    ) -> Option<Found<TileGraph<S, UNIT>>> {
        let (Structure::PerTile(moves), puzzle) = (heuristic?, graph.puzzle()) else { return None };
        let tuning = moves.is_manhattan(puzzle.goal()).then(|| self.tuning(meter))?.transpose()?;
        let costs = graph.shape().cells().map(|tile| graph.tile_cost(Tile(tile.0))).collect();
        Some(tuning.and_then(|tuning| search_tiles((puzzle, costs), tuning, meter, driver)))
    }
}

/// Runs `driver` on the tuned version, for `puzzle` with these costs by tile. It is not generic, so
/// that it is compiled here and once.
pub fn search_tiles(
    (puzzle, costs): (&Puzzle, Vec<Cost>),
    tuning: Tuning,
    meter: &mut Meter,
    driver: Driver<Move>,
) -> Result<Option<Vec<Move>>, Stop> {
    fn packed_as<S: State>(
        (puzzle, manhattan, tuning): (&Puzzle, &WeightedManhattan, Tuning),
        meter: &mut Meter,
        driver: Driver<Move>,
    ) -> Found<TileGraph<S>> {
        driver(&mut Tuned::new(&TileGraph::<S>::new(puzzle), manhattan, tuning, meter), meter)
    }
    let packed = match puzzle.shape().area() {
        ..=Packed16::MAX_CELLS => packed_as::<Packed16>,
        cells if cells <= Packed25::MAX_CELLS => packed_as::<Packed25>,
        _ => packed_as::<Bytes>,
    };
    packed((puzzle, &WeightedManhattan::new(puzzle.goal(), costs), tuning), meter, driver)
}
