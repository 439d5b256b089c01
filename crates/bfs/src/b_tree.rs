//! An ordered set whose nodes are charged to a run's budget.
//!
//! The standard library's tree neither tells its size nor survives an allocation that fails. This
//! is the B-tree of the textbooks, which splits each full node on the way down, so that a node's
//! parent always has room for the key that moves up.

use std::cmp::Ordering;

use npuz_core::{Budget, Stop};
use npuz_store::Buffer;

/// The keys of each half of a split node. The one between them moves up.
const HALF: usize = 7;
const MAX_KEYS: usize = 2 * HALF + 1;
/// The root stays first among the nodes. It is no node's child, so its number marks a leaf's.
const ROOT: u32 = 0;

pub struct BTree<K> {
    nodes: Buffer<Node<K>>,
}

/// The keys under `children[i]` lie between `keys[i - 1]` and `keys[i]`.
#[derive(Clone, Copy)]
struct Node<K> {
    len: u32,
    keys: [K; MAX_KEYS],
    children: [u32; MAX_KEYS + 1],
}

impl<K: Copy> Node<K> {
    /// A node with one key, between two children.
    fn new(key: K, [left, right]: [u32; 2]) -> Self {
        let mut children = [ROOT; MAX_KEYS + 1];
        (children[0], children[1]) = (left, right);
        Self { len: 1, keys: [key; MAX_KEYS], children }
    }

    /// Puts `key` at `place`, and the child `right` after it.
    fn insert(&mut self, place: usize, key: K, right: u32) {
        let len = self.len as usize;
        self.keys.copy_within(place..len, place + 1);
        self.children.copy_within(place + 1..=len, place + 2);
        (self.keys[place], self.children[place + 1]) = (key, right);
        self.len += 1;
    }
}

impl<K: Copy> BTree<K> {
    pub fn new(budget: &Budget) -> Self {
        Self { nodes: Buffer::new(budget) }
    }

    /// Adds `key`, and says whether it is new. `compare` tells how a stored key stands to it.
    pub fn insert(&mut self, key: K, compare: impl Fn(&K) -> Ordering) -> Result<bool, Stop> {
        if self.nodes.is_empty() {
            self.add(Node::new(key, [ROOT; 2]))?;
            return Ok(true);
        }
        if self.is_full(ROOT) {
            let left = self.add(self.nodes[ROOT as usize])?;
            let (middle, right) = self.split(left)?;
            self.nodes[ROOT as usize] = Node::new(middle, [left, right]);
        }
        let mut at = ROOT as usize;
        loop {
            let node = &self.nodes[at];
            let Err(place) = node.keys[..node.len as usize].binary_search_by(&compare) else {
                return Ok(false);
            };
            match node.children[place] {
                ROOT => {
                    self.nodes[at].insert(place, key, ROOT);
                    return Ok(true);
                }
                // The next turn looks at the same node again, to choose between the halves.
                child if self.is_full(child) => {
                    let (middle, right) = self.split(child)?;
                    self.nodes[at].insert(place, middle, right);
                }
                child => at = child as usize,
            }
        }
    }

    fn is_full(&self, node: u32) -> bool {
        self.nodes[node as usize].len as usize == MAX_KEYS
    }

    /// Moves the upper half of a full node to a new one. Gives the middle key, and the new node.
    fn split(&mut self, full: u32) -> Result<(K, u32), Stop> {
        let mut upper = self.nodes[full as usize];
        let middle = upper.keys[HALF];
        upper.keys.copy_within(HALF + 1.., 0);
        upper.children.copy_within(HALF + 1.., 0);
        upper.len = HALF as u32;
        let right = self.add(upper)?;
        self.nodes[full as usize].len = HALF as u32;
        Ok((middle, right))
    }

    fn add(&mut self, node: Node<K>) -> Result<u32, Stop> {
        let number = self.nodes.len().try_into().map_err(|_| Stop::MemoryLimit)?;
        self.nodes.push(node)?;
        Ok(number)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_key_is_new_exactly_when_it_is_new_to_the_standard_tree() {
        let orders: [fn(u32) -> u32; 3] = [|n| n, |n| !n, |n| n.wrapping_mul(0x9e37_79b9) >> 17];
        for order in orders {
            let (mut ours, mut standard) = (BTree::new(&Budget::new(None)), BTreeSet::new());
            for key in (0..20_000).chain(0..25_000).map(order) {
                assert_eq!(ours.insert(key, |stored| stored.cmp(&key)), Ok(standard.insert(key)));
            }
        }
    }
}
