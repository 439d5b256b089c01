//! One side of a breadth-first search of tiles, a whole layer at a time. The tuned paths of `bfs` and
//! `bidir-bfs` are both made of these.

use npuz_core::{Counts, Meter, Moves, Node, Problem, State, Stop, Tagged};
use npuz_store::{Buffer, Table};

/// Parents whose children are made before they are looked at.
const BATCH: usize = 256;

/// The states around a root, by depth and in the order of a first-in, first-out queue.
///
/// The graph is bipartite, so a child can repeat only its own layer or its grandparents'. Only those
/// two are ever hashed, in a table of the right size; older layers are plain arrays.
pub struct Layers<S> {
    root: Node<S>,
    /// Every layer, one after the other.
    states: Buffer<Tagged<S>>,
    /// Where each layer begins in `states`, and where the last ends.
    bounds: Vec<usize>,
    /// The last layer and the one two before it.
    recent: Table<S>,
}

impl<S: State> Layers<S> {
    /// The layer that holds only `root`, which is counted as generated.
    pub fn new(root: Node<S>, meter: &mut Meter) -> Result<Self, Stop> {
        meter.generate();
        let (mut states, mut recent) = (Buffer::new(meter.budget()), Table::new(meter));
        states.push(root.tagged())?;
        recent.insert(root.tagged(), ())?;
        Ok(Self { root, states, bounds: vec![0, 1], recent })
    }

    /// The depth of the last layer.
    pub fn depth(&self) -> usize {
        self.bounds.len() - 2
    }

    /// The number of states in the last layer.
    pub fn width(&self) -> usize {
        self.layer(self.depth()).len()
    }

    /// The states of one depth.
    pub fn layer(&self, depth: usize) -> &[Tagged<S>] {
        &self.states[self.bounds[depth]..self.bounds[depth + 1]]
    }

    /// The first of `states` that is in the last layer or the one two before it.
    pub fn first_known(&self, states: &[Tagged<S>]) -> Option<usize> {
        (0..states.len()).find(|&index| {
            self.recent.prefetch_ahead(states, index, |&state| state);
            self.recent.get(states[index]).is_some()
        })
    }

    /// Expands the last layer, and shows the children to `find` a batch at a time. If that picks
    /// one, the counts stop at that child and the result is the child and the moves to it.
    /// Otherwise the new children become the last layer.
    pub fn expand(
        &mut self,
        problem: &Problem<S>,
        meter: &mut Meter,
        find: impl Fn(&[Tagged<S>]) -> Option<usize>,
    ) -> Result<Option<(S, Moves)>, Stop> {
        let (depth, end) = (self.depth(), self.states.len());
        let mut children = Vec::with_capacity(4 * BATCH.min(self.width()));
        for first in (self.bounds[depth]..end).step_by(BATCH) {
            let parents = &self.states[first..end.min(first + BATCH)];
            let nodes =
                parents.iter().map(|&state| if depth == 0 { self.root } else { state.into() });
            children.clear();
            for node in nodes.clone() {
                children.extend(problem.steps(&node).iter().map(|&step| node.after(step).tagged()));
            }
            if let Some(index) = find(&children) {
                let mut made = 0;
                let expanded = nodes.take_while(|node| {
                    let needed = made <= index;
                    made += problem.steps(node).len();
                    needed
                });
                meter.add(Counts {
                    expanded: expanded.count() as u64,
                    generated: index as u64 + 1,
                })?;
                let child = children[index];
                return Ok(Some((child.state(), self.path(problem, child, depth + 1))));
            }
            meter
                .add(Counts { expanded: parents.len() as u64, generated: children.len() as u64 })?;
            self.states.extend_from_slice(&children)?;
        }
        self.close_layer(meter)?;
        Ok(None)
    }

    /// Drops the repeats among the children that follow the last layer, and makes a layer of the rest.
    fn close_layer(&mut self, meter: &Meter) -> Result<(), Stop> {
        let depth = self.depth();
        let grandparents = self.bounds[depth.saturating_sub(1)]..self.bounds[depth];
        let (older, children) = self.states.split_at_mut(self.bounds[depth + 1]);
        let grandparents = &mut older[grandparents];
        self.recent.reset(grandparents.len() + children.len())?;
        keep_new(&mut self.recent, grandparents, meter)?;
        let kept = keep_new(&mut self.recent, children, meter)?;
        let end = older.len() + kept;
        self.states.truncate(end);
        self.bounds.push(end);
        Ok(())
    }

    /// The moves from the root to a state of the last layer.
    ///
    /// # Panics
    /// If `state` is not in that layer.
    pub fn moves_to(&self, problem: &Problem<S>, state: S) -> Moves {
        self.path(problem, self.find(self.depth(), state), self.depth())
    }

    fn path(&self, problem: &Problem<S>, end: Tagged<S>, end_depth: usize) -> Moves {
        let mut depths = (0..=end_depth).rev();
        problem.path(self.root.state, end.state(), |state| match depths.next() {
            Some(depth) if depth < end_depth => self.find(depth, state).last_move(),
            _ => end.last_move(),
        })
    }

    /// One pass over each layer costs little beside the search, and spares a table of them all.
    fn find(&self, depth: usize, state: S) -> Tagged<S> {
        let wanted = Tagged::new(state, Default::default());
        let found = self.layer(depth).iter().find(|known| known.same_state(wanted));
        *found.expect("a state on the path is in the layer of its depth")
    }
}

/// Adds `states` to `table`, moves those that were new to the front, and returns their number.
fn keep_new<S: State>(
    table: &mut Table<S>,
    states: &mut [Tagged<S>],
    meter: &Meter,
) -> Result<usize, Stop> {
    const STATES_PER_CHECK: usize = 1 << 16;
    let mut kept = 0;
    for index in 0..states.len() {
        if (index + 1) % STATES_PER_CHECK == 0 {
            meter.pulse().check()?;
        }
        table.prefetch_ahead(states, index, |&state| state);
        states[kept] = states[index];
        kept += usize::from(table.insert(states[index], ())?);
    }
    Ok(kept)
}
