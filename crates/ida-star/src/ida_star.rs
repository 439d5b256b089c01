//! IDA* (Korf, 1985) as specs and the registry see it.

use std::sync::Arc;

use npuz_core::graph::{Found, Graph, Heuristic, Informed, Specialised};
use npuz_core::weight::Weight;
use npuz_core::{
    About, Algorithm, Guarantee, Kernel, Meter, OptionDoc, Options, Properties, Shape, SpecError,
    State, Stop, TileGraph,
};

use crate::deepening;
use crate::execution::{Execution, KERNEL_OR_GPU, THREADS};
use crate::f_formula::FFormula;
use crate::gpu::{DEVICE, Gpu};
use crate::iteration::{Root, Tree};
use crate::pruning::{self, Automaton, PRUNE, Pruned, PrunedHeuristic};
use crate::textbook::Textbook;
use crate::tuned::{Tuned, Tuning, UnitCosts};

/// Iterative-deepening A*. With an admissible heuristic its solutions cost at most the weight times
/// the optimum, and it needs next to no memory.
#[derive(Clone, Debug, Default)]
pub struct IdaStar {
    execution: Execution,
    gpu: Option<Gpu>,
    /// The length of the longest duplicate sequences that are pruned, if that is more than undoing.
    prune: Option<u8>,
    weight: Weight,
}

impl IdaStar {
    fn option_for_unit_tiles(&self) -> Option<&'static str> {
        self.prune.map(|_| PRUNE.key).or(self.gpu.as_ref().map(|_| "kernel=gpu"))
    }

    fn automaton(&self, shape: Shape) -> Result<Option<Arc<Automaton>>, Stop> {
        self.prune.map(|length| Automaton::get(shape, length)).transpose()
    }
}

impl Algorithm for IdaStar {
    const ABOUT: About =
        About::new("ida-star", "IDA*: depth-first searches under a rising bound on g + h")
            .with_options(&[
                KERNEL_OR_GPU,
                DEVICE,
                THREADS,
                PRUNE,
                OptionDoc::new("weight", "W", "Bound g + W·h, for W from 1 to 1000 (default: 1)"),
            ]);

    fn configure(options: &Options) -> Result<Self, SpecError> {
        let (execution, gpu) = (Execution::configure(options, true)?, Gpu::configure(options)?);
        let weight = Weight::of(options, 1.0)?;
        if !weight.is_one() && (execution.asks_for_tuning() || gpu.is_some()) {
            return Err(SpecError::new(
                "weighted IDA* runs only as the textbook has it; leave out kernel",
            ));
        }
        Ok(Self { execution, gpu, prune: pruning::configure(options)?, weight })
    }

    fn device_name(&self) -> Option<String> {
        self.gpu.as_ref()?.name()
    }
}

impl Informed for IdaStar {
    fn guarantee(&self, heuristic: Properties) -> Result<Guarantee, SpecError> {
        Ok(if heuristic.admissible { self.weight.guarantee() } else { Guarantee::Valid })
    }

    fn search<G: Graph, H: Heuristic<G>>(
        &self,
        graph: &G,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Found<G> {
        // A run that is traced or short of memory needs no GPU.
        if let Some(option) = self.option_for_unit_tiles()
            && (self.prune.is_some() || self.execution.tuning(meter)?.is_some())
        {
            let reason = format!("{option} serves sliding tiles with unit costs; leave it out");
            return Err(Stop::Unsupported(reason));
        }
        let formula = FFormula::new(graph, self.weight);
        let root = Root::noted(graph, heuristic, formula, meter);
        let driver =
            |tree: &mut dyn Tree<_>, meter: &mut Meter| deepening::search(tree, root, meter);
        self.execution.search(graph, heuristic, formula, meter, &driver)
    }
}

/// Under other costs than 1 the tuned version serves Manhattan distance.
impl<S: State> Specialised<TileGraph<S, false>> for IdaStar {
    fn try_search<H: Heuristic<TileGraph<S, false>>>(
        &self,
        graph: &TileGraph<S, false>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<TileGraph<S>>> {
        if !self.weight.is_one() || self.option_for_unit_tiles().is_some() {
            return None;
        }
        let root = Root::noted(graph, heuristic, FFormula::Plain, meter);
        let driver =
            |tree: &mut dyn Tree<_>, meter: &mut Meter| deepening::search(tree, root, meter);
        self.execution.search_by_manhattan(graph, heuristic.structure(), meter, &driver)
    }
}

/// Under unit costs it serves every heuristic.
impl<S: State> Specialised<TileGraph<S>> for IdaStar {
    fn set_up<H: Heuristic<TileGraph<S>>>(
        &self,
        graph: &TileGraph<S>,
        heuristic: &H,
    ) -> Result<Option<Self>, Stop> {
        // Asking builds any tables that only the kernels need.
        let structure = heuristic.structure();
        let automaton = self.automaton(graph.shape())?;
        let Some(gpu) = &self.gpu else { return Ok(None) };
        let gpu = gpu.set_up(graph.puzzle().goal(), structure, automaton.as_deref())?;
        Ok(Some(Self { gpu: Some(gpu), ..*self }))
    }

    fn try_search<H: Heuristic<TileGraph<S>>>(
        &self,
        graph: &TileGraph<S>,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<TileGraph<S>>> {
        match self.execution.tuning(meter).map(|tuning| tuning.filter(|_| self.weight.is_one())) {
            Ok(None) if self.prune.is_none() => None,
            tuning => {
                Some(tuning.and_then(|it| self.search_unit_tiles(graph, heuristic, it, meter)))
            }
        }
    }
}

impl IdaStar {
    /// Runs the tuned version or, without a `tuning`, the textbook version with the automaton.
    fn search_unit_tiles<S: State, H: Heuristic<TileGraph<S>>>(
        &self,
        problem: &TileGraph<S>,
        heuristic: &H,
        tuning: Option<Tuning>,
        meter: &mut Meter,
    ) -> Found<TileGraph<S>> {
        let formula = FFormula::new(problem, self.weight);
        let root = Root::noted(problem, heuristic, formula, meter);
        let automaton = self.automaton(problem.shape())?;
        if let Some(automaton) = &automaton {
            meter.add_table_bytes(size_of_val(automaton.links()) as u64);
        }
        if let Some(tuning) = tuning {
            let unit_costs = UnitCosts(heuristic);
            let gpu = self.gpu.as_ref().map(Gpu::counter).transpose()?;
            let tree = Tuned::new(problem, &unit_costs, tuning, meter).with_gpu(gpu);
            deepening::search(&mut tree.pruned_by(automaton.as_deref()), root, meter)
        } else if const { S::MAX_CELLS <= pruning::MOST_CELLS }
            && let Some(automaton) = &automaton
        {
            let (graph, heuristic) = (Pruned { problem, automaton }, PrunedHeuristic(heuristic));
            meter.note_kernel(Kernel::Plain.name());
            deepening::search(&mut Textbook::new(&graph, &heuristic, formula, meter), root, meter)
        } else {
            unreachable!("there is no automaton for a board of this size")
        }
    }
}
