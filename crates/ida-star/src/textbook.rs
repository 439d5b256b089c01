//! Depth-first search under a bound on f, as the textbook has it, in any graph.
//!
//! It keeps a stack of its own in place of recursion, since a path may have a million moves.

use std::sync::Arc;

use npuz_core::graph::{Cost, Estimate, Graph, Heuristic, SubtreeCounter};
use npuz_core::{Claim, Meter, Stop, Visit};

use crate::f_formula::FFormula;
use crate::iteration::{Ending, Iteration, Tree};
use crate::threaded::{Remainder, Subtree, Worker};

/// A node that has been generated.
#[derive(Clone, Copy)]
struct Node<S, M, E> {
    state: S,
    last_move: Option<M>,
    g: Cost,
    estimate: E,
}

type NodeOf<G, H> = Node<<G as Graph>::State, <G as Graph>::Move, <H as Heuristic<G>>::Estimate>;

/// A node on the current path, which has been expanded.
struct Parent<G: Graph> {
    state: G::State,
    last_move: Option<G::Move>,
    g: Cost,
    /// Where its children begin in [`Textbook::waiting`].
    first_waiting: usize,
    /// How many children it has, and how many of them the search has come to.
    children: usize,
    generated: usize,
}

/// A child within the bound, before its turn. Its state is built only then.
struct Child<M, E> {
    /// Its place among all its siblings.
    place: usize,
    step: M,
    estimate: E,
}

/// The stacks of two threads must not share a cache line.
#[repr(align(128))]
pub struct Textbook<'a, G: Graph, H: Heuristic<G>> {
    graph: &'a G,
    heuristic: &'a H,
    formula: FFormula,
    /// The heuristic's kernel, which is offered each subtree first.
    counter: Option<Box<dyn SubtreeCounter<G> + 'a>>,
    /// Whether a trace shows the heuristic's values.
    shows_h: bool,
    path: Vec<Parent<G>>,
    /// The children of the nodes on the path. The last is the next to be visited.
    waiting: Vec<Child<G::Move, H::Estimate>>,
    /// The moves to the parent of the first node on the path, when that is the root of a subtree.
    above: Vec<G::Move>,
    /// The states along those moves, if moves may be free.
    states_above: Vec<G::State>,
    /// The node that was next when the budget ran out.
    interrupted: Option<NodeOf<G, H>>,
    bound: Cost,
    next_bound: Cost,
    claim: Claim,
}

impl<G: Graph, H: Heuristic<G>> Tree<G::Move> for Textbook<'_, G, H> {
    fn search(
        &mut self,
        Iteration { from, bound, budget, .. }: Iteration<G::Move>,
        meter: &mut Meter,
    ) -> Result<Ending<G::Move>, Stop> {
        self.begin(&[], bound);
        let first = self.descend_to(from)?;
        let next = if self.graph.is_goal(&first.state) {
            self.next_node(|more| meter.generate_many(more))
        } else {
            Some(first)
        };
        self.search_from(next, budget, meter)
    }
}

impl<G: Graph, H: Heuristic<G>> Worker<G::Move> for Textbook<'_, G, H> {
    fn search_subtree(
        &mut self,
        subtree: &Subtree<G::Move>,
        (bound, budget): (Cost, u64),
        meter: &mut Meter,
    ) -> Result<Ending<G::Move>, Stop> {
        self.begin(subtree.moves_to_parent(), bound);
        self.search_from(subtree.node.downcast_ref().copied(), budget, meter)
    }

    fn remainder(&mut self) -> Remainder<G::Move> {
        let mut trunk = self.above.clone();
        trunk.extend(self.path.iter().filter_map(|parent| parent.last_move));
        let (trunk, mut subtrees, mut generated) = (Arc::<[_]>::from(trunk), Vec::new(), 0);
        let (mut next, first_length) = (self.interrupted.take(), self.path.len());
        while let Some(node) = next {
            // The trunk has lost a move for each node that has left the path.
            let depth = trunk.len() - (first_length - self.path.len());
            subtrees.push(Subtree { generated, trunk: trunk.clone(), depth, node: Box::new(node) });
            generated = 0;
            next = self.next_node(|more| generated += more);
        }
        Remainder { subtrees, generated, next_bound: self.next_bound }
    }
}

impl<'a, G: Graph, H: Heuristic<G>> Textbook<'a, G, H> {
    pub fn new(graph: &'a G, heuristic: &'a H, formula: FFormula, meter: &Meter) -> Self {
        let (path, waiting, claim) = (Vec::new(), Vec::new(), meter.budget().empty_claim());
        let (shows_h, bound, next_bound) = (true, 0, Cost::MAX);
        let (above, interrupted) = (Vec::new(), None);
        Self {
            graph,
            heuristic,
            formula,
            counter: None,
            shows_h,
            path,
            waiting,
            above,
            states_above: Vec::new(),
            interrupted,
            bound,
            next_bound,
            claim,
        }
    }

    /// The same for a search whose heuristic is only a device, and no part of its trace.
    pub fn blind(self) -> Self {
        Self { shows_h: false, ..self }
    }

    /// The same with the heuristic's kernel, if it has one.
    pub fn with_kernel(self) -> Self {
        Self { counter: self.heuristic.subtree_counter(self.graph), ..self }
    }

    pub fn has_kernel(&self) -> bool {
        self.counter.is_some()
    }

    fn begin(&mut self, above: &[G::Move], bound: Cost) {
        (self.bound, self.next_bound) = (bound, Cost::MAX);
        self.path.clear();
        self.waiting.clear();
        above.clone_into(&mut self.above);
        if self.graph.may_have_free_moves() {
            self.states_above = vec![self.graph.start()];
            for (depth, &step) in above.iter().enumerate() {
                self.states_above.push(self.graph.after(&self.states_above[depth], step));
            }
        }
    }

    /// Expands `next`, and then the nodes that follow it in depth-first order.
    #[inline(never)]
    fn search_from(
        &mut self,
        mut next: Option<NodeOf<G, H>>,
        mut budget: u64,
        meter: &mut Meter,
    ) -> Result<Ending<G::Move>, Stop> {
        while let Some(node) = next {
            if self.graph.is_goal(&node.state) {
                let moves = self.path.iter().map(|parent| parent.last_move).chain([node.last_move]);
                return Ok(Ending::Goal(
                    self.above.iter().copied().chain(moves.flatten()).collect(),
                ));
            }
            if budget == 0 {
                self.interrupted = Some(node);
                return Ok(Ending::OverBudget);
            }
            if !(self.has_kernel() && self.count_subtree(node, &mut budget, meter)?) {
                budget -= 1;
                meter.expand()?;
                meter.trace_in(self.graph, || {
                    let h = self.shows_h.then(|| node.estimate.value());
                    let visit = Visit::new(node.state, node.last_move, node.g, h);
                    visit.with_lists(self.path.len() + 1, 0)
                });
                self.expand(node)?;
            }
            next = self.next_node(|more| meter.generate_many(more));
        }
        Ok(Ending::Exhausted { next_bound: self.next_bound })
    }

    /// Offers the kernel all that lies below `node`, and says whether it has counted that.
    #[cold]
    fn count_subtree(
        &mut self,
        node: NodeOf<G, H>,
        budget: &mut u64,
        meter: &mut Meter,
    ) -> Result<bool, Stop> {
        let (root, room) = ((&node.state, node.last_move), self.bound.saturating_sub(node.g));
        let most = meter.expansions_left().min(*budget);
        let Some(subtree) = self.counter.as_mut().and_then(|it| it.count(root, room, most)) else {
            return Ok(false);
        };
        meter.add(subtree.counts)?;
        *budget -= subtree.counts.expanded;
        self.next_bound = self.next_bound.min(subtree.least_pruned.saturating_add(node.g));
        Ok(true)
    }

    /// Puts `node` on the path, and its children within the bound in waiting. Nodes are passed by value
    /// so that they stay in registers.
    #[inline(always)]
    fn expand(&mut self, node: NodeOf<G, H>) -> Result<(), Stop> {
        let Node { state, last_move, g, estimate } = node;
        let (graph, first_waiting) = (self.graph, self.waiting.len());
        // The heuristic prunes by g + h. Under a weight it keeps every child, and they are pruned here.
        // So they are where cycles are pruned, since a child on its own path must not set the next bound.
        let prunes_here = self.formula != FFormula::Plain || graph.may_have_free_moves();
        let room = if prunes_here { Cost::MAX } else { self.bound.saturating_sub(g) };
        let keep = |place, step, estimate: H::Estimate| {
            if graph.may_have_free_moves() {
                let (child, path) = (graph.after(&state, step), self.path.iter().rev());
                let mut ancestors = path.map(|it| &it.state).chain(&self.states_above);
                if child == state || ancestors.any(|ancestor| *ancestor == child) {
                    return;
                }
            }
            if prunes_here {
                let f = self.formula.f(g + graph.cost(&state, step), estimate.value());
                if f > self.bound {
                    self.next_bound = self.next_bound.min(f);
                    return;
                }
            }
            self.waiting.push(Child { place, step, estimate });
        };
        let sifted =
            self.heuristic.children_within(graph, (&state, last_move), &estimate, room, keep);
        self.next_bound = self.next_bound.min(sifted.least_pruned.saturating_add(g));
        self.waiting[first_waiting..].reverse();
        if self.path.len() == self.path.capacity() {
            self.grow()?;
        }
        let children = sifted.children;
        self.path.push(Parent { state, last_move, g, first_waiting, children, generated: 0 });
        Ok(())
    }

    /// Doubles the room for the path, and claims it with as much again for waiting children.
    #[cold]
    fn grow(&mut self) -> Result<(), Stop> {
        let parents = (2 * self.path.len()).max(8);
        let children = 2 * self.waiting.capacity();
        self.claim.resize(
            parents * size_of::<Parent<G>>()
                + children * size_of::<Child<G::Move, H::Estimate>>()
                + self.counter.as_ref().map_or(0, |counter| counter.bytes()),
        )?;
        self.path.try_reserve_exact(parents - self.path.len()).map_err(|_| Stop::MemoryLimit)
    }

    /// Generates children up to the next one within the bound, backing up where there is none.
    /// `count` is told how many it has generated.
    #[inline(always)]
    fn next_node(&mut self, mut count: impl FnMut(u64)) -> Option<NodeOf<G, H>> {
        while let Some(parent) = self.path.last_mut() {
            let is_waiting = self.waiting.len() > parent.first_waiting;
            let child = self.waiting.pop_if(|_| is_waiting);
            let reached = child.as_ref().map_or(parent.children, |child| child.place + 1);
            count((reached - parent.generated) as u64);
            parent.generated = reached;
            if let Some(Child { step, estimate, .. }) = child {
                let state = self.graph.after(&parent.state, step);
                let g = parent.g + self.graph.cost(&parent.state, step);
                return Some(Node { state, last_move: Some(step), g, estimate });
            }
            self.path.pop();
        }
        None
    }

    /// Sets the stack as it stands when the node at the end of `moves` has just been generated.
    fn descend_to(&mut self, moves: &[G::Move]) -> Result<NodeOf<G, H>, Stop> {
        let (graph, state) = (self.graph, self.graph.start());
        let estimate = self.heuristic.estimate(graph, &state);
        let mut node = Node { state, last_move: None, g: 0, estimate };
        for &step in moves {
            self.expand(node)?;
            let Node { state, last_move, g, estimate } = node;
            let place =
                graph.moves_in_tree(&state, last_move).take_while(|&other| other != step).count();
            let parent = self.path.last_mut().expect("it was just expanded");
            parent.generated = place + 1;
            let siblings = &self.waiting[parent.first_waiting..];
            let later = siblings.iter().filter(|child| child.place > place).count();
            self.waiting.truncate(parent.first_waiting + later);
            node = Node {
                state: graph.after(&state, step),
                last_move: Some(step),
                g: g + graph.cost(&state, step),
                estimate: self.heuristic.estimate_child(graph, &state, &estimate, step),
            };
        }
        Ok(node)
    }
}
