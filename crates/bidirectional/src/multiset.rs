//! A multiset of costs that knows its least.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use npuz_core::graph::Cost;
use npuz_core::{Budget, Claim, Stop};

/// Costs below this are counted in an array, which is all of them on a puzzle with unit costs.
const SMALL: Cost = 1024;
/// What an entry of the map takes if its nodes are as empty as a B-tree allows.
const BYTES_PER_ENTRY: usize = 48;

/// How many times each cost is in the set.
pub struct Multiset {
    small: Vec<u64>,
    large: BTreeMap<Cost, u64>,
    claim: Claim,
}

impl Multiset {
    pub fn new(budget: &Budget) -> Self {
        Self { small: Vec::new(), large: BTreeMap::new(), claim: budget.empty_claim() }
    }

    #[inline]
    pub fn add(&mut self, cost: Cost) -> Result<(), Stop> {
        match self.small.get_mut(cost.min(SMALL) as usize) {
            Some(count) => *count += 1,
            None => self.add_beyond_the_array(cost)?,
        }
        Ok(())
    }

    fn add_beyond_the_array(&mut self, cost: Cost) -> Result<(), Stop> {
        if cost < SMALL {
            self.small.resize(cost as usize, 0);
            self.small.push(1);
            return Ok(());
        }
        self.claim.resize((self.large.len() + 1) * BYTES_PER_ENTRY)?;
        *self.large.entry(cost).or_default() += 1;
        Ok(())
    }

    #[inline]
    pub fn remove(&mut self, cost: Cost) {
        if cost < SMALL {
            self.small[cost as usize] -= 1;
        } else if let Entry::Occupied(mut count) = self.large.entry(cost) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
    }

    /// The least cost. An empty set gives one above any small cost that it has held.
    pub fn least(&self) -> Cost {
        let small = self.small.iter().position(|&count| count > 0).map(|cost| cost as Cost);
        small.or_else(|| self.large.keys().next().copied()).unwrap_or(self.small.len() as Cost)
    }
}
