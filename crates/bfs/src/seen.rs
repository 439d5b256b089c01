//! The five classic ways of detecting duplicates.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use npuz_core::{Budget, Claim, Meter, Move, Pulse, Shape, State, Stop, Tagged, rank};
use npuz_store::Buffer;

/// The states that a search has found.
pub trait Seen<S> {
    /// Adds `state`, and says whether it is new.
    fn insert(&mut self, state: S) -> Result<bool, Stop>;
}

/// An array with one flag for each number that `number` can give a board.
pub struct Flags<S> {
    flags: Buffer<bool>,
    shape: Shape,
    number: fn(&S, Shape) -> usize,
}

impl<S: State> Flags<S> {
    /// `seen=rank`: the number is the permutation's rank.
    pub fn by_rank(shape: Shape, budget: &Budget) -> Result<Self, Stop> {
        fits("rank", "permutation", shape, 12)?;
        let flags = Buffer::zeroed((1..=shape.area()).product(), budget)?;
        let number = |state: &S, shape: Shape| {
            rank::rank(shape.cells().map(|cell| state.tile(cell))) as usize
        };
        Ok(Self { flags, shape, number })
    }

    /// `seen=direct`: the tiles are the number's digits, but for the last, which the others imply.
    /// On the 8-puzzle that is eight digits in base 9.
    pub fn direct(shape: Shape, budget: &Budget) -> Result<Self, Stop> {
        fits("direct", "string of digits", shape, 9)?;
        let flags = Buffer::zeroed(shape.area().pow(shape.area() as u32 - 1), budget)?;
        let number = |state: &S, shape: Shape| {
            let digits = shape.cells().take(shape.area() - 1).map(|cell| state.tile(cell).index());
            digits.fold(0, |number, digit| number * shape.area() + digit)
        };
        Ok(Self { flags, shape, number })
    }
}

fn fits(method: &str, unit: &str, shape: Shape, most_cells: usize) -> Result<(), Stop> {
    if shape.area() <= most_cells {
        return Ok(());
    }
    Err(Stop::Unsupported(format!(
        "seen={method} keeps a flag for every {unit}, which fits boards of up to {most_cells} cells, not {shape}"
    )))
}

impl<S: State> Seen<S> for Flags<S> {
    fn insert(&mut self, state: S) -> Result<bool, Stop> {
        Ok(!std::mem::replace(&mut self.flags[(self.number)(&state, self.shape)], true))
    }
}

/// `seen=chained`: a hash table whose chains are links in an array.
pub struct Chained<S> {
    /// The first link of each chain, counted from 1; 0 is the end of a chain.
    heads: Buffer<usize>,
    links: Buffer<Link<S>>,
    pulse: Pulse,
}

#[derive(Clone, Copy)]
struct Link<S> {
    state: S,
    next: usize,
}

impl<S: State> Chained<S> {
    pub fn new(meter: &Meter) -> Self {
        let budget = meter.budget();
        Self {
            heads: Buffer::new(budget),
            links: Buffer::new(budget),
            pulse: meter.pulse().clone(),
        }
    }

    fn chain_of(&self, state: S) -> usize {
        Tagged::new(state, Move::default()).hash_code() as usize & (self.heads.len() - 1)
    }

    fn double_chains(&mut self) -> Result<(), Stop> {
        const LINKS_PER_CHECK: usize = 1 << 16;
        let chains = (2 * self.heads.len()).max(64);
        self.heads = Buffer::zeroed(chains, self.heads.budget())?;
        for index in 0..self.links.len() {
            if index % LINKS_PER_CHECK == 0 {
                self.pulse.check()?;
            }
            let chain = self.chain_of(self.links[index].state);
            self.links[index].next = std::mem::replace(&mut self.heads[chain], index + 1);
        }
        Ok(())
    }
}

impl<S: State> Seen<S> for Chained<S> {
    fn insert(&mut self, state: S) -> Result<bool, Stop> {
        if self.links.len() == self.heads.len() {
            self.double_chains()?;
        }
        let chain = self.chain_of(state);
        let mut next = self.heads[chain];
        while let Some(index) = next.checked_sub(1) {
            if self.links[index].state == state {
                return Ok(false);
            }
            next = self.links[index].next;
        }
        self.links.push(Link { state, next: self.heads[chain] })?;
        self.heads[chain] = self.links.len();
        Ok(true)
    }
}

/// The memory of a B-tree, and the time that it will take to free it.
struct Tree {
    claim: Claim,
    /// Freeing node by node takes about an eighth as long as the search, which must leave that time.
    stop_at: Option<Instant>,
}

impl Tree {
    fn new(meter: &Meter) -> Self {
        let stop_at =
            meter.limits().time.and_then(|time| Instant::now().checked_add(time / 12 * 11));
        Self { claim: meter.budget().empty_claim(), stop_at }
    }

    /// Accounts for one more key of `bytes`, after `keys` others.
    fn grow(&mut self, keys: usize, bytes: usize) -> Result<(), Stop> {
        const KEYS_PER_CHECK: usize = 1024;
        let is_late = || self.stop_at.is_some_and(|stop_at| Instant::now() >= stop_at);
        if keys.is_multiple_of(KEYS_PER_CHECK) && is_late() {
            return Err(Stop::TimeLimit);
        }
        self.claim.grow(bytes)
    }
}

/// What a B-tree takes for each key of `key_bytes`. The standard library does not say, so this is
/// worked out from its nodes of 11 keys, which random insertion leaves about two thirds full.
const fn tree_bytes(key_bytes: usize) -> usize {
    key_bytes * 3 / 2 + 5
}

/// `seen=string-map`: an ordered map from the board as text to its place in the order of discovery.
pub struct StringMap {
    places: BTreeMap<String, usize>,
    shape: Shape,
    tree: Tree,
}

impl StringMap {
    pub fn new(shape: Shape, meter: &Meter) -> Self {
        Self { places: BTreeMap::new(), shape, tree: Tree::new(meter) }
    }
}

impl<S: State> Seen<S> for StringMap {
    fn insert(&mut self, state: S) -> Result<bool, Stop> {
        // One character a tile, so that the 8-puzzle reads "283104765".
        let character = |cell| char::from(state.tile(cell).0.wrapping_add(b'0'));
        let text: String = self.shape.cells().map(character).collect();
        let text_bytes = (text.capacity() + 8).next_multiple_of(16).max(32);
        let place = self.places.len();
        let Entry::Vacant(entry) = self.places.entry(text) else { return Ok(false) };
        self.tree.grow(place, text_bytes + tree_bytes(size_of::<(String, usize)>()))?;
        entry.insert(place);
        Ok(true)
    }
}

/// `seen=int-set`: an ordered set of packed boards, each of which is one integer.
pub struct IntSet<S> {
    states: BTreeSet<S>,
    tree: Tree,
}

impl<S> IntSet<S> {
    pub fn new(meter: &Meter) -> Self {
        Self { states: BTreeSet::new(), tree: Tree::new(meter) }
    }
}

impl<S: State> Seen<S> for IntSet<S> {
    fn insert(&mut self, state: S) -> Result<bool, Stop> {
        let (keys, is_new) = (self.states.len(), self.states.insert(state));
        if is_new {
            self.tree.grow(keys, tree_bytes(size_of::<S>()))?;
        }
        Ok(is_new)
    }
}
