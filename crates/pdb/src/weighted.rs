//! Pattern databases for tiles with costs.

use npuz_core::graph::Cost;
use npuz_core::{Board, Cell, Listener, Shape, Slide, State, Stop};

use crate::group::{self, Group};
use crate::{Cache, MAX_CELLS, Partition, Reflect};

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
        let (mut units, mut group_of) = (Vec::new(), [0; MAX_CELLS]);
        for (homes, nth) in partition.homes(goal)?.into_iter().zip(0..) {
            homes.iter().for_each(|home| group_of[goal.tile(home).index()] = nth);
            // A detour is a move away and a move back.
            units.push(2 * group::unit_of_weight(goal, homes, costs));
        }
        let (patterns, frames): (Vec<_>, Vec<_>) =
            group::patterns(partition, goal, Some(costs))?.into_iter().unzip();
        let tables = cache.tables(partition, &patterns, listener)?;
        let parts = patterns.into_iter().zip(frames).zip(tables);
        let groups = parts.map(|((pattern, frame), table)| Group::new(goal, pattern, frame, table));
        Ok(Self { shape: goal.shape(), groups: groups.zip(units).collect(), group_of })
    }

    /// The largest entry of each group's table, in the order of the partition.
    pub fn largest_entries(&self) -> Vec<u32> {
        self.groups.iter().map(|(group, _)| group.table.largest_entry().into()).collect()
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
