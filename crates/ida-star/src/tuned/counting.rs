//! Choosing what counts an iteration's chunks, and handing them to it.

use std::cell::OnceCell;

use npuz_core::graph::Cost;
use npuz_core::{Counts, Meter, State};

use super::chunks::{self, ChunkMeter, Counter, Tally, Unsettled};
use super::evaluation::Evaluation;
use super::forest::{Expander, SubtreeOf};
use super::slack::{Plan, SlackCounter};
use super::tuning::Tuning;
use crate::kernel::Kernel;

/// Consecutive subtrees of a forest.
pub type Chunk<'a, S, E> = &'a [SubtreeOf<S, E>];

/// The kernels of one search, and their stacks.
pub struct Counting {
    pub tuning: Tuning,
    /// The slack kernel, if one suits the heuristic. Small searches never ask.
    slack: OnceCell<Option<Plan>>,
    /// One for each thread that has been needed so far.
    slack_counters: Vec<Box<dyn SlackCounter>>,
}

impl Counting {
    pub fn new(tuning: Tuning, meter: &mut Meter) -> Self {
        // A walk is portable code. A faster kernel is noted only once it has run.
        meter.note_kernel(tuning.kernel.min(Kernel::Portable).name());
        Self { tuning, slack: OnceCell::new(), slack_counters: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        self.slack_counters.iter().map(|counter| counter.bytes()).sum()
    }

    fn slack<S: State, E: Evaluation>(&self, expander: &Expander<S, E>) -> Option<&Plan> {
        let Expander { problem, evaluation, .. } = expander;
        let plan = || {
            let costs: Vec<Cost> =
                (0..problem.shape().area()).map(|tile| evaluation.cost(tile)).collect();
            Plan::new(
                problem.puzzle().goal(),
                evaluation.moves_by_tile()?,
                &costs,
                self.tuning.kernel,
            )
        };
        self.slack.get_or_init(plan).as_ref()
    }

    /// How many chunks to make of about `expected` expansions, or `None` if a walk is as fast.
    pub fn chunks_for<S: State, E: Evaluation>(
        &self,
        expander: &Expander<S, E>,
        expected: u64,
    ) -> Option<usize> {
        let is_worth_cutting = expected >= self.tuning.least_to_cut
            && (self.slack(expander).is_some() || self.tuning.threads_for(expected) > 1);
        is_worth_cutting.then(|| self.tuning.chunks_for(expected))
    }

    /// The most by which a subtree's f may lie below the bound.
    pub fn most_room<S: State, E: Evaluation>(&self, expander: &Expander<S, E>) -> Cost {
        self.slack(expander).map_or(Cost::MAX, Plan::most_room)
    }

    /// Counts `chunks` in order, until one is unsettled or they pass `node_limit` expansions.
    pub fn count<S: State, E: Evaluation>(
        &mut self,
        expander: &Expander<S, E>,
        chunks: &[Chunk<S, E>],
        (expected, node_limit): (u64, u64),
        meter: &mut Meter,
    ) -> Vec<Tally> {
        let &Expander { problem, evaluation, bound, width, .. } = expander;
        let threads = self.tuning.threads_for(expected);
        let counters: Vec<Counter> = if let Some(Some(plan)) = self.slack.get() {
            meter.note_kernel(plan.kernel().name());
            let known = self.slack_counters.len();
            self.slack_counters.resize_with(threads.max(known), || plan.counter());
            let boxed = self.slack_counters.iter_mut().take(threads).map(|counter| -> Counter {
                Box::new(move |chunk, meter| {
                    count_by_slack::<S, E>(plan, &mut **counter, chunks[chunk], bound, meter)
                })
            });
            boxed.collect()
        } else {
            let walker = |_| -> Counter {
                let mut expander = Expander::new(problem, evaluation);
                (expander.bound, expander.width) = (bound, width);
                Box::new(move |chunk, meter| {
                    match expander.walk(&mut chunks[chunk].to_vec(), |counts| meter.add(counts))? {
                        Some(_) => Err(Unsettled),
                        None => Ok(expander.next_bound),
                    }
                })
            };
            (0..threads).map(walker).collect()
        };
        chunks::count(chunks.len(), counters, node_limit, meter.pulse())
    }
}

fn count_by_slack<S: State, E: Evaluation>(
    plan: &Plan,
    counter: &mut dyn SlackCounter,
    chunk: Chunk<S, E>,
    bound: Cost,
    meter: &mut ChunkMeter,
) -> Result<Cost, Unsettled> {
    // All values of f differ by whole steps, so this is the greatest that a node within the bound has.
    let top = bound - (bound - Expander::<S, E>::f(&chunk[0])) % plan.step();
    counter.clear();
    for subtree in chunk {
        let last_move = subtree.node.last_move.ok_or(Unsettled)?;
        let slack = (top - Expander::<S, E>::f(subtree)) / plan.step();
        counter.push(&|cell| subtree.node.state.tile(cell), subtree.node.blank, last_move, slack);
    }
    let shortfall = counter.count(meter)?;
    // Added last, so that the tally of an unsettled chunk holds only what a closer look can shrink.
    meter.add(chunk.iter().fold(Counts::default(), |sum, subtree| sum + subtree.after))?;
    Ok(shortfall.map_or(Cost::MAX, |steps| top + steps * plan.step()))
}
