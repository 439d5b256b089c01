//! A best-first search from one end, which takes tied states in batches so that their cache misses
//! overlap.

use npuz_core::{Cost, Direction, Expansion, Meter, Moves, Node, Problem, State, Stop, Tagged};
use npuz_store::{Buckets, End, Priority, Table};

use crate::{Meeting, Order};

/// A batch is at most this share of the expansions so far, which bounds what it adds to a search
/// that could have ended within it. Up to this many expansions, states go one at a time.
const SHARE: u64 = 2048;
const MOST_IN_A_BATCH: u64 = 256;

/// The least g at which a state was reached, and whether it has been expanded there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Label(u16);

impl Label {
    const MOST_G: Cost = (u16::MAX / 2) as Cost;

    #[inline]
    fn new(g: Cost, is_open: bool) -> Self {
        Self((g as u16) << 1 | u16::from(is_open))
    }

    #[inline]
    fn g(self) -> Cost {
        (self.0 >> 1).into()
    }

    #[inline]
    fn is_open(self) -> bool {
        self.0 & 1 == 1
    }
}

/// An entry of the open list. Its g is in its priority.
#[derive(Clone, Copy)]
struct Open<S, E> {
    state: Tagged<S>,
    estimates: E,
}

pub struct Front<S, O: Order> {
    pub order: O,
    pub open_states: u64,
    root: Node<S>,
    direction: Direction,
    /// A state that is reached by a shorter path is added again, and its old entry is passed over.
    open: Buckets<Open<S, O::Estimates>>,
    /// Open and closed states alike, since the other front may meet either.
    reached: Table<S, Label>,
    batch: Vec<Open<S, O::Estimates>>,
    /// The children of the last batch that are new or nearer than before, and their g.
    children: Vec<Open<S, O::Estimates>>,
    children_g: Cost,
}

impl<S: State, O: Order> Front<S, O> {
    pub fn new(
        root: Node<S>,
        direction: Direction,
        order: O,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        let mut front = Self {
            children: vec![Open { state: root.tagged(), estimates: order.start(&root.state) }],
            children_g: 0,
            order,
            open_states: 0,
            root,
            direction,
            open: Buckets::new(meter.budget()),
            reached: Table::new(meter),
            batch: Vec::new(),
        };
        meter.generate();
        front.open_children()?;
        Ok(front)
    }

    pub fn lowest(&self) -> Option<Priority> {
        self.open.lowest()
    }

    /// Turns g into the part of a priority that breaks ties, and back.
    #[inline]
    fn tie(g: Cost) -> Cost {
        if O::DEEPEST_FIRST { Label::MOST_G - g } else { g }
    }

    pub fn expand(&mut self, problem: &Problem<S>, meter: &mut Meter) -> Result<(), Stop> {
        self.children.clear();
        let most = (meter.counts().expanded / SHARE + 1).min(MOST_IN_A_BATCH);
        let Some(priority) = self.open.take(End::Newest, most as usize, &mut self.batch) else {
            return Ok(());
        };
        let g = Self::tie(priority.tie);
        if g == Label::MOST_G {
            return Err(Stop::Unsupported(format!("a front cannot go deeper than {g} moves")));
        }
        for (index, &Open { state, ref estimates }) in self.batch.iter().enumerate() {
            self.reached.prefetch_ahead(&self.batch, index, |entry| entry.state);
            let is_current = |label| label == Label::new(g, true);
            if !self.reached.insert_or_replace(state, Label::new(g, false), is_current)? {
                continue;
            }
            let (node, h) = (if g == 0 { self.root } else { Node::from(state) }, O::h(estimates));
            self.open_states -= 1;
            self.order.left(g, h);
            meter.expand()?;
            meter
                .trace(|| Expansion::new(&node, problem.shape(), g, Some(h)).going(self.direction));
            for &step in problem.steps(&node) {
                meter.generate();
                let child = node.after(step);
                let estimates = self.order.step(estimates, node.slide(step), &child.state);
                self.children.push(Open { state: child.tagged(), estimates });
            }
        }
        self.children_g = g + 1;
        self.open_children()
    }

    /// Opens the children that are new or nearer than before, and forgets the others.
    fn open_children(&mut self) -> Result<(), Stop> {
        let g = self.children_g;
        let mut kept = 0;
        for index in 0..self.children.len() {
            self.reached.prefetch_ahead(&self.children, index, |child| child.state);
            let child = self.children[index];
            let mut replaced = None;
            let beats = |old: Label| {
                replaced = Some(old);
                g < old.g()
            };
            if !self.reached.insert_or_replace(child.state, Label::new(g, true), beats)? {
                continue;
            }
            let h = O::h(&child.estimates);
            match replaced.filter(|old| old.is_open()) {
                Some(old) => self.order.left(old.g(), h),
                None => self.open_states += 1,
            }
            self.order.opened(g, h);
            let cost = O::priority(g, &child.estimates).into();
            self.open.push(Priority { cost, tie: Self::tie(g) }, child)?;
            self.children[kept] = child;
            kept += 1;
        }
        self.children.truncate(kept);
        Ok(())
    }

    /// Improves `best` with the states that the last batch opened and `other` has reached too.
    pub fn meet(&self, other: &Self, best: &mut Option<Meeting<S>>) {
        for (index, &Open { state, .. }) in self.children.iter().enumerate() {
            other.reached.prefetch_ahead(&self.children, index, |child| child.state);
            let Some((_, label)) = other.reached.get(state) else { continue };
            let length = self.children_g + label.g();
            if best.is_none_or(|best| length < best.length) {
                *best = Some(Meeting { state, length });
            }
        }
    }

    /// The moves from the root to a state that it has reached.
    pub fn path_to(&self, state: S, problem: &Problem<S>) -> Moves {
        problem.path(self.root.state, state, |state| self.reached.last_move(state))
    }
}
