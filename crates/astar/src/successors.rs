//! Which children of a state are worth a place in the open list.

use npuz_core::graph::{Cost, Graph};
use npuz_core::{Meter, Stop};
use npuz_store::Buffer;

/// The most states that get an array, which every search has to clear.
const MOST_STATES: usize = 1 << 20;

/// On a map most children were reached as cheaply before. Where one look into an array tells, they
/// are kept out of the open list. Elsewhere a look costs more than dropping them as they leave it.
pub struct Successors<'a, G: Graph> {
    graph: &'a G,
    /// By index, if the graph [has them](Graph::index): the least g so far with its bits inverted,
    /// so that 0 stands for a state that was never reached.
    least_g: Buffer<Cost>,
    moves: Vec<G::Move>,
}

impl<'a, G: Graph> Successors<'a, G> {
    pub fn new(graph: &'a G, root: &G::State, meter: &Meter) -> Result<Self, Stop> {
        let count = graph.index_count().filter(|&count| count <= MOST_STATES).unwrap_or(0);
        let mut least_g = Buffer::zeroed(count, meter.budget())?;
        if count > 0 {
            least_g[graph.index(root)] = !0;
        }
        Ok(Self { graph, least_g, moves: Vec::new() })
    }

    /// Counts all children of `state` as generated, and gives the moves to those that are worth it.
    #[inline(always)]
    pub fn generate(
        &mut self,
        state: &G::State,
        last_move: Option<G::Move>,
        g: Cost,
        meter: &mut Meter,
    ) -> &[G::Move] {
        let (graph, least_g, mut kept) = (self.graph, &mut self.least_g[..], 0);
        let has_array = graph.index_count().is_some() && !least_g.is_empty();
        for step in graph.moves_after(state, last_move) {
            meter.generate();
            // Every move is written and only some are counted, which leaves no branch to mispredict.
            match self.moves.get_mut(kept) {
                Some(place) => *place = step,
                None => self.moves.push(step),
            }
            let is_kept = !has_array || {
                let least = &mut least_g[graph.index(&graph.after(state, step))];
                let (old, new) = (*least, !(g + graph.cost(state, step)));
                *least = old.max(new);
                new > old
            };
            kept += usize::from(is_kept);
        }
        &self.moves[..kept]
    }
}
