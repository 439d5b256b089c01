//! Choosing what counts an iteration's chunks, and handing them to it.

use std::any::Any;
use std::cell::OnceCell;
use std::sync::Arc;

use npuz_core::graph::Cost;
use npuz_core::structure::WalkEstimate;
use npuz_core::{Counts, Kernel, Meter, Node, State, Stop};
use npuz_gpu::{ChunkCount, Root};

use super::chunks::{self, ChunkMeter, Counter, Tally, Unsettled};
use super::databases::{self, DatabaseSearch, Databases};
use super::evaluation::Evaluation;
use super::forest::{Expander, Subtree, SubtreeOf};
use super::slack::{self, Plan, SlackCounter};
use super::tuning::Tuning;
use crate::gpu;

/// Consecutive subtrees of a forest.
pub type Chunk<'a, S, E> = &'a [SubtreeOf<S, E>];

/// The kernels of one search, and their stacks.
pub struct Counting<'a> {
    pub tuning: Tuning,
    pub gpu: Option<&'a npuz_gpu::Counter>,
    has_used_gpu: bool,
    /// The slack kernel, if one suits the heuristic. Small searches never ask.
    slack: OnceCell<Option<Plan>>,
    /// One for each thread that has been needed so far.
    slack_counters: Vec<Box<dyn SlackCounter>>,
    /// The same for the kernel of pattern databases.
    databases: OnceCell<Option<Arc<Databases<'a>>>>,
    database_searches: Vec<Box<dyn DatabaseSearch + 'a>>,
}

impl<'a> Counting<'a> {
    pub fn new(tuning: Tuning, meter: &mut Meter) -> Self {
        // A walk is portable code. A faster kernel is noted only once it has run.
        meter.note_kernel(tuning.kernel.min(Kernel::Portable).name());
        let (slack, slack_counters, databases, database_searches) = Default::default();
        Self {
            tuning,
            gpu: None,
            has_used_gpu: false,
            slack,
            slack_counters,
            databases,
            database_searches,
        }
    }

    pub fn bytes(&self) -> usize {
        self.slack_counters.iter().map(|counter| counter.bytes()).sum::<usize>()
            + self.database_searches.iter().map(|search| search.bytes()).sum::<usize>()
    }

    fn slack<S: State, E: Evaluation<S>>(&self, expander: &Expander<S, E>) -> Option<&Plan> {
        let Expander { problem, evaluation, automaton, .. } = expander;
        let (goal, kernel) = (problem.puzzle().goal(), self.tuning.kernel);
        if kernel == Kernel::Plain || automaton.is_some() || goal.shape().area() > slack::MOST_CELLS
        {
            return None;
        }
        self.slack.get_or_init(|| Plan::new(evaluation.rules(goal)?, kernel)).as_ref()
    }

    fn databases<S: State, E: Evaluation<S>>(
        &self,
        expander: &Expander<'a, S, E>,
    ) -> Option<&Databases<'a>> {
        let Expander { problem, evaluation, automaton, .. } = *expander;
        let databases =
            || Databases::new(problem.shape(), evaluation.sums()?, automaton).map(Arc::new);
        (self.tuning.kernel > Kernel::Plain)
            .then(|| self.databases.get_or_init(databases).as_deref())?
    }

    /// The GPU, if it is likely to be faster for about `expected` expansions.
    fn gpu_for<S: State, E: Evaluation<S>>(
        &self,
        expander: &Expander<S, E>,
        expected: u64,
    ) -> Option<&'a npuz_gpu::Counter> {
        /// About how many times as fast as a walk the slack kernels are.
        const SLACK_SPEED: u64 = 20;
        let least = self.tuning.least_for_gpu;
        self.gpu.filter(|_| {
            expected >= least && (expected >= SLACK_SPEED * least || self.slack(expander).is_none())
        })
    }

    /// How many chunks to make of about `expected` expansions, or `None` if a walk is as fast.
    pub fn chunks_for<S: State, E: Evaluation<S>>(
        &self,
        expander: &Expander<'a, S, E>,
        (expected, node_limit): (u64, u64),
    ) -> Option<usize> {
        if self.gpu_for(expander, expected).is_some() {
            return Some(Tuning::chunks_for_gpu(expected));
        }
        if self.tuning.is_whole(expected, node_limit) && self.databases(expander).is_some() {
            return Some(1);
        }
        let is_worth_cutting = expected >= self.tuning.least_to_cut
            && (self.slack(expander).is_some()
                || self.databases(expander).is_some()
                || self.tuning.threads_for(expected) > 1);
        is_worth_cutting.then(|| self.tuning.chunks_for(expected))
    }

    /// The most by which a subtree's f may lie below the bound.
    pub fn most_room<S: State, E: Evaluation<S>>(&self, expander: &Expander<S, E>) -> Cost {
        self.slack(expander).map_or(Cost::MAX, Plan::most_room)
    }

    /// Counts `chunks` in order, until one is unsettled or they pass `node_limit` expansions.
    pub fn count<S: State, E: Evaluation<S>>(
        &mut self,
        expander: &Expander<'a, S, E>,
        chunks: &[Chunk<S, E>],
        (expected, node_limit): (u64, u64),
        meter: &mut Meter,
    ) -> Result<Vec<Tally>, Stop> {
        if let Some(gpu) = self.gpu_for(expander, expected) {
            self.has_used_gpu = true;
            meter.note_kernel(gpu::NAME);
            return count_on_gpu(gpu, expander, chunks, (expected, node_limit), meter);
        }
        let bound = expander.bound;
        let threads = self.tuning.threads_for(expected);
        let counters: Vec<Counter> = if let Some(Some(plan)) = self.slack.get() {
            if !self.has_used_gpu {
                meter.note_kernel(plan.kernel.name());
            }
            let known = self.slack_counters.len();
            self.slack_counters.resize_with(threads.max(known), || plan.counter());
            let boxed = self.slack_counters.iter_mut().take(threads).map(|counter| -> Counter {
                Box::new(move |chunk, meter| {
                    count_by_slack::<S, E>(plan, &mut **counter, chunks[chunk], bound, meter)
                })
            });
            boxed.collect()
        } else if let Some(Some(databases)) = self.databases.get() {
            if !self.has_used_gpu {
                meter.note_kernel(Databases::kernel(self.tuning.kernel).name());
            }
            let (searches, kernel) = (&mut self.database_searches, self.tuning.kernel);
            searches.resize_with(threads.max(searches.len()), || databases.clone().search(kernel));
            searches[..threads].iter_mut().try_for_each(|search| search.prepare(expected))?;
            let boxed = searches[..threads].iter_mut().map(|search| -> Counter {
                Box::new(move |chunk, meter| {
                    search_by_databases(&mut **search, chunks[chunk], bound, meter)
                })
            });
            boxed.collect()
        } else {
            let walker = |_| -> Counter {
                let mut expander = expander.twin();
                Box::new(move |chunk, meter| {
                    match expander.walk(&mut chunks[chunk].to_vec(), |counts| meter.add(counts))? {
                        Some(_) => Err(Unsettled),
                        None => Ok(expander.next_bound),
                    }
                })
            };
            (0..threads).map(walker).collect()
        };
        Ok(chunks::count(chunks.len(), counters, node_limit, meter.stop_check()))
    }
}

/// What the textbook counts between and after the subtrees of `chunk`. Only a settled chunk gets
/// it, so that the tally of any other holds only what a closer look can shrink.
fn between<S, M>(chunk: &[Subtree<S, M>]) -> Counts {
    chunk.iter().fold(Counts::default(), |sum, subtree| sum + subtree.after)
}

fn count_on_gpu<S: State, E: Evaluation<S>>(
    gpu: &npuz_gpu::Counter,
    &Expander { problem, bound, .. }: &Expander<S, E>,
    chunks: &[Chunk<S, E>],
    sizes: (u64, u64),
    meter: &Meter,
) -> Result<Vec<Tally>, Stop> {
    let shape = problem.shape();
    let root = |subtree @ Subtree { node, .. }: &SubtreeOf<S, E>| {
        let came_from =
            node.last_move.and_then(|last| shape.neighbour(node.blank, last.opposite()));
        let tiles = shape.cells().map(|cell| node.state.tile(cell));
        Root::new(tiles, came_from, room(subtree, bound).unsigned_abs())
            .with_history(subtree.history)
    };
    let roots: Vec<_> = chunks.iter().map(|chunk| chunk.iter().rev().map(root).collect()).collect();
    let counted = gpu.count(&roots, sizes, meter.stop_check())?;
    // The next bound matters only if no chunk has the goal, so one for them all will do.
    let next_bound = counted.shortfall.map_or(Cost::MAX, |shortfall| bound + Cost::from(shortfall));
    let tally = |(ChunkCount { counts, is_settled }, chunk): (_, &Chunk<S, E>)| {
        if is_settled {
            Tally { counts: counts + between(chunk), next_bound: Ok(next_bound), goal: None }
        } else {
            Tally { counts, next_bound: Err(Unsettled), goal: None }
        }
    };
    Ok(counted.chunks.into_iter().zip(chunks).map(tally).collect())
}

/// The bound less the g of a subtree of unit costs on up to 25 cells.
fn room<S, M>(subtree: &Subtree<S, M>, bound: Cost) -> i16 {
    let room = i16::try_from(bound - Cost::from(subtree.depth));
    room.expect("neither h nor a distance is near that")
}

fn search_by_databases<S: State, M>(
    search: &mut dyn DatabaseSearch,
    chunk: &[Subtree<S, M>],
    bound: Cost,
    meter: &mut ChunkMeter,
) -> Result<Cost, Unsettled> {
    let mut ahead = Counts::default();
    meter.add(between(chunk))?;
    for subtree @ &Subtree {
        node: Node { state, blank, last_move }, history, trail, after, ..
    } in chunk
    {
        let room = room(subtree, bound);
        ahead += after;
        let root = databases::Root { blank, last_move, history, room, trail, ahead };
        search.push(&|cell| state.tile(cell), root);
    }
    let shortfall = search.search(meter)?;
    Ok(shortfall.map_or(Cost::MAX, |shortfall| bound + Cost::from(shortfall)))
}

fn count_by_slack<S: State, E: Evaluation<S>>(
    plan: &Plan,
    counter: &mut dyn SlackCounter,
    chunk: Chunk<S, E>,
    bound: Cost,
    meter: &mut ChunkMeter,
) -> Result<Cost, Unsettled> {
    // All values of f differ by whole steps, so this is the greatest that a node within the bound has.
    let top = bound - (bound - Expander::<S, E>::f(&chunk[0])) % plan.rules.step;
    counter.clear();
    for subtree in chunk {
        let last_move = subtree.node.last_move.ok_or(Unsettled)?;
        let slack = (top - Expander::<S, E>::f(subtree)) / plan.rules.step;
        let walks =
            (&subtree.estimate as &dyn Any).downcast_ref().copied().map(WalkEstimate::nodes);
        let (node, notes) = (&subtree.node, plan.rules.notes(walks.unwrap_or_default()));
        counter.push(&|cell| node.state.tile(cell), node.blank, last_move, slack, notes);
    }
    let shortfall = counter.count(meter)?;
    meter.add(between(chunk))?;
    Ok(shortfall.map_or(Cost::MAX, |steps| top + steps * plan.rules.step))
}
