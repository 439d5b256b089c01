//! Pattern databases for tiles with costs.

use npuz_core::graph::Cost;
use npuz_core::{Board, Cell, Listener, Shape, Slide, State, Stop};

use crate::group::{self, Group};
use crate::pattern::Weights;
use crate::{Cache, MAX_CELLS, Partition, Reflect};

/// The weight of a group's dearest tile, if its cost is too large to be its weight. An entry then
/// has room for eight detours of that tile.
const DEAREST: Cost = 30;

/// What the tiles of each group must pay, beyond their Manhattan distances, to get round each other.
/// Added to the weighted Manhattan distance it is admissible, but not consistent.
///
/// Tables count in small whole *weights*. Whole costs are their own weights. Real ones are rounded
/// down to thirtieths of their group's highest.
#[derive(Clone, Debug)]
pub struct WeightedDatabase {
    shape: Shape,
    /// Each group, with what a unit of its entries costs.
    groups: Vec<(Group, Cost)>,
    /// By tile.
    group_of: [u8; MAX_CELLS],
}

impl WeightedDatabase {
    /// As [`PatternDatabase::new`](crate::PatternDatabase::new), with a cost for each tile.
    pub fn new(
        goal: &Board,
        costs: &[Cost],
        partition: &Partition,
        reflect: Reflect,
        cache: &Cache,
        listener: &Listener,
    ) -> Result<Self, Stop> {
        if reflect == Reflect::On {
            return Err(Stop::Unsupported(
                "reflection exchanges tiles of different costs, so it would overestimate; \
                 leave out reflect=on"
                    .to_owned(),
            ));
        }
        let (mut weights, mut units) = (Weights::default(), Vec::new());
        let mut group_of = [0; MAX_CELLS];
        for (homes, nth) in partition.homes(goal)?.into_iter().zip(0..) {
            let cost = |home| costs[goal.tile(home).index()];
            let unit = (homes.iter().map(cost).max().unwrap_or(0) / DEAREST).max(1);
            for home in homes.iter() {
                weights[home.index()] = (cost(home) / unit) as u8;
                group_of[goal.tile(home).index()] = nth;
            }
            // A detour is a move away and a move back.
            units.push(2 * unit);
        }
        let (patterns, frames): (Vec<_>, Vec<_>) =
            group::patterns(partition, goal, Some(weights))?.into_iter().unzip();
        let tables = cache.tables(partition, &patterns, listener)?;
        let parts = patterns.into_iter().zip(frames).zip(tables);
        let groups = parts.map(|((pattern, frame), table)| Group::new(goal, pattern, frame, table));
        Ok(Self { shape: goal.shape(), groups: groups.zip(units).collect(), group_of })
    }

    /// The cost of the detours of all groups.
    pub fn total<S: State>(&self, state: &S) -> Cost {
        let cells = self.cells_by_tile(state);
        (0..self.groups.len()).map(|group| self.detours(group, &cells)).sum()
    }

    /// An estimate that includes the detours of `parent`, with those after `slide` in their place.
    pub fn after<S: State>(&self, estimate: Cost, parent: &S, slide: Slide) -> Cost {
        let group = self.group_of[slide.tile.index()].into();
        let mut cells = self.cells_by_tile(parent);
        let before = self.detours(group, &cells);
        cells[slide.tile.index()] = slide.to;
        estimate + self.detours(group, &cells) - before
    }

    #[inline]
    fn cells_by_tile<S: State>(&self, state: &S) -> [Cell; MAX_CELLS] {
        let mut cells = [Cell(0); MAX_CELLS];
        for cell in self.shape.cells() {
            cells[state.tile(cell).index()] = cell;
        }
        cells
    }

    #[inline]
    fn detours(&self, group: usize, cells: &[Cell]) -> Cost {
        let (group, unit) = &self.groups[group];
        Cost::from(group.table.entries()[group.index(cells)]) * unit
    }
}
