//! How the tiles of one group are looked up in the table of their pattern.

use std::sync::Arc;

use npuz_core::graph::Cost;
use npuz_core::structure::Lookup;
use npuz_core::{Board, Cell, Shape, Stop, Tile};

use crate::Partition;
use crate::cell_set::CellSet;
use crate::numbering::{Numbering, Placement};
use crate::pattern::Pattern;
use crate::symmetry::Symmetry;
use crate::table::Table;

/// The pattern of each group, with the symmetry that turns the board into the pattern's.
/// `costs` go by tile, where moves do not all cost 1.
///
/// Mirror images share a table. Dense tables are all seen with the blank's corner first, because
/// updating their indexes takes one order of the cells for all.
pub fn patterns(
    partition: &Partition,
    goal: &Board,
    costs: Option<&[Cost]>,
) -> Result<Vec<(Pattern, Symmetry)>, Stop> {
    let shape = goal.shape();
    let shared = |homes| {
        let own = Pattern::new(shape, homes, goal.blank());
        let own = costs.map_or(own, |costs| {
            let unit = unit_of_weight(goal, homes, costs);
            own.weighted(|home| (costs[goal.tile(home).index()] / unit) as u8)
        });
        let frames: Vec<Symmetry> = if own.numbering().dense {
            vec![Symmetry::to_first_corner(shape, goal.blank())]
        } else {
            Symmetry::all(shape).collect()
        };
        let images = frames.into_iter().map(|frame| (own.seen_through(&frame), frame));
        images.min_by_key(|&(pattern, _)| pattern).expect("there is a frame")
    };
    Ok(partition.homes(goal)?.into_iter().map(shared).collect())
}

/// The cost that a weight of 1 stands for in the group with these `homes`. Weights are rounded down,
/// so a table never overestimates.
pub fn unit_of_weight(goal: &Board, homes: CellSet, costs: &[Cost]) -> Cost {
    /// The weight of a group's dearest tile, if its cost is too large to be its weight. An entry
    /// then has room for eight detours of that tile.
    const DEAREST: Cost = 30;
    let dearest = homes.iter().map(|home| costs[goal.tile(home).index()]).max();
    (dearest.unwrap_or(0) / DEAREST).max(1)
}

/// A table, and the tiles that it is asked about.
#[derive(Clone, Debug)]
pub struct Group {
    pub table: Arc<Table>,
    pub numbering: Numbering,
    /// From the board's cells to the table's.
    pub frame: Symmetry,
    /// In the table's order.
    pub tiles: Vec<Tile>,
}

impl Group {
    pub fn new(goal: &Board, pattern: Pattern, frame: Symmetry, table: Arc<Table>) -> Self {
        let tiles = pattern.homes.iter().map(|home| goal.tile(frame.source(home))).collect();
        Self { table, numbering: pattern.numbering(), frame, tiles }
    }

    /// The same for those who make their own indexes.
    pub fn lookup(&self, shape: Shape) -> Lookup<'_> {
        Lookup {
            entries: self.table.entries(),
            tiles: &self.tiles,
            places: shape.cells().map(|cell| self.frame.image(cell)).collect(),
            is_dense: self.numbering.dense,
        }
    }

    /// The index for a board with these cells, by tile.
    #[inline]
    pub fn index(&self, cells: &[Cell]) -> usize {
        let mut placement = Placement::default();
        for (place, tile) in placement.iter_mut().zip(&self.tiles) {
            *place = self.frame.image(cells[tile.index()]).0;
        }
        self.numbering.number(&placement)
    }
}
