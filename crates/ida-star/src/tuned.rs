//! IDA* that counts most of an iteration in any order, and searches in order only near the goal.

use npuz_core::{Answer, Claim, Cost, Counts, Heuristic, Meter, Moves, Problem, State, Step, Stop};

use crate::Kernel;
use crate::forest::{Expander, Forest, REMEMBERED, Subtree};
use crate::runs::{self, Counter, Gauge, Tally, Unsettled};
use crate::slack::{self, SlackCounter};

/// More than a thread's stacks and its share of the subtrees come to.
pub const BYTES_PER_THREAD: usize = 8 << 20;
const SUBTREE_BYTES_PER_THREAD: usize = BYTES_PER_THREAD / 16;
/// Subtrees differ widely in size, and it takes this many to make runs about even.
const SUBTREES_PER_RUN: usize = 32;

/// How the work is done. None of it changes a count or a move.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    pub kernel: Kernel,
    pub threads: usize,
    /// Fewer expansions than this are not worth cutting into runs.
    pub least_to_cut: u64,
    /// Fewer expansions than this are not worth starting threads for.
    pub least_to_share: u64,
}

impl Tuning {
    pub fn new(kernel: Kernel, threads: usize) -> Self {
        Self { kernel, threads, least_to_cut: 4000, least_to_share: 200_000 }
    }

    /// Each run ends in half-empty batches, and the one with the goal is counted again, while other
    /// threads count past it in vain. The losses are least with as many runs as the root of the work.
    fn runs_for(&self, expected: u64) -> usize {
        const EXPANSIONS_LOST_PER_RUN: u64 = 20_000;
        let threads = self.threads_for(expected);
        let runs = (expected / EXPANSIONS_LOST_PER_RUN * threads as u64).isqrt() as usize;
        runs.max(4).max(8 * (threads - 1))
    }

    fn threads_for(&self, expected: u64) -> usize {
        self.threads.min((2 * expected / self.least_to_share).max(1) as usize)
    }
}

struct Search<'a, S, H: Heuristic> {
    tuning: Tuning,
    expander: Expander<'a, S, H>,
    /// The kernel that counts runs, if the heuristic suits one.
    slack: Option<slack::Plan<'a>>,
    /// One for each thread that has been needed so far.
    slack_counters: Vec<Box<dyn SlackCounter>>,
    claim: Claim,
    meter: &'a mut Meter,
}

pub fn search<S: State, H: Heuristic>(
    problem: &Problem<S>,
    heuristic: &H,
    tuning: Tuning,
    meter: &mut Meter,
) -> Result<Answer, Stop> {
    let root = Subtree::root(problem.start(), heuristic.start(&problem.start().state), 0);
    meter.note_h_start(root.estimate.value);
    meter.generate();
    let goal = problem.puzzle().goal();
    let slack =
        heuristic.tile_costs().and_then(|costs| slack::Plan::new(goal, costs, tuning.kernel));
    let fallback = if tuning.kernel == Kernel::Plain { Kernel::Plain } else { Kernel::Portable };
    meter.note_kernel(slack.map_or(fallback, |plan| plan.kernel()).name());

    let (expander, claim) = (Expander::new(problem, heuristic), meter.budget().empty_claim());
    let mut search = Search { tuning, expander, slack, slack_counters: Vec::new(), claim, meter };
    let (mut bound, mut last_size, mut expected) = (root.f(), 1, 0);
    while bound < Cost::MAX {
        search.meter.begin_layer(bound);
        (search.expander.bound, search.expander.next_bound) = (bound, Cost::MAX);
        let before = search.meter.counts().expanded;
        if let Some(goal) = search.find_goal(vec![root], expected)? {
            return Ok(Answer::Solved(search.moves_to(goal, root)?));
        }
        let size = search.meter.counts().expanded - before;
        expected = size.saturating_mul(size.div_ceil(last_size).min(8));
        (bound, last_size) = (search.expander.next_bound, size);
    }
    Ok(Answer::Unsolvable)
}

type Found<S, H> = Option<Subtree<S, <H as Heuristic>::Memo>>;

impl<S: State, H: Heuristic> Search<'_, S, H> {
    /// Searches a forest of about `expected` expansions, with the counts of the recursion.
    fn find_goal(
        &mut self,
        mut forest: Forest<S, H::Memo>,
        expected: u64,
    ) -> Result<Found<S, H>, Stop> {
        self.expander.width = self.width_for(expected);
        let is_worth_cutting = self.slack.is_some() || self.tuning.threads_for(expected) > 1;
        if expected < self.tuning.least_to_cut || !is_worth_cutting {
            let goal = self.expander.walk(&mut forest, |counts| self.meter.add(counts))?;
            self.account(&forest)?;
            return Ok(goal);
        }
        let run_count = self.tuning.runs_for(expected);
        self.cut(&mut forest, run_count * SUBTREES_PER_RUN)?;
        let runs: Vec<_> = forest.rchunks(forest.len().div_ceil(run_count).max(1)).collect();
        let tallies = self.count(&runs, self.tuning.threads_for(expected));
        self.account(&forest)?;
        for (run, Tally { counts, next_bound }) in runs.into_iter().zip(tallies) {
            match next_bound {
                Ok(next_bound) if counts.expanded <= self.meter.expansions_left() => {
                    self.meter.add(counts)?;
                    self.expander.next_bound = self.expander.next_bound.min(next_bound);
                }
                _ => {
                    self.meter.pulse().check()?;
                    let expected = counts.expanded.max(expected / run_count as u64);
                    if let Some(goal) = self.find_goal(run.to_vec(), expected)? {
                        return Ok(Some(goal));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Wide enough to overlap cache misses, and narrow enough to stay in the first-level cache and to
    /// waste little of a small search.
    fn width_for(&self, expected: u64) -> usize {
        if self.tuning.kernel == Kernel::Plain { 1 } else { (expected / 256).clamp(8, 32) as usize }
    }

    /// Splits the subtrees with the most room under the bound, which tend to be the largest, until
    /// there are `wanted` and a slack kernel can hold each.
    fn cut(&mut self, forest: &mut Forest<S, H::Memo>, wanted: usize) -> Result<(), Stop> {
        let room = self.tuning.threads * SUBTREE_BYTES_PER_THREAD;
        let wanted = wanted.min(room / size_of::<Subtree<S, H::Memo>>());
        loop {
            let problem = self.expander.problem;
            let open = forest.iter().filter(|subtree| !problem.is_goal(&subtree.node.state));
            let Some(f) = open.map(Subtree::f).min() else { return Ok(()) };
            let fits = self.slack.is_none() || (self.expander.bound - f) / 2 <= slack::MOST;
            if fits && forest.len() >= wanted {
                return Ok(());
            }
            self.meter.add(self.expander.expand_at(forest, f))?;
            self.meter.pulse().check()?;
        }
    }

    fn count(&mut self, runs: &[&[Subtree<S, H::Memo>]], threads: usize) -> Vec<Tally> {
        let Expander { problem, heuristic, bound, width, .. } = self.expander;
        let counters: Vec<Counter> = if let Some(plan) = self.slack {
            let known = self.slack_counters.len();
            self.slack_counters.resize_with(threads.max(known), || plan.counter());
            let boxed = self.slack_counters.iter_mut().take(threads).map(|counter| -> Counter {
                Box::new(move |run, gauge| count_by_slack(&mut **counter, runs[run], bound, gauge))
            });
            boxed.collect()
        } else {
            let walker = |_| -> Counter {
                let mut expander = Expander::new(problem, heuristic);
                (expander.bound, expander.width) = (bound, width);
                Box::new(move |run, gauge| {
                    match expander.walk(&mut runs[run].to_vec(), |counts| gauge.add(counts))? {
                        Some(_) => Err(Unsettled),
                        None => Ok(expander.next_bound),
                    }
                })
            };
            (0..threads).map(walker).collect()
        };
        runs::count(runs.len(), counters, self.meter.expansions_left(), self.meter.pulse())
    }

    fn account(&mut self, forest: &Forest<S, H::Memo>) -> Result<(), Stop> {
        let stacks: usize = self.slack_counters.iter().map(|counter| counter.bytes()).sum();
        self.claim.resize(stacks + self.expander.bytes(forest))
    }

    /// A subtree remembers only its first moves. The node that they lead to has a far smaller tree,
    /// whose first goal is the same one, so a search from there gives the next moves.
    fn moves_to(
        &mut self,
        mut goal: Subtree<S, H::Memo>,
        mut root: Subtree<S, H::Memo>,
    ) -> Result<Moves, Stop> {
        let Expander { problem, heuristic, .. } = self.expander;
        let mut moves = Vec::new();
        loop {
            moves.extend(goal.first_moves(goal.g - root.g));
            if goal.g - root.g <= REMEMBERED {
                return Ok(moves.into());
            }
            let node = moves[root.g as usize..].iter().fold(root.node, |node, &direction| {
                let to = problem.shape().neighbour(node.blank, direction).expect("a legal move");
                node.after(Step { direction, to })
            });
            root = Subtree::root(node, heuristic.start(&node.state), root.g + REMEMBERED);
            (self.expander.origin, self.expander.width) = (root.g, self.width_for(0));
            let found = self.expander.walk(&mut vec![root], |_| self.meter.pulse().check())?;
            goal = found.ok_or_else(|| Stop::Failed(UNSTEADY_HEURISTIC.to_owned()))?;
        }
    }
}

const UNSTEADY_HEURISTIC: &str =
    "the heuristic's stepped value differs from its value computed afresh";

fn count_by_slack<S: State, M>(
    counter: &mut dyn SlackCounter,
    run: &[Subtree<S, M>],
    bound: Cost,
    gauge: &mut Gauge,
) -> Result<Cost, Unsettled> {
    counter.clear();
    for subtree in run {
        let last_move = subtree.node.last_move.ok_or(Unsettled)?;
        let slack = (bound - subtree.f()) / 2;
        counter.push(&|cell| subtree.node.state.tile(cell), subtree.node.blank, last_move, slack);
    }
    counter.count(gauge)?;
    // Added last, so that the tally of an unsettled run holds only what a closer look can shrink.
    gauge.add(run.iter().fold(Counts::default(), |sum, subtree| sum + subtree.after))?;
    // Each move changes f by 0 or 2.
    Ok(bound + 2)
}
