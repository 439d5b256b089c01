//! The children of some states of one priority, sorted by their own priorities.

use npuz_core::{
    Child, Cost, Estimate, Heuristic, Move, Node, Problem, State, Stop, Tagged, TileCosts,
};
use npuz_store::{Buckets, Priority};

use super::Open;
use crate::order::Order;
use crate::stored_g::StoredG;

/// What the states of a batch have in common.
pub struct Parents<'a, S, H> {
    pub problem: &'a Problem<'a, S>,
    pub heuristic: &'a H,
    pub order: Order,
    pub priority: Priority,
}

impl<S, H> Parents<'_, S, H> {
    #[inline]
    fn g_and_h<M, G: StoredG<Cost>>(&self, entry: &Open<S, M, G>) -> (Cost, Cost) {
        let g = entry.g.get().unwrap_or(self.order.g(self.priority));
        (g, self.order.h(self.priority, g))
    }
}

/// A child's priority follows from its parent's and from how much h has changed. Most heuristics
/// change by one at most, and so a whole brood joins the open list in two or three copies.
#[repr(align(128))]
pub struct Brood<S, M, G> {
    /// A run of children whose h is one less, one for the same, and one for one more.
    usual: Vec<Open<S, M, G>>,
    /// Where each run begins, and where it ends so far.
    starts: [usize; 3],
    ends: [usize; 3],
    /// The others, each with its change of h.
    others: Vec<(i64, Open<S, M, G>)>,
    children: Vec<Child<S, M>>,
    /// By child: its move, its g, and its parent's h.
    arrivals: Vec<(Move, G, Cost)>,
}

impl<S: State, M: Copy + Default, G: StoredG<Cost>> Brood<S, M, G> {
    pub fn new() -> Self {
        let (usual, starts, ends, others, children, arrivals) = Default::default();
        Self { usual, starts, ends, others, children, arrivals }
    }

    #[inline]
    pub fn make<H: Heuristic<Memo = M>>(
        &mut self,
        parents: &Parents<S, H>,
        states: &[Open<S, M, G>],
    ) {
        let Some(&first) = states.first() else { return };
        // Only the start has four children.
        let room = 3 * states.len() + 1;
        self.usual.resize(self.usual.len().max(3 * room), first);
        self.starts = [0, room, 2 * room];
        self.ends = self.starts;
        match parents.heuristic.tile_costs() {
            Some(costs) if size_of::<M>() == 0 && parents.g_and_h(&first).0 > 0 => {
                self.make_by_costs(parents.problem, costs, states);
            }
            _ => self.make_by_steps(parents, states),
        }
    }

    #[inline]
    fn make_by_steps<H: Heuristic<Memo = M>>(
        &mut self,
        parents: &Parents<S, H>,
        states: &[Open<S, M, G>],
    ) {
        let Parents { problem, heuristic, .. } = parents;
        self.children.clear();
        self.arrivals.clear();
        for entry in states {
            let (g, h) = parents.g_and_h(entry);
            let node = if g == 0 { problem.start() } else { Node::from(entry.state) };
            let estimate = Estimate { value: h, memo: entry.memo };
            for &step in problem.steps(&node) {
                let slide = node.slide(step);
                self.children.push(Child { state: node.state.after(slide), slide, estimate });
                self.arrivals.push((step.direction, G::new(g + 1), h));
            }
        }
        heuristic.step_all(&mut self.children);
        for (child, &(direction, g, h)) in self.children.iter().zip(&self.arrivals) {
            let Estimate { value, memo } = child.estimate;
            let open = Open { state: Tagged::new(child.state, direction), memo, g };
            let change = i64::from(value) - i64::from(h);
            match self.ends.get_mut((change + 1) as usize) {
                Some(end) => (self.usual[*end], *end) = (open, *end + 1),
                None => self.others.push((change, open)),
            }
        }
    }

    /// The same for a sum of costs per tile, and for any states but the start. Three children are written
    /// whatever their number, which is too irregular to predict.
    #[inline]
    fn make_by_costs(&mut self, problem: &Problem<S>, costs: &TileCosts, states: &[Open<S, M, G>]) {
        // The three ends share a register. In memory each child would wait for the one before it.
        const BITS: usize = 21;
        let end = |ends: u64, run: usize| (ends >> (BITS * run)) as usize % (1 << BITS);
        let mut ends = self.ends.iter().rfold(0, |ends, &end| ends << BITS | end as u64);
        let usual = &mut self.usual[..];
        for entry in states {
            let (node, g) = (Node::from(entry.state), G::new(entry.g.get().map_or(0, |g| g + 1)));
            let steps = problem.steps(&node);
            let Some(last) = steps.len().checked_sub(1) else { continue };
            for nth in 0..3 {
                let (step, exists) = (steps[nth.min(last)], nth <= last);
                let slide = node.slide(step);
                let open = Open {
                    state: Tagged::new(node.state.after(slide), step.direction),
                    g,
                    ..*entry
                };
                let [old, new] = [slide.from, slide.to].map(|cell| costs.cost(slide.tile, cell));
                let change = i64::from(new) - i64::from(old);
                if let run @ 0..3 = (change + 1) as usize {
                    usual[end(ends, run)] = open;
                    ends += u64::from(exists) << (BITS * run);
                } else if exists {
                    self.others.push((change, open));
                }
            }
        }
        self.ends = [0, 1, 2].map(|run| end(ends, run));
    }

    /// Returns how many they were.
    #[inline]
    pub fn move_to<H>(
        &mut self,
        open: &mut Buckets<Open<S, M, G>>,
        &Parents { order, priority, .. }: &Parents<S, H>,
    ) -> Result<u64, Stop> {
        let mut count = self.others.len();
        let runs = self.starts.into_iter().zip(std::mem::replace(&mut self.ends, self.starts));
        for ((start, end), change) in runs.zip(-1..) {
            open.push_all(order.of_child(priority, change), &self.usual[start..end])?;
            count += end - start;
        }
        for (change, child) in self.others.drain(..) {
            open.push(order.of_child(priority, change), child)?;
        }
        Ok(count as u64)
    }
}
