//! The children of some states of one priority, sorted by their own priorities.

use npuz_core::{Child, Cost, Estimate, Heuristic, Move, Node, Problem, State, Stop, Tagged};
use npuz_store::{Buckets, Priority};

use super::Open;
use super::exits::Exits;
use crate::order::Order;
use crate::stored_g::StoredG;

/// What the states of a batch have in common.
pub struct Parents<'a, S, H> {
    pub problem: &'a Problem<'a, S>,
    pub heuristic: &'a H,
    /// If they serve the heuristic. The start is never among the states then.
    pub exits: Option<&'a Exits>,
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
    nodes: Vec<Node<S>>,
    children: Vec<Child<S, M>>,
    /// By child: its move, its g, and its parent's h.
    arrivals: Vec<(Move, G, Cost)>,
}

impl<S: State, M: Copy + Default, G: StoredG<Cost>> Brood<S, M, G> {
    pub fn new() -> Self {
        let (usual, starts, ends, others, nodes, children, arrivals) = Default::default();
        Self { usual, starts, ends, others, nodes, children, arrivals }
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
        match parents.exits {
            Some(exits) if size_of::<M>() == 0 => self.make_by_exits(exits, states),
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

    /// The same without a branch, since neither a state's number of children nor their h can be
    /// predicted. Three are written, each to both runs, of which at most one then grows.
    #[inline(never)]
    fn make_by_exits(&mut self, exits: &Exits, states: &[Open<S, M, G>]) {
        let (lower, higher) = self.usual.split_at_mut(self.starts[2]);
        let mut lens = [0; 2];
        self.nodes.clear();
        self.nodes.extend(states.iter().map(|entry| Node::from(entry.state)));
        for (entry, node) in states.iter().zip(&self.nodes) {
            let g = G::new(entry.g.get().map_or(0, |g| g + 1));
            for exit in exits.after(node.blank, entry.state.last_move()) {
                let slide = node.slide(exit.step);
                let state = Tagged::new(node.state.after(slide), exit.step.direction);
                let child = Open { state, g, ..*entry };
                (lower[lens[0]], higher[lens[1]]) = (child, child);
                let changes = exit.changes(slide.tile);
                lens = [lens[0] + changes[0], lens[1] + changes[1]];
            }
        }
        (self.ends[0], self.ends[2]) = (lens[0], self.starts[2] + lens[1]);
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
