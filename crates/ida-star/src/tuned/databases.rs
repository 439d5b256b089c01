//! Counting a tree in batches, for pattern databases.
//!
//! The time goes into reading random bytes of large tables. So all children of a batch ask the
//! memory for their entries before any reads its own, and no more entries are read than matter.
//!
//! The heuristic is the larger of two sums, one for each *view*: the board and its reflection. A
//! node keeps the *slack* of each, which is the bound less g and that sum, and is pruned if either
//! is negative. The least *shortfall* of the pruned nodes gives the next bound. Say that it is 2 so
//! far. A child whose first slack is −2 or less is pruned whatever the second, and can only fall
//! short by 2 or more, so its reflection is not looked up. That is about half of all children.
//! Until its entries are known, a child is only a [`Probe`]. Its node is built if it survives.

use std::array;

use npuz_core::structure::Lookup;
use npuz_core::{Board, Cell, Counts, Move, Tile};
use npuz_store::prefetch;

use super::chunks::{ChunkMeter, Unsettled};

/// The most groups of a view.
const GROUPS: usize = 4;
/// A power of two above the cells and the tiles, so that indexes are masked instead of checked.
const ROOM: usize = 32;
/// The most nodes that are expanded together.
const BATCH: usize = 64;

/// The tables of one heuristic, and the moves of its shape.
pub struct Databases<'a> {
    /// By view and tile.
    members: [[Member<'a>; ROOM]; 2],
    /// By the blank's cell and the last move: the cells to which it goes on, and how many they are.
    onward: [[([(Cell, Move); 3], u8); 4]; ROOM],
    goal: [Tile; ROOM],
    cells: usize,
}

/// How a tile counts in one view.
#[derive(Clone, Copy, Default)]
struct Member<'a> {
    group: usize,
    entries: &'a [u8],
    /// By cell: what the tile adds to the index there.
    shares: [u32; ROOM],
}

#[derive(Clone, Copy, Default)]
struct Node {
    tiles: [Tile; ROOM],
    /// By view and group.
    indexes: [[u32; GROUPS]; 2],
    /// By view and group.
    entries: [[u8; GROUPS]; 2],
    /// By view.
    slacks: [i16; 2],
    blank: Cell,
    last_move: Move,
}

/// A child, with what has been found of the moved tile's group in each view so far.
#[derive(Clone, Copy, Default)]
struct Probe {
    /// Its parent's place in the batch.
    parent: u8,
    blank: Cell,
    last_move: Move,
    tile: Tile,
    indexes: [u32; 2],
    entries: [u8; 2],
    slacks: [i16; 2],
}

impl<'a> Databases<'a> {
    /// The kernel for these sums, if it serves them: a move must change an index by a constant.
    pub fn new(goal: &Board, views: &[Vec<Lookup<'a>>]) -> Option<Box<Self>> {
        let shape = goal.shape();
        let is_plain = views.iter().flatten().all(|lookup| !lookup.is_dense);
        if !is_plain || views.len() > 2 || views[0].len() > GROUPS || shape.area() >= ROOM {
            return None;
        }
        let mut members = [[Member::default(); ROOM]; 2];
        // Without a reflection both views are the same, which reads no more memory.
        for (members, view) in members.iter_mut().zip(views.iter().cycle()) {
            for (group, Lookup { entries, tiles, places, .. }) in view.iter().enumerate() {
                for (tile, digit) in tiles.iter().rev().zip(0..) {
                    let weight = (shape.area() as u32).pow(digit);
                    let share = |cell| {
                        places.get(cell).map_or(0, |place: &Cell| u32::from(place.0) * weight)
                    };
                    members[tile.index()] =
                        Member { group, entries, shares: array::from_fn(share) };
                }
            }
        }
        let mut onward = [[Default::default(); 4]; ROOM];
        for (blank, last) in shape.cells().flat_map(|cell| Move::ALL.map(|last| (cell, last))) {
            let (steps, count): &mut ([_; 3], u8) = &mut onward[blank.index()][last as usize];
            for direction in Move::ALL.into_iter().filter(|&direction| direction != last.opposite())
            {
                if let Some(to) = shape.neighbour(blank, direction) {
                    steps[usize::from(*count)] = (to, direction);
                    *count += 1;
                }
            }
        }
        let (cells, goal) = (shape.area(), tiles(shape.area(), |cell| goal.tile(cell)));
        Some(Box::new(Self { members, onward, goal, cells }))
    }

    #[inline]
    fn member(&self, view: usize, tile: Tile) -> &Member<'a> {
        &self.members[view][tile.index() % ROOM]
    }
}

fn tiles(cells: usize, tile: impl Fn(Cell) -> Tile) -> [Tile; ROOM] {
    array::from_fn(|cell| if cell < cells { tile(Cell(cell as u8)) } else { Tile::BLANK })
}

/// The nodes of one thread.
pub struct DatabaseCounter<'a> {
    databases: &'a Databases<'a>,
    /// The next to be expanded.
    batch: Vec<Node>,
    children: Vec<Node>,
    /// Those for which the batch had no room.
    stack: Vec<Node>,
    probes: Box<[Probe; 4 * BATCH]>,
    shortfall: i16,
}

impl<'a> DatabaseCounter<'a> {
    pub fn new(databases: &'a Databases<'a>) -> Self {
        let (batch, children, stack) = Default::default();
        let probes = Box::new([Probe::default(); 4 * BATCH]);
        Self { databases, batch, children, stack, probes, shortfall: i16::MAX }
    }

    /// Adds a root whose g is `room` below the bound.
    pub fn push(&mut self, tile: impl Fn(Cell) -> Tile, blank: Cell, last_move: Move, room: u16) {
        let tiles = tiles(self.databases.cells, tile);
        let mut node =
            Node { tiles, slacks: [room as i16; 2], blank, last_move, ..Node::default() };
        for view in 0..2 {
            let mut tables: [&[u8]; GROUPS] = [&[0]; GROUPS];
            for (cell, &tile) in tiles.iter().enumerate().filter(|&(_, &tile)| tile != Tile::BLANK)
            {
                let member = self.databases.member(view, tile);
                node.indexes[view][member.group] += member.shares[cell];
                tables[member.group] = member.entries;
            }
            node.entries[view] =
                array::from_fn(|group| tables[group][node.indexes[view][group] as usize]);
            node.slacks[view] -= node.entries[view].into_iter().map(i16::from).sum::<i16>();
        }
        self.stack.push(node);
    }

    /// Expands everything within the bound, unless the goal is there, and forgets the roots. Returns
    /// the least shortfall of all that this counter has pruned.
    pub fn count(&mut self, meter: &mut ChunkMeter) -> Result<Option<u16>, Unsettled> {
        let counted = self.expand_all(meter);
        self.batch.clear();
        self.stack.clear();
        counted.map(|()| (self.shortfall < i16::MAX).then_some(self.shortfall as u16))
    }

    fn expand_all(&mut self, meter: &mut ChunkMeter) -> Result<(), Unsettled> {
        loop {
            // A node has about one surviving child, so few have to be moved.
            if self.batch.len() > BATCH {
                self.stack.extend(self.batch.drain(BATCH..));
            }
            let first = self.stack.len().saturating_sub(BATCH - self.batch.len());
            self.batch.extend(self.stack.drain(first..));
            if self.batch.is_empty() {
                return Ok(());
            }
            let generated = self.list_children()?;
            meter.add(Counts { expanded: self.batch.len() as u64, generated: generated as u64 })?;
            let left = self.look_up::<0>(generated);
            let left = self.look_up::<1>(left);
            self.build_children(left);
            std::mem::swap(&mut self.batch, &mut self.children);
        }
    }

    /// Makes a probe for each child of the batch, and returns how many they are.
    fn list_children(&mut self) -> Result<usize, Unsettled> {
        let mut count = 0;
        for (parent, node) in (0..).zip(&self.batch) {
            if node.tiles == self.databases.goal {
                return Err(Unsettled);
            }
            // Three are written whatever their number, which is too irregular to predict.
            let (steps, steps_count) =
                self.databases.onward[node.blank.index() % ROOM][node.last_move as usize];
            for (probe, (blank, last_move)) in self.probes[count..][..3].iter_mut().zip(steps) {
                (probe.parent, probe.blank, probe.last_move) = (parent, blank, last_move);
                probe.tile = node.tiles[blank.index() % ROOM];
            }
            count += usize::from(steps_count);
        }
        Ok(count)
    }

    /// Looks up the first `count` probes in one view, and keeps at the front those that may yet
    /// survive or lower the shortfall. Returns how many they are.
    fn look_up<const VIEW: usize>(&mut self, count: usize) -> usize {
        let (databases, batch, probes) =
            (self.databases, &self.batch[..], &mut self.probes[..count]);
        for probe in &mut *probes {
            let (parent, member) =
                (&batch[usize::from(probe.parent)], databases.member(VIEW, probe.tile));
            let [from, to] =
                [probe.blank, parent.blank].map(|cell| member.shares[cell.index() % ROOM]);
            let group = member.group % GROUPS;
            probe.indexes[VIEW] = parent.indexes[VIEW][group] - from + to;
            probe.slacks[VIEW] = parent.slacks[VIEW] - 1 + i16::from(parent.entries[VIEW][group]);
            prefetch(&member.entries[probe.indexes[VIEW] as usize]);
        }
        let (mut kept, hopeless) = (0, -self.shortfall);
        for nth in 0..count {
            let mut probe = probes[nth];
            probe.entries[VIEW] =
                databases.member(VIEW, probe.tile).entries[probe.indexes[VIEW] as usize];
            probe.slacks[VIEW] -= i16::from(probe.entries[VIEW]);
            probes[kept] = probe;
            kept += usize::from(probe.slacks[VIEW] > hopeless);
        }
        kept
    }

    fn build_children(&mut self, count: usize) {
        self.children.clear();
        for probe in &self.probes[..count] {
            let slack = probe.slacks[0].min(probe.slacks[1]);
            if slack < 0 {
                self.shortfall = self.shortfall.min(-slack);
                continue;
            }
            let parent = &self.batch[usize::from(probe.parent)];
            let child = self.children.push_mut(*parent);
            child.tiles[parent.blank.index() % ROOM] = probe.tile;
            child.tiles[probe.blank.index() % ROOM] = Tile::BLANK;
            for view in 0..2 {
                let group = self.databases.member(view, probe.tile).group % GROUPS;
                child.indexes[view][group] = probe.indexes[view];
                child.entries[view][group] = probe.entries[view];
            }
            (child.slacks, child.blank, child.last_move) =
                (probe.slacks, probe.blank, probe.last_move);
        }
    }
}
