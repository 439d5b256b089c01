//! Which children of a state are worth a place in the open list.

use npuz_core::graph::{Cost, Graph};
use npuz_core::{Counts, Meter, Stop};
use npuz_store::Buffer;

/// The most states that get an array, which every search has to clear.
const MOST_STATES: usize = 1 << 20;
/// The most children of one state that are looked up in it. Any others are all kept.
const SIFTED: usize = 32;

/// On a map most children were reached as cheaply before. Where one look into an array tells, they
/// are kept out of the open list. Elsewhere a look costs more than dropping them as they leave it.
pub struct Successors<'a, G: Graph> {
    graph: &'a G,
    /// By index, if the graph [has them](Graph::index): the least g so far with its bits inverted,
    /// so that 0 stands for a state that was never reached.
    least_g: Buffer<Cost>,
}

impl<'a, G: Graph> Successors<'a, G> {
    pub fn new(graph: &'a G, root: &G::State, meter: &Meter) -> Result<Self, Stop> {
        let count = graph.index_count().filter(|&count| count <= MOST_STATES).unwrap_or(0);
        let mut least_g = Buffer::zeroed(count, meter.budget())?;
        if count > 0 {
            least_g[graph.index(root)] = !0;
        }
        Ok(Self { graph, least_g })
    }

    /// Hands `open` the moves to those children of `state` that are worth it, and counts them all.
    #[inline(always)]
    pub fn generate(
        &mut self,
        (state, last_move, g): (&G::State, Option<G::Move>, Cost),
        mut open: impl FnMut(G::Move) -> Result<(), Stop>,
    ) -> Result<Counts, Stop> {
        let (graph, mut first) = (self.graph, [G::Move::default(); SIFTED]);
        let (mut moves, mut kept, mut count) = (graph.moves_after(state, last_move).fuse(), 0, 0);
        if graph.index_count().is_some() && !self.least_g.is_empty() {
            (kept, count) = sift(graph, (state, g), &mut moves, &mut self.least_g, &mut first);
        }
        loop {
            let step = if kept != 0 {
                first[kept.trailing_zeros() as usize % SIFTED]
            } else if let Some(step) = moves.next() {
                count += 1;
                step
            } else {
                return Ok(Counts { expanded: 0, generated: count });
            };
            kept &= kept.wrapping_sub(1);
            open(step)?;
        }
    }
}

/// Moves up to [`SIFTED`] of `moves` to `first`. Returns a bit for each that leads to a state more
/// cheaply than any before, which leaves no branch to mispredict, and how many they are in all.
#[inline(always)]
fn sift<G: Graph>(
    graph: &G,
    (state, g): (&G::State, Cost),
    moves: &mut impl Iterator<Item = G::Move>,
    least_g: &mut [Cost],
    first: &mut [G::Move; SIFTED],
) -> (u32, u64) {
    let (mut kept, mut count) = (0, 0);
    for (place, step) in first.iter_mut().zip(moves) {
        let least = &mut least_g[graph.index(&graph.after(state, step))];
        let (old, new) = (*least, !(g + graph.cost(state, step)));
        (*place, *least) = (step, old.max(new));
        kept |= u32::from(new > old) << count;
        count += 1;
    }
    (kept, count)
}
