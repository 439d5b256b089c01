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

mod tables;
#[cfg(test)]
mod tests;

use std::array;

use npuz_core::{Cell, Counts, Move, Tile};
use npuz_store::prefetch;

pub use self::tables::Databases;
use self::tables::{GROUPS, ROOM, Step, tiles};
use super::chunks::{ChunkMeter, Unsettled};

/// The most nodes that are expanded together.
const BATCH: usize = 64;
/// More than their children. A byte indexes so many without a check.
const SLOTS: usize = 256;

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

    pub fn bytes(&self) -> usize {
        let slots = 2 * size_of::<Node>() + size_of::<Probe>() + size_of::<&u8>();
        self.stack.capacity() * size_of::<Node>() + SLOTS * slots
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
