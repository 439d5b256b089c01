//! The loop of the kernel for pattern databases.
//!
//! Whether a child exists or survives is too irregular to predict. So nothing branches on that: every
//! item is written to its list, whose length then grows by 0 or 1.

use std::slice;

use npuz_core::structure::Pockets;
use npuz_core::{Cell, Counts, Move, Tile};
use npuz_store::prefetch;

use super::tables::{self, Databases, GROUPS, ROOM};
use super::{DatabaseCounter, Root};
use crate::pruning::{FORBIDDEN, History};
use crate::tuned::chunks::{ChunkMeter, Unsettled};

/// The most nodes that are expanded together.
const BATCH: usize = 64;
/// More than their children. A byte indexes so many without a check.
const SLOTS: usize = 256;

/// `REGIONS` is `SUMS` if the tables know the blank's region, and otherwise 0.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
struct Node<const SUMS: usize, const REGIONS: usize> {
    tiles: [Tile; ROOM],
    /// By sum and group.
    indexes: [[u32; GROUPS]; SUMS],
    /// By sum and group: the set of its cells.
    occupied: [[u32; GROUPS]; REGIONS],
    /// By sum and group.
    entries: [[u8; GROUPS]; SUMS],
    /// By sum.
    slacks: [i16; SUMS],
    history: History,
    blank: Cell,
}

/// A child that is being looked up. Its node is built only if it survives.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
struct Probe<const SUMS: usize> {
    /// By sum, as far as they have been looked up.
    slacks: [i16; SUMS],
    /// Its parent's place in the batch.
    parent: u8,
    step: Move,
    blank: Cell,
    /// The one that moves.
    tile: Tile,
}

pub struct Batches<'a, const SUMS: usize, const REGIONS: usize> {
    databases: &'a Databases<'a>,
    /// The nodes that wait for a batch.
    stack: Vec<Node<SUMS, REGIONS>>,
    batch: Box<[Node<SUMS, REGIONS>; SLOTS]>,
    children: Box<[Node<SUMS, REGIONS>; SLOTS]>,
    probes: Box<[Probe<SUMS>; SLOTS]>,
    /// By probe: the entry that it has asked for.
    entries: Box<[&'a u8; SLOTS]>,
    places: Box<Places>,
    shortfall: i16,
}

/// By probe, what tables that know the blank's region need. In arrays of their own, the compiler can
/// flood the regions in vectors.
struct Places {
    indexes: [u32; SLOTS],
    /// The cells of the group, and that of the blank, as sets.
    occupied: [u32; SLOTS],
    blanks: [u32; SLOTS],
    /// What is added to the index if the blank is shut in.
    offsets: [u32; SLOTS],
}

impl Places {
    #[inline(never)]
    fn add_offsets(&mut self, count: usize, pockets: Pockets) {
        // Whole vectors leave no remainder to mispredict.
        for nth in 0..count.next_multiple_of(8).min(SLOTS) {
            let is_shut_in = pockets.shut_in(self.occupied[nth], self.blanks[nth]);
            self.indexes[nth] =
                self.indexes[nth].wrapping_add(self.offsets[nth] * u32::from(is_shut_in));
        }
    }
}

impl<const SUMS: usize, const REGIONS: usize> Node<SUMS, REGIONS> {
    const EMPTY: Self = Self {
        tiles: [Tile::BLANK; _],
        indexes: [[0; _]; _],
        occupied: [[0; _]; _],
        entries: [[0; _]; _],
        slacks: [0; _],
        history: 0,
        blank: Cell(0),
    };
}

impl<const SUMS: usize, const REGIONS: usize> DatabaseCounter for Batches<'_, SUMS, REGIONS> {
    fn push(&mut self, tile: &dyn Fn(Cell) -> Tile, root: Root, room: u16) {
        let Databases { sums, shape, pockets, .. } = self.databases;
        let (tiles, mut cells) = (tables::tiles(*shape, tile), [Cell(0); ROOM]);
        shape.cells().for_each(|cell| cells[tiles[cell.index()].index()] = cell);
        let (history, blank, slacks) = (self.databases.history(root), root.blank, [room as i16; _]);
        let node = self.stack.push_mut(Node { tiles, history, blank, slacks, ..Node::EMPTY });
        for (sum, terms) in sums.terms.iter().enumerate() {
            for (group, lookup) in terms.iter().map(|&nth| &sums.groups[nth]).enumerate() {
                let (index, occupied) = lookup.locate(&cells);
                let offset =
                    u32::from(pockets.shut_in(occupied, 1 << blank.0)) * lookup.shut_in_offset;
                let entry = lookup.entries[(index + offset) as usize];
                (node.indexes[sum][group], node.entries[sum][group]) = (index, entry);
                node.slacks[sum] -= i16::from(entry);
                if REGIONS > 0 {
                    node.occupied[sum][group] = occupied;
                }
            }
        }
    }

    fn count(&mut self, meter: &mut ChunkMeter) -> Result<Option<u16>, Unsettled> {
        self.expand_all(meter).inspect_err(|_| self.stack.clear())?;
        Ok((self.shortfall < i16::MAX).then_some(self.shortfall as u16))
    }

    fn bytes(&self) -> usize {
        let nodes = (self.stack.capacity() + 2 * SLOTS) * size_of::<Node<SUMS, REGIONS>>();
        nodes + size_of_val(&*self.probes) + size_of_val(&*self.entries) + size_of::<Places>()
    }
}

impl<'a, const SUMS: usize, const REGIONS: usize> Batches<'a, SUMS, REGIONS> {
    pub fn new(databases: &'a Databases<'a>) -> Self {
        let (parent, step, blank, tile) = Default::default();
        let probe = Probe { slacks: [0; _], parent, step, blank, tile };
        // They are too large for a thread's stack.
        let nodes = || vec![Node::EMPTY; SLOTS].try_into().ok().expect("it has that length");
        Self {
            databases,
            stack: Vec::new(),
            batch: nodes(),
            children: nodes(),
            probes: Box::new([probe; _]),
            entries: Box::new([&0; _]),
            places: Box::new(Places {
                indexes: [0; _],
                occupied: [0; _],
                blanks: [0; _],
                offsets: [0; _],
            }),
            shortfall: i16::MAX,
        }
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
            let mut left = self.look_up::<true>(0, generated);
            for sum in 1..self.databases.members.len().min(SUMS) {
                left = self.look_up::<false>(sum, left);
            }
            len = self.build_children(left);
            std::mem::swap(&mut self.batch, &mut self.children);
        }
    }

    /// Makes a probe for each child of the batch's `len` nodes, and returns how many they are.
    fn list_children(&mut self, len: usize) -> Result<u8, Unsettled> {
        let (links, probes, mut count) = (self.databases.automaton().links(), &mut *self.probes, 0);
        for (node, parent) in self.batch[..len].iter().zip(0..) {
            if node.tiles == self.databases.goal {
                return Err(Unsettled);
            }
            for (step, history) in Move::ALL.into_iter().zip(links[node.history as usize]) {
                let probe = &mut probes[usize::from(count)];
                (probe.parent, probe.step) = (parent, step);
                count += u8::from(history != FORBIDDEN);
            }
        }
        Ok(count)
    }

    /// Looks up one sum of the first `count` probes, and keeps at the front those that may yet survive
    /// or lower the shortfall. Returns how many they are.
    #[inline(always)]
    fn look_up<const IS_FIRST: bool>(&mut self, sum: usize, count: u8) -> u8 {
        let (members, offsets) = (&self.databases.members[sum], &self.databases.offsets);
        let (batch, count) = (&*self.batch, usize::from(count));
        let (probes, entries, places) = (&mut *self.probes, &mut *self.entries, &mut *self.places);
        for (nth, (probe, asked)) in probes[..count].iter_mut().zip(&mut *entries).enumerate() {
            let parent = &batch[usize::from(probe.parent)];
            if IS_FIRST {
                probe.blank = Cell(parent.blank.0.wrapping_add(offsets[probe.step as usize]));
                probe.tile = parent.tiles[probe.blank.index() % ROOM];
            }
            let member = &members[probe.tile.index() % ROOM];
            let (group, change) = (member.group(), member.changes[probe.step as usize]);
            let index = parent.indexes[sum][group].wrapping_add(change);
            probe.slacks[sum] = parent.slacks[sum] - 1 + i16::from(parent.entries[sum][group]);
            if REGIONS == 0 {
                *asked = &member.entries[index as usize];
                prefetch(*asked);
            } else {
                let occupied = parent.occupied[sum][group] ^ both(parent.blank, probe.blank);
                (places.indexes[nth], places.occupied[nth]) = (index, occupied);
                (places.blanks[nth], places.offsets[nth]) =
                    (1 << probe.blank.0, member.shut_in_offset);
            }
        }
        if REGIONS > 0 {
            places.add_offsets(count, self.databases.pockets);
            for ((probe, asked), &index) in
                probes[..count].iter().zip(&mut *entries).zip(&places.indexes)
            {
                *asked = &members[probe.tile.index() % ROOM].entries[index as usize];
                prefetch(*asked);
            }
        }
        let (mut kept, hopeless) = (0_u8, -self.shortfall);
        for nth in 0..count {
            let slack = probes[nth].slacks[sum] - i16::from(*entries[nth]);
            probes[usize::from(kept)] = probes[nth];
            probes[usize::from(kept)].slacks[sum] = slack;
            kept += u8::from(slack > hopeless);
        }
        kept
    }

    /// Builds the nodes of those of the first `count` probes that survive, and returns how many.
    fn build_children(&mut self, count: u8) -> usize {
        let (members, links) = (&self.databases.members[..], self.databases.automaton().links());
        let (batch, children, mut len) = (&*self.batch, &mut *self.children, 0_u8);
        for probe in &self.probes[..usize::from(count)] {
            let slack = probe.slacks.into_iter().fold(0, i16::min);
            if slack < 0 {
                self.shortfall = self.shortfall.min(-slack);
                continue;
            }
            let (parent, child) =
                (&batch[usize::from(probe.parent)], &mut children[usize::from(len)]);
            let history = links[parent.history as usize][probe.step as usize];
            prefetch(&links[history as usize][0]);
            // An assignment would go by way of the stack.
            slice::from_mut(child).copy_from_slice(slice::from_ref(parent));
            child.tiles[parent.blank.index() % ROOM] = probe.tile;
            child.tiles[probe.blank.index() % ROOM] = Tile::BLANK;
            for (sum, members) in (0..SUMS).zip(members) {
                let member = &members[probe.tile.index() % ROOM];
                let (group, change) = (member.group(), member.changes[probe.step as usize]);
                let rise = parent.slacks[sum] - 1 - probe.slacks[sum];
                child.entries[sum][group] = parent.entries[sum][group].wrapping_add(rise as u8);
                child.indexes[sum][group] = parent.indexes[sum][group].wrapping_add(change);
                if REGIONS > 0 {
                    child.occupied[sum][group] =
                        parent.occupied[sum][group] ^ both(parent.blank, probe.blank);
                }
            }
            (child.slacks, child.history, child.blank) = (probe.slacks, history, probe.blank);
            len += 1;
        }
        len.into()
    }
}

/// The set of two cells.
#[inline]
fn both(a: Cell, b: Cell) -> u32 {
    1 << (a.index() % ROOM) | 1 << (b.index() % ROOM)
}
