//! One side of a large search, whose layers are made and compared an [nblock](crate::nblocks) at a time.

use npuz_core::{Counts, Meter, Moves, Node, Problem, State, Step, Stop, Tagged};
use npuz_layers::Layers;
use npuz_store::{Buffer, Table};

use crate::nblocks::{AbstractState, Abstraction, Nblocks};
use crate::tuned::Side;

/// Parents whose children are made before they are looked up.
const BATCH: usize = 1024;

/// One move from every state of one nblock.
#[derive(Clone, Copy)]
struct AbstractEdge {
    from: AbstractState,
    step: Step,
    to: AbstractState,
    /// The number of the nblock `from`.
    nblock: usize,
}

pub struct StructuredSide<S> {
    abstraction: Abstraction,
    /// The first layers, which are kept for the path.
    near_root: Layers<S>,
    /// The last two of those again, and then the deeper ones.
    layers: Vec<Nblocks<S>>,
}

impl<S: State> StructuredSide<S> {
    /// Takes over from `near_root`, which has expanded its root.
    pub fn new(
        near_root: Layers<S>,
        abstraction: Abstraction,
        meter: &Meter,
    ) -> Result<Self, Stop> {
        let depths = near_root.depth() - 1..=near_root.depth();
        let layers =
            depths.map(|depth| Nblocks::sorted(near_root.layer(depth), &abstraction, meter));
        Ok(Self { abstraction, layers: layers.collect::<Result<_, _>>()?, near_root })
    }

    fn last(&self) -> &Nblocks<S> {
        &self.layers[self.layers.len() - 1]
    }

    /// Every move from every nblock of the last layer, by the nblock that it leads to.
    fn edges(&self, problem: &Problem<S>, meter: &Meter) -> Result<Buffer<AbstractEdge>, Stop> {
        let mut edges = Buffer::new(meter.budget());
        for (nblock, from) in self.last().keys().enumerate() {
            for &step in problem.steps_from(from.blank(), None) {
                edges.push(AbstractEdge { from, step, to: from.after(step), nblock })?;
            }
        }
        edges.sort_unstable_by_key(|edge| (edge.to, edge.from));
        Ok(edges)
    }

    /// The first parent of a state in `frontier`, by its place in the last layer, and the step.
    fn first_meeting(
        &self,
        edges: &[AbstractEdge],
        frontier: &Nblocks<S>,
        meter: &Meter,
    ) -> Result<Option<(usize, Step)>, Stop> {
        let (mut table, mut meetings) = (Table::new(meter), Vec::new());
        for group in edges.chunk_by(|a, b| a.to == b.to) {
            let others = frontier.get(group[0].to);
            if others.is_empty() {
                continue;
            }
            meter.pulse().check()?;
            refill(&mut table, others, 0)?;
            for edge in group {
                // A move that undoes the last one leads two layers back, where no meeting was.
                let meets =
                    |place: &usize| table.get(edge.child(self.last().states()[*place])).is_some();
                let place = self.last().places(edge.nblock).find(meets);
                meetings.extend(place.map(|place| (place, edge.step)));
            }
        }
        Ok(meetings.into_iter().min_by_key(|&(place, step)| (place, step.direction)))
    }

    fn next_layer(
        &self,
        problem: &Problem<S>,
        edges: &[AbstractEdge],
        meter: &mut Meter,
    ) -> Result<Nblocks<S>, Stop> {
        let (grandparents, last) = (&self.layers[self.layers.len() - 2], self.last());
        let (mut next, mut table) = (Nblocks::new(meter), Table::new(meter));
        let mut children = vec![Tagged::default(); BATCH];
        for group in edges.chunk_by(|a, b| a.to == b.to) {
            let parents = group.iter().map(|edge| last.places(edge.nblock).len()).sum();
            refill(&mut table, grandparents.get(group[0].to), parents)?;
            for edge in group {
                // A parent counts as expanded with the first of its moves.
                let is_first = problem.steps_from(edge.from.blank(), None)[0] == edge.step;
                for parents in last.states()[last.places(edge.nblock)].chunks(BATCH) {
                    let made = edge.make_children(parents, &mut children);
                    let expanded = if is_first { parents.len() as u64 } else { 0 };
                    meter.add(Counts { expanded, generated: made as u64 })?;
                    let mut kept = 0;
                    for place in 0..made {
                        children[kept] = children[place];
                        kept += usize::from(table.insert(children[place], ())?);
                    }
                    next.extend(&children[..kept])?;
                }
            }
            next.close(group[0].to)?;
        }
        Ok(next)
    }
}

impl<S: State> Side<S> for StructuredSide<S> {
    fn width(&self) -> usize {
        self.last().len()
    }

    fn expand(
        &mut self,
        problem: &Problem<S>,
        far: Option<&Self>,
        meter: &mut Meter,
    ) -> Result<Option<(S, Moves)>, Stop> {
        let edges = self.edges(problem, meter)?;
        if let Some(far) = far
            && let Some((place, step)) = self.first_meeting(&edges, far.last(), meter)?
        {
            let (earlier, later) = self.last().states().split_at(place);
            let parent = Node::from(later[0]);
            let steps = problem.steps(&parent).iter();
            let siblings = steps.take_while(|&&sibling| sibling != step).count() as u64;
            meter.add(counts_of(problem, earlier))?;
            meter.add(Counts { expanded: 1, generated: siblings + 1 })?;
            let moves = self.moves_to(problem, parent.state).then(&[step.direction]);
            return Ok(Some((parent.after(step).state, moves)));
        }
        let next = self.next_layer(problem, &edges, meter)?;
        self.layers.push(next);
        Ok(None)
    }

    fn moves_to(&self, problem: &Problem<S>, state: S) -> Moves {
        let (mut node, mut backwards) = (Node::root(state), Vec::new());
        for layer in self.layers[2..].iter().rev() {
            let nblock = layer.get(self.abstraction.key(node.state));
            let stored = nblock.iter().find(|stored| stored.same_state(node.tagged()));
            let direction =
                stored.expect("a state of the path is in its layer").last_move().opposite();
            let to =
                problem.shape().neighbour(node.blank, direction).expect("a legal move led here");
            node = node.after(Step { direction, to });
            backwards.push(direction);
        }
        self.near_root.moves_to(problem, node.state).then(&Moves::from(backwards).reversed())
    }
}

impl AbstractEdge {
    #[inline]
    fn child<S: State>(&self, parent: Tagged<S>) -> Tagged<S> {
        let node = Node { state: parent.state(), blank: self.from.blank(), last_move: None };
        node.after(self.step).tagged()
    }

    /// Writes the children of the parents whose last move this does not undo, and counts them.
    #[inline]
    fn make_children<S: State>(&self, parents: &[Tagged<S>], children: &mut [Tagged<S>]) -> usize {
        let (undone, mut made) = (self.step.direction.opposite(), 0);
        for &parent in parents {
            children[made] = self.child(parent);
            made += usize::from(parent.last_move() != undone);
        }
        made
    }
}

/// Makes `table` hold just `states`, with room for `more`.
fn refill<S: State>(table: &mut Table<S>, states: &[Tagged<S>], more: usize) -> Result<(), Stop> {
    // In the cache, time goes on the mispredicted branches of full lines, so keep those rare.
    table.reset(2 * states.len() + more * 3 / 2)?;
    states.iter().try_for_each(|&state| table.insert(state, ()).map(drop))
}

fn counts_of<S: State>(problem: &Problem<S>, parents: &[Tagged<S>]) -> Counts {
    let children = parents.iter().map(|&parent| problem.steps(&parent.into()).len() as u64);
    Counts { expanded: parents.len() as u64, generated: children.sum() }
}
