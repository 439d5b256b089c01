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
use npuz_core::{Board, Cell, Counts, Move, Shape, Tile};
use npuz_store::prefetch;

use super::chunks::{ChunkMeter, Unsettled};

/// The most groups of a view.
const GROUPS: usize = 4;
/// A power of two above the cells and the tiles, so that indexes are masked instead of checked.
const ROOM: usize = 32;
/// The most nodes that are expanded together.
const BATCH: usize = 64;
/// More than their children. A byte indexes so many without a check.
const SLOTS: usize = 256;

/// The tables of one heuristic, and the moves of its shape.
pub struct Databases<'a> {
    /// By view and tile.
    members: [[Member<'a>; ROOM]; 2],
    /// By view, tile and cell: what the tile adds to its group's index.
    shares: [[[u32; ROOM]; ROOM]; 2],
    /// By the blank's cell and the last move: the steps that may follow, and how many they are.
    onward: [[([Step; 3], u8); 4]; ROOM],
    goal: [Tile; ROOM],
    cells: usize,
}

/// How a tile counts in one view.
#[derive(Clone, Copy, Default)]
struct Member<'a> {
    entries: &'a [u8],
    group: u8,
    /// By the blank's move: what the tile's move the other way adds to the index. Sums wrap.
    changes: [u32; 4],
}

#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Node {
    tiles: [Tile; ROOM],
    /// By view and group.
    indexes: [[u32; GROUPS]; 2],
    /// By view and group.
    entries: [[u8; GROUPS]; 2],
    /// By view.
    slacks: [i16; 2],
    /// The blank's last move, and its cell.
    step: Step,
}

#[derive(Clone, Copy, Default)]
struct Step {
    direction: Move,
    to: Cell,
}

/// A child, with what has been found of the moved tile's group in each view so far.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct Probe {
    /// Its parent's place in the batch.
    parent: u8,
    tile: Tile,
    step: Step,
    indexes: [u32; 2],
    slacks: [i16; 2],
}

impl<'a> Databases<'a> {
    /// The kernel for these sums, if it serves them: a move must change an index by a constant.
    pub fn new(goal: &Board, views: &[Vec<Lookup<'a>>]) -> Option<Box<Self>> {
        let (shape, cells) = (goal.shape(), goal.shape().area());
        let is_plain = views.iter().flatten().all(|lookup| !lookup.is_dense);
        if !is_plain || views.len() > 2 || views[0].len() > GROUPS || cells > ROOM {
            return None;
        }
        let (members, shares, onward) = Default::default();
        let goal = tiles(cells, |cell| goal.tile(cell));
        let mut databases = Box::new(Self { members, shares, onward, goal, cells });
        // Without a reflection both views are the same, which reads no more memory.
        for (view, lookups) in views.iter().cycle().take(2).enumerate() {
            for (lookup, group) in lookups.iter().zip(0..) {
                databases.add_group(shape, view, group, lookup);
            }
        }
        for (blank, last) in shape.cells().flat_map(|cell| Move::ALL.map(|last| (cell, last))) {
            let (steps, count) = &mut databases.onward[blank.index()][last as usize];
            for direction in Move::ALL.into_iter().filter(|&way| way != last.opposite()) {
                if let Some(to) = shape.neighbour(blank, direction) {
                    steps[usize::from(*count)] = Step { direction, to };
                    *count += 1;
                }
            }
        }
        Some(databases)
    }

    fn add_group(&mut self, shape: Shape, view: usize, group: u8, lookup: &Lookup<'a>) {
        for (tile, digit) in lookup.tiles.iter().rev().zip(0..) {
            let shares = &mut self.shares[view][tile.index()];
            for (share, place) in shares.iter_mut().zip(&lookup.places) {
                *share = u32::from(place.0) * (shape.area() as u32).pow(digit);
            }
            // A view only turns or mirrors the board, so the change is the same from every cell.
            let change = |direction| {
                let from = |blank| Some((blank, shape.neighbour(blank, direction)?));
                let (blank, to) = shape.cells().find_map(from).unwrap_or_default();
                shares[blank.index()].wrapping_sub(shares[to.index()])
            };
            let member = Member { entries: lookup.entries, group, changes: Move::ALL.map(change) };
            self.members[view][tile.index()] = member;
        }
    }

    /// How `tile` counts in `view`, and the number of its group.
    #[inline]
    fn member(&self, view: usize, tile: Tile) -> (&Member<'a>, usize) {
        let member = &self.members[view][tile.index() % ROOM];
        (member, usize::from(member.group) % GROUPS)
    }
}

fn tiles(cells: usize, tile: impl Fn(Cell) -> Tile) -> [Tile; ROOM] {
    array::from_fn(|cell| if cell < cells { tile(Cell(cell as u8)) } else { Tile::BLANK })
}

/// The nodes of one thread.
pub struct DatabaseCounter<'a> {
    databases: &'a Databases<'a>,
    /// The nodes that wait for a batch.
    stack: Vec<Node>,
    batch: Box<[Node; SLOTS]>,
    children: Box<[Node; SLOTS]>,
    probes: Box<[Probe; SLOTS]>,
    /// By probe: the entry that it has asked for.
    entries: Box<[&'a u8; SLOTS]>,
    shortfall: i16,
}

impl<'a> DatabaseCounter<'a> {
    pub fn new(databases: &'a Databases<'a>) -> Self {
        Self {
            databases,
            stack: Vec::new(),
            batch: Box::new([Node::default(); SLOTS]),
            children: Box::new([Node::default(); SLOTS]),
            probes: Box::new([Probe::default(); SLOTS]),
            entries: Box::new([&0; SLOTS]),
            shortfall: i16::MAX,
        }
    }

    /// Adds a root whose g is `room` below the bound.
    pub fn push(&mut self, tile: impl Fn(Cell) -> Tile, blank: Cell, last_move: Move, room: u16) {
        let (tiles, step) =
            (tiles(self.databases.cells, tile), Step { direction: last_move, to: blank });
        let mut node = Node { tiles, slacks: [room as i16; 2], step, ..Node::default() };
        for view in 0..2 {
            let mut tables: [&[u8]; GROUPS] = [&[0]; GROUPS];
            for (cell, &tile) in tiles.iter().enumerate().filter(|&(_, &tile)| tile != Tile::BLANK)
            {
                let (member, group) = self.databases.member(view, tile);
                node.indexes[view][group] += self.databases.shares[view][tile.index()][cell];
                tables[group] = member.entries;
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
        self.expand_all(meter).inspect_err(|_| self.stack.clear())?;
        Ok((self.shortfall < i16::MAX).then_some(self.shortfall as u16))
    }

    fn expand_all(&mut self, meter: &mut ChunkMeter) -> Result<(), Unsettled> {
        let mut len = 0;
        loop {
            // The children are the next batch. A node has about one, so few go to or from the stack.
            if len > BATCH {
                self.stack.extend_from_slice(&self.batch[BATCH..len]);
                len = BATCH;
            }
            for node in self.stack.drain(self.stack.len().saturating_sub(BATCH - len)..) {
                self.batch[len] = node;
                len += 1;
            }
            if len == 0 {
                return Ok(());
            }
            let generated = self.list_children(len)?;
            meter.add(Counts { expanded: len as u64, generated: generated.into() })?;
            let left = self.look_up::<0>(generated);
            let left = self.look_up::<1>(left);
            len = self.build_children(left);
            std::mem::swap(&mut self.batch, &mut self.children);
        }
    }

    /// Makes a probe for each child of the batch's `len` nodes, and returns how many they are.
    fn list_children(&mut self, len: usize) -> Result<u8, Unsettled> {
        let (databases, probes, mut count) = (self.databases, &mut *self.probes, 0);
        for (node, parent) in self.batch[..len].iter().zip(0..) {
            if node.tiles == databases.goal {
                return Err(Unsettled);
            }
            let Step { direction, to: blank } = node.step;
            let (steps, children) = &databases.onward[blank.index() % ROOM][direction as usize];
            // Three are written whatever their number, which is too irregular to predict.
            for (nth, &step) in (0..).zip(steps) {
                let probe = &mut probes[usize::from(count + nth)];
                (probe.parent, probe.step) = (parent, step);
            }
            count += children;
        }
        Ok(count)
    }

    /// Looks up the first `count` probes in one view, and keeps at the front those that may yet
    /// survive or lower the shortfall. Returns how many they are.
    fn look_up<const VIEW: usize>(&mut self, count: u8) -> u8 {
        let (databases, batch, count) = (self.databases, &*self.batch, usize::from(count));
        let (probes, entries) = (&mut *self.probes, &mut *self.entries);
        for (probe, entry) in probes[..count].iter_mut().zip(&mut *entries) {
            let parent = &batch[usize::from(probe.parent)];
            if VIEW == 0 {
                probe.tile = parent.tiles[probe.step.to.index() % ROOM];
            }
            let (member, group) = databases.member(VIEW, probe.tile);
            let index = parent.indexes[VIEW][group]
                .wrapping_add(member.changes[probe.step.direction as usize]);
            probe.indexes[VIEW] = index;
            probe.slacks[VIEW] = parent.slacks[VIEW] - 1 + i16::from(parent.entries[VIEW][group]);
            *entry = &member.entries[index as usize];
            prefetch(*entry);
        }
        let (mut kept, hopeless) = (0_u8, -self.shortfall);
        for nth in 0..count {
            let slack = probes[nth].slacks[VIEW] - i16::from(*entries[nth]);
            probes[usize::from(kept)] = probes[nth];
            probes[usize::from(kept)].slacks[VIEW] = slack;
            kept += u8::from(slack > hopeless);
        }
        kept
    }

    /// Builds the nodes of those of the first `count` probes that survive, and returns how many.
    fn build_children(&mut self, count: u8) -> usize {
        let (databases, batch, children, mut len) =
            (self.databases, &*self.batch, &mut *self.children, 0_u8);
        for probe in &self.probes[..usize::from(count)] {
            let slack = probe.slacks[0].min(probe.slacks[1]);
            if slack < 0 {
                self.shortfall = self.shortfall.min(-slack);
                continue;
            }
            let (parent, child) =
                (&batch[usize::from(probe.parent)], &mut children[usize::from(len)]);
            *child = *parent;
            child.tiles[parent.step.to.index() % ROOM] = probe.tile;
            child.tiles[probe.step.to.index() % ROOM] = Tile::BLANK;
            for view in 0..2 {
                let (_, group) = databases.member(view, probe.tile);
                let rise = parent.slacks[view] - 1 - probe.slacks[view];
                child.entries[view][group] = parent.entries[view][group].wrapping_add(rise as u8);
                child.indexes[view][group] = probe.indexes[view];
            }
            (child.slacks, child.step) = (probe.slacks, probe.step);
            len += 1;
        }
        len.into()
    }
}
