//! The loop of the kernel for pattern databases.
//!
//! The nodes that wait are kept in the textbook's order, and a batch is the first of them. So all but
//! its first node are expanded ahead of their turn, and in vain if an earlier one leads to the goal. Each
//! node therefore carries what has been counted *ahead* of it. Say that a batch is A, B, C, and that their
//! children are a₁ a₂, b₁ b₂ and c₁:
//!
//! ```text
//! ahead of b₁ = ahead of B + 1 expanded (C) + 2 generated (b₂ and c₁)
//! ```
//!
//! While a node waits, batches hold only nodes before it, which add nothing to that. The textbook's
//! counts at a goal are thus all counts less those ahead of it.
//!
//! Whether a child exists or survives is too irregular to predict. So nothing branches on that: every
//! item is written to its list, whose length then grows by 0 or 1.

use std::sync::Arc;

use npuz_core::{Cell, Counts, Move, Stop, Tile};

use super::node::{CELLS_SHIFT, ENTRY_SHIFT, Member, Node, Probe, ROOM, Steps, Term, boxed};
use super::recent::{BLOCK, Recent, SLOTS, blocks_of};
use super::tables::{Databases, GROUPS};
use super::{DatabaseSearch, Root};
use crate::pruning::History;
use crate::tuned::chunks::{ChunkMeter, Unsettled};
use crate::tuned::lanes::Lanes;

/// The most nodes of a batch. Each has a slot for each move.
const WIDEST: usize = SLOTS / 4;
/// More than any shortfall, and small enough to be added to a slack.
const NO_SHORTFALL: i16 = i16::MAX / 2;

/// What is known of the [probes](Probe) of a batch.
#[repr(C, align(32))]
struct Probes<const LAYERS: usize> {
    /// By parent and move, whether that is allowed or not.
    histories: [[History; 4]; WIDEST],
    candidates: [[u32; 4]; WIDEST],
    /// The probes themselves. All that follows is by their place in this.
    list: [u32; SLOTS + BLOCK],
    /// The one that moves.
    tiles: [Tile; SLOTS],
    /// By layer, for the group of that tile: its term with the entry not yet changed, and that in halves.
    terms: [[Term; LAYERS]; SLOTS],
    keys: [[u32; LAYERS]; SLOTS],
    above: [[u32; LAYERS]; SLOTS],
    /// By layer: the cells near the blank, the group's table, how much its entry rises, and the slack,
    /// which is the parent's until then.
    near: [[u32; LAYERS]; SLOTS],
    tables: [[u32; LAYERS]; SLOTS],
    rises: [[i32; LAYERS]; SLOTS],
    slacks: [[i32; LAYERS]; SLOTS],
    /// Negative if the probe is of no more interest.
    hopes: [u32; SLOTS],
    /// The places of the others.
    hopeful: [u32; SLOTS + BLOCK],
}

pub struct Batches<'a, L, const LAYERS: usize, const SUMS: usize> {
    databases: Arc<Databases<'a>>,
    lanes: L,
    members: Box<[Member<LAYERS, SUMS>; ROOM]>,
    steps: Box<Steps>,
    recent: Recent<'a, LAYERS>,
    /// About how many nodes are expanded together.
    width: usize,
    /// The nodes that wait behind the batch, the first at the end.
    stack: Vec<Node<LAYERS, SUMS>>,
    batch: Box<[Node<LAYERS, SUMS>; SLOTS]>,
    children: Box<[Node<LAYERS, SUMS>; SLOTS]>,
    probes: Box<Probes<LAYERS>>,
    shortfall: i16,
    /// The first goal so far.
    goal: Option<Node<LAYERS, SUMS>>,
}

impl<L: Lanes, const LAYERS: usize, const SUMS: usize> DatabaseSearch
    for Batches<'_, L, LAYERS, SUMS>
{
    fn prepare(&mut self, expected: u64) -> Result<(), Stop> {
        // A goal wastes half a batch at each depth, so small searches take narrow ones.
        self.width = (expected / 128).clamp(8, 3 * WIDEST as u64 / 4) as usize;
        self.recent.prepare(expected)
    }

    fn push(&mut self, tile: &dyn Fn(Cell) -> Tile, root: Root) {
        let node =
            Node::new(&self.databases, (tile, root), &|key, table| self.recent.entry(key, table));
        if node.is_goal() { self.reach(node) } else { self.stack.push(node) }
    }

    fn search(&mut self, meter: &mut ChunkMeter) -> Result<Option<u16>, Unsettled> {
        let searched = self.expand_all(meter);
        self.stack.clear();
        let shortfall = std::mem::replace(&mut self.shortfall, NO_SHORTFALL);
        match (self.goal.take(), searched?) {
            (Some(goal), ()) => Err(meter.found(goal.trail, goal.ahead.counts())),
            (None, ()) => Ok((shortfall < NO_SHORTFALL).then_some(shortfall as u16)),
        }
    }

    fn bytes(&self) -> usize {
        let nodes = (self.stack.capacity() + 2 * SLOTS) * size_of::<Node<LAYERS, SUMS>>();
        nodes + size_of_val(&*self.members) + size_of_val(&*self.probes) + self.recent.bytes()
    }
}

impl<'a, L: Lanes, const LAYERS: usize, const SUMS: usize> Batches<'a, L, LAYERS, SUMS> {
    pub fn new(databases: Arc<Databases<'a>>, lanes: L) -> Self {
        let probes = Box::new(Probes {
            histories: [[0; _]; _],
            candidates: [[0; _]; _],
            list: [0; _],
            tiles: [Tile::BLANK; _],
            terms: [[0; _]; _],
            near: [[0; _]; _],
            tables: [[0; _]; _],
            slacks: [[0; _]; _],
            rises: [[0; _]; _],
            keys: [[0; _]; _],
            above: [[0; _]; _],
            hopes: [0; _],
            hopeful: [0; _],
        });
        Self {
            members: Member::by_tile(&databases),
            steps: Steps::new(databases.shape),
            recent: Recent::new(&databases),
            databases,
            lanes,
            width: 1,
            stack: Vec::new(),
            batch: boxed(Node::EMPTY),
            children: boxed(Node::EMPTY),
            probes,
            shortfall: NO_SHORTFALL,
            goal: None,
        }
    }

    /// Forgets all that comes after `goal`. The nodes before it may yet lead to another.
    #[cold]
    fn reach(&mut self, goal: Node<LAYERS, SUMS>) {
        self.stack.clear();
        self.goal = Some(goal);
    }

    /// Each stage is compiled apart. In one function they would run short of registers.
    fn expand_all(&mut self, meter: &mut ChunkMeter) -> Result<(), Unsettled> {
        let (lanes, mut len) = (self.lanes, 0);
        loop {
            len = lanes.run(
                #[inline(always)]
                || self.refill(len),
            );
            if len == 0 {
                return Ok(());
            }
            let probes = lanes.run(
                #[inline(always)]
                || self.list_probes(len),
            );
            let counts = Counts { expanded: len as u64, generated: probes as u64 };
            meter.add(counts)?;
            lanes.run(
                #[inline(always)]
                || self.describe(probes),
            );
            lanes.run(
                #[inline(always)]
                || self.look_up(probes),
            );
            let hopeful = lanes.run(
                #[inline(always)]
                || self.sift(probes),
            );
            len = lanes.run(
                #[inline(always)]
                || self.build_children(hopeful, counts),
            );
            std::mem::swap(&mut self.batch, &mut self.children);
        }
    }

    /// Brings a batch of `len` children near the width, and returns its length. A node has about one
    /// child, so few go to or from the stack.
    #[inline(always)]
    fn refill(&mut self, len: usize) -> usize {
        if len > self.width + self.width / 4 {
            self.stack.extend(self.batch[self.width..len].iter().rev());
            return self.width;
        }
        let wanted = if len < self.width - self.width / 4 { self.width - len } else { 0 };
        let taken = self.stack.drain(self.stack.len().saturating_sub(wanted)..).rev();
        len + taken.zip(&mut self.batch[len..]).map(|(node, place)| *place = node).count()
    }

    /// Makes a probe for each child of the batch's `len` nodes, and returns how many they are.
    #[inline(always)]
    fn list_probes(&mut self, len: usize) -> usize {
        let (Probes { histories, candidates, list, .. }, lanes) = (&mut *self.probes, self.lanes);
        let (batch, steps, links) =
            (&*self.batch, &*self.steps, self.databases.automaton().links());
        // The waits for a large automaton overlap only in a loop this tight.
        for (onward, node) in histories[..len].iter_mut().zip(batch) {
            *onward = links[node.history as usize];
        }
        for parent in 0..len.min(WIDEST) {
            let mut own = steps.probes[batch[parent].blank.index() % ROOM];
            for probe in &mut own {
                *probe += 4 * parent as u32;
            }
            candidates[parent] = own;
        }
        // Only the history of a forbidden move has a sign.
        let (candidates, histories) = (candidates.as_flattened(), histories.as_flattened());
        lanes.keep_non_negative(
            4 * len,
            list,
            #[inline(always)]
            |first| {
                [
                    lanes.load(&candidates[first..first + L::COUNT]),
                    lanes.load(&histories[first..first + L::COUNT]),
                ]
            },
        )
    }

    /// Works out what the first `count` probes have to look up.
    #[inline(always)]
    fn describe(&mut self, count: usize) {
        let (batch, members, steps, probes) =
            (&*self.batch, &*self.members, &*self.steps, &mut *self.probes);
        if self.databases.pockets.is_some() {
            for (near, &probe) in probes.near[..count].iter_mut().zip(&probes.list) {
                *near = [steps.near[Probe(probe).step()]; _];
            }
        }
        for nth in 0..count.min(SLOTS) {
            let probe = Probe(probes.list[nth]);
            let parent = &batch[probe.origin() / 4];
            let tile = parent.tiles[probe.blank()];
            let member = &members[tile.index() % ROOM];
            let (mut terms, mut slacks) = ([steps.changes[probe.step()]; LAYERS], [0; LAYERS]);
            for layer in 0..LAYERS {
                terms[layer] = terms[layer].wrapping_add(member.changes[probe.origin() % 4][layer]);
                for group in 0..GROUPS {
                    let own = parent.terms[group][layer] & member.masks[group][layer];
                    terms[layer] = terms[layer].wrapping_add(own);
                }
                slacks[layer] = parent.slacks[layer].into();
            }
            (probes.terms[nth], probes.slacks[nth], probes.tables[nth]) =
                (terms, slacks, member.tables);
            probes.tiles[nth] = tile;
        }
    }

    /// Finds how much the entries of the first `count` probes rise.
    #[inline(always)]
    fn look_up(&mut self, count: usize) {
        const ENTRY: u32 = ENTRY_SHIFT - CELLS_SHIFT;
        let (Probes { terms, near, tables, keys, above, rises, slacks, .. }, pockets) =
            (&mut *self.probes, self.databases.pockets);
        let padded = (count * LAYERS).next_multiple_of(BLOCK).min(SLOTS * LAYERS);
        for (nth, &term) in terms.as_flattened()[..padded].iter().enumerate() {
            keys.as_flattened_mut()[nth] = term as u32;
            above.as_flattened_mut()[nth] = (term >> CELLS_SHIFT) as u32;
        }
        let (above, near, tables) = (&*blocks_of(above), &*blocks_of(near), &*blocks_of(tables));
        let entries = self.recent.look_up(
            self.lanes,
            (count * LAYERS, keys),
            #[inline(always)]
            |block| {
                let mut tables = tables[block];
                if let Some(pockets) = pockets {
                    let spare = pockets.spare_cells(above[block], near[block]);
                    for nth in 0..BLOCK {
                        tables[nth] |= u32::from(spare[nth] == 0);
                    }
                }
                tables
            },
        );
        for (nth, rise) in rises.as_flattened_mut()[..padded].iter_mut().enumerate() {
            let old = above.as_flattened()[nth] >> ENTRY;
            *rise = (entries.as_flattened()[nth].wrapping_sub(old) << ENTRY) as i32 >> ENTRY;
            slacks.as_flattened_mut()[nth] = slacks.as_flattened()[nth].wrapping_sub(*rise + 1);
            let term = &mut terms.as_flattened_mut()[nth];
            *term = term.wrapping_add(u64::from(*rise as u32) << ENTRY_SHIFT);
        }
    }

    /// Lists those of the first `count` probes that may survive or lower the shortfall, as far as the
    /// layers tell, and returns how many they are. Once the shortfall is 2, nearly all of them survive.
    #[inline(always)]
    fn sift(&mut self, count: usize) -> usize {
        let (Probes { slacks, hopes, hopeful, .. }, lanes) = (&mut *self.probes, self.lanes);
        let allowance = i32::from(self.shortfall) - 1;
        for nth in 0..count.next_multiple_of(BLOCK / 2).min(SLOTS) {
            let least = slacks[nth].iter().copied().fold(i32::MAX, i32::min);
            hopes[nth] = least.wrapping_add(allowance) as u32;
        }
        lanes.keep_non_negative(
            count,
            hopeful,
            #[inline(always)]
            |first| [lanes.numbers_from(first), lanes.load(&hopes[first..first + L::COUNT])],
        )
    }

    /// Builds the nodes of those of the first `count` hopeful probes that survive, as far as a goal, and
    /// returns how many come before that. `counts` are the batch's.
    #[inline(always)]
    fn build_children(&mut self, count: usize, counts: Counts) -> usize {
        let (batch, members, probes) = (&*self.batch, &*self.members, &*self.probes);
        let (children, mut len, mut shortfall) = (&mut *self.children, 0, self.shortfall);
        for &nth in &probes.hopeful[..count] {
            let nth = nth as usize % SLOTS;
            let (probe, tile) = (Probe(probes.list[nth]), probes.tiles[nth]);
            let (parent, member) = (&batch[probe.origin() / 4], &members[tile.index() % ROOM]);
            let (mut slacks, rises) = (parent.slacks, &probes.rises[nth]);
            for sum in 0..SUMS {
                slacks[sum] -= 1;
                for layer in 0..LAYERS {
                    let taker = if SUMS == LAYERS {
                        -i16::from(sum == layer)
                    } else {
                        member.takers[layer][sum]
                    };
                    slacks[sum] -= rises[layer] as i16 & taker;
                }
            }
            if slacks.iter().fold(0, |signs, slack| signs | slack) < 0 {
                shortfall = shortfall.min(-slacks.into_iter().fold(0, i16::min));
                continue;
            }
            let child = &mut children[len % SLOTS];
            let earlier =
                Counts { expanded: probe.origin() as u64 / 4 + 1, generated: nth as u64 + 1 };
            child.slacks = slacks;
            child.ahead = parent.ahead.and(counts - earlier);
            child.trail = parent.trail.then(Move::from_bits(probe.origin() as u8));
            child.history = probes.histories.as_flattened()[probe.origin()];
            (child.room, child.blank) = (parent.room - 1, Cell(probe.blank() as u8));
            child.tiles = parent.tiles;
            child.tiles[probe.step() / 4] = tile;
            let changed = probes.terms[nth];
            for group in 0..GROUPS {
                let (mut terms, mask) = (parent.terms[group], member.masks[group]);
                for layer in 0..LAYERS {
                    terms[layer] = terms[layer] & !mask[layer] | changed[layer] & mask[layer];
                }
                child.terms[group] = terms;
            }
            if child.is_goal() {
                let goal = *child;
                self.reach(goal);
                break;
            }
            len += 1;
        }
        self.shortfall = shortfall;
        len
    }
}
