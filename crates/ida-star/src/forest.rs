//! The rest of an iteration as a list of subtrees, and a search of it in the textbook's order.

use std::hint::select_unpredictable;

use npuz_core::{Child, Cost, Counts, Estimate, Heuristic, Move, Node, Problem, State};

/// The moves that a subtree remembers, at two bits each.
pub const REMEMBERED: Cost = 32;

/// A node within the bound, which the recursion has generated but not yet expanded.
#[derive(Clone, Copy)]
pub struct Subtree<S, M> {
    pub node: Node<S>,
    pub estimate: Estimate<M>,
    pub g: Cost,
    /// The first moves after [`Expander::origin`].
    path: u64,
    /// What the recursion counts between the end of this subtree and the next in the forest.
    pub after: Counts,
}

/// Subtrees as a stack: the last is the one that the recursion reaches first.
pub type Forest<S, M> = Vec<Subtree<S, M>>;

impl<S, M> Subtree<S, M> {
    pub fn root(node: Node<S>, estimate: Estimate<M>, g: Cost) -> Self {
        Self { node, estimate, g, path: 0, after: Counts::default() }
    }

    pub fn f(&self) -> Cost {
        self.g + self.estimate.value
    }

    /// The moves that it remembers, if it lies `depth` below the origin.
    pub fn first_moves(&self, depth: Cost) -> impl Iterator<Item = Move> {
        (0..depth.min(REMEMBERED)).map(|index| Move::from_bits((self.path >> (2 * index)) as u8))
    }
}

/// What a child's subtree needs besides its [`Child`].
#[derive(Clone, Copy)]
struct Arrival {
    direction: Move,
    g: Cost,
    path: u64,
    after: Counts,
}

/// Replaces subtrees by their children's, and keeps the recursion's counts in between.
pub struct Expander<'a, S, H: Heuristic> {
    pub problem: &'a Problem<'a, S>,
    pub heuristic: &'a H,
    pub bound: Cost,
    /// The least f that has been pruned, or [`Cost::MAX`].
    pub next_bound: Cost,
    /// The depth from which subtrees remember their moves.
    pub origin: Cost,
    /// How many subtrees [`Expander::walk`] expands at once.
    pub width: usize,
    children: Vec<Child<S, H::Memo>>,
    arrivals: Vec<Arrival>,
}

impl<'a, S: State, H: Heuristic> Expander<'a, S, H> {
    pub fn new(problem: &'a Problem<'a, S>, heuristic: &'a H) -> Self {
        let (children, arrivals) = (Vec::new(), Vec::new());
        Self {
            problem,
            heuristic,
            bound: 0,
            next_bound: Cost::MAX,
            origin: 0,
            width: 1,
            children,
            arrivals,
        }
    }

    /// The bytes that it holds, with `forest`.
    pub fn bytes(&self, forest: &Forest<S, H::Memo>) -> usize {
        forest.capacity() * size_of::<Subtree<S, H::Memo>>()
            + self.children.capacity() * size_of::<(Child<S, H::Memo>, Arrival)>()
    }

    /// Searches `forest` up to the goal, and hands `count` exactly what the recursion counts.
    ///
    /// Subtrees past the first are expanded ahead of their turn. Their counts wait in `after`, and
    /// are dropped if the goal comes first, which wastes at most `width` nodes for each level.
    pub fn walk<E>(
        &mut self,
        forest: &mut Forest<S, H::Memo>,
        mut count: impl FnMut(Counts) -> Result<(), E>,
    ) -> Result<Option<Subtree<S, H::Memo>>, E> {
        loop {
            let first = forest.iter().rev().take(self.width);
            match first.take_while(|subtree| !self.problem.is_goal(&subtree.node.state)).count() {
                0 => return Ok(forest.pop()),
                parents => count(self.expand(forest, parents))?,
            }
        }
    }

    /// Expands once each subtree whose f is `f`, and returns the counts that then precede the forest.
    pub fn expand_at(&mut self, forest: &mut Forest<S, H::Memo>, f: Cost) -> Counts {
        let mut later = Counts::default();
        for mut subtree in std::mem::replace(forest, Vec::with_capacity(forest.capacity())) {
            subtree.after += std::mem::take(&mut later);
            forest.push(subtree);
            if subtree.f() == f && !self.problem.is_goal(&subtree.node.state) {
                later = self.expand(forest, 1);
            }
        }
        later
    }

    /// Expands the first `parents` subtrees, and returns the counts that then precede the forest.
    /// It works from the last child to the first, so that counts flow to the subtree before them.
    #[inline]
    fn expand(&mut self, forest: &mut Forest<S, H::Memo>, parents: usize) -> Counts {
        let mut kept = forest.len() - parents;
        self.children.clear();
        self.arrivals.clear();
        let mut after = Counts::default();
        for parent in &forest[kept..] {
            after += parent.after;
            let place = 1_u64.checked_shl(2 * (parent.g - self.origin)).unwrap_or(0);
            for &step in self.problem.steps(&parent.node).iter().rev() {
                let (slide, direction) = (parent.node.slide(step), step.direction);
                let state = parent.node.state.after(slide);
                self.children.push(Child { state, slide, estimate: parent.estimate });
                let path = parent.path + place * direction as u64;
                self.arrivals.push(Arrival { direction, g: parent.g + 1, path, after });
                after = Counts { expanded: 0, generated: 1 };
            }
            after.expanded += 1;
        }
        self.heuristic.step_all(&mut self.children);

        // Every child is written and only some are kept, since pruning is too irregular to predict.
        forest.resize(forest.len().max(kept + self.children.len()), forest[kept]);
        let (mut later, mut next_bound) = (Counts::default(), self.next_bound);
        for (child, arrival) in self.children.iter().zip(&self.arrivals) {
            let Arrival { direction, g, path, after } = *arrival;
            let node =
                Node { state: child.state, blank: child.slide.from, last_move: Some(direction) };
            later += after;
            forest[kept] = Subtree { node, estimate: child.estimate, g, path, after: later };
            let f = child.estimate.value.saturating_add(g);
            let within = f <= self.bound;
            kept += usize::from(within);
            later.expanded = select_unpredictable(within, 0, later.expanded);
            later.generated = select_unpredictable(within, 0, later.generated);
            next_bound = next_bound.min(select_unpredictable(within, Cost::MAX, f));
        }
        forest.truncate(kept);
        self.next_bound = next_bound;
        later + after
    }
}
