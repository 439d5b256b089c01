//! A heap whose items can be given another key, or be removed.

use npuz_core::{Budget, Stop};

use crate::Buffer;

/// The place of an id that is not in the heap.
const ABSENT: u32 = u32::MAX;

/// A priority queue of ids, such as places in an array of nodes, each with a key that can change.
/// The least key comes first, and of equal keys the highest id.
///
/// It takes four bytes for every number up to its highest id, so count ids from 0.
///
/// ```
/// use npuz_core::{Budget, Stop};
/// use npuz_store::IndexedHeap;
///
/// let mut by_f = IndexedHeap::new(&Budget::new(None));
/// for (node, f) in [(0, 40), (1, 44), (2, 42)] {
///     by_f.set(node, f)?;
/// }
/// by_f.set(1, 38)?; // A cheaper path to node 1.
/// by_f.remove(0); // Node 0 was expanded from another list.
/// assert_eq!(by_f.pop(), Some((1, 38)));
/// assert_eq!(by_f.peek(), Some((2, 42)));
/// # Ok::<(), Stop>(())
/// ```
pub struct IndexedHeap<K> {
    /// A binary heap.
    entries: Buffer<(u32, K)>,
    /// By id: its place in `entries`.
    places: Buffer<u32>,
}

impl<K: Copy + Ord> IndexedHeap<K> {
    /// An empty heap that is charged to `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self { entries: Buffer::new(budget), places: Buffer::new(budget) }
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no ids.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    fn place(&self, id: u32) -> Option<usize> {
        self.places.get(id as usize).filter(|&&place| place != ABSENT).map(|&place| place as usize)
    }

    /// The key of `id`, if it is in the heap.
    #[inline]
    pub fn key(&self, id: u32) -> Option<K> {
        self.place(id).map(|place| self.entries[place].1)
    }

    /// The first id and its key.
    #[inline]
    pub fn peek(&self) -> Option<(u32, K)> {
        self.entries.first().copied()
    }

    /// Removes the first id, and returns it with its key.
    pub fn pop(&mut self) -> Option<(u32, K)> {
        let (id, _) = self.peek()?;
        Some((id, self.remove(id)?))
    }

    /// Adds `id` with this key, or gives it this key if it is there.
    pub fn set(&mut self, id: u32, key: K) -> Result<(), Stop> {
        if id as usize >= self.places.len() {
            self.places.resize(id as usize + 1, ABSENT)?;
        }
        let place = self.place(id).unwrap_or(self.len());
        if place == self.len() {
            self.entries.push((id, key))?;
        }
        self.settle(place, (id, key));
        Ok(())
    }

    /// Removes `id`, and returns its key if it was there.
    pub fn remove(&mut self, id: u32) -> Option<K> {
        let place = self.place(id)?;
        let ((_, key), last) = (self.entries[place], self.entries[self.len() - 1]);
        self.entries.truncate(self.len() - 1);
        self.places[id as usize] = ABSENT;
        if place < self.len() {
            self.settle(place, last);
        }
        Some(key)
    }

    /// Gives every id the key that `key` makes for it, in time that is linear in their number.
    pub fn rekey(&mut self, mut key: impl FnMut(u32) -> K) {
        self.entries.iter_mut().for_each(|entry| entry.1 = key(entry.0));
        for place in (0..self.len() / 2).rev() {
            self.sink(place, self.entries[place]);
        }
    }

    /// Puts `entry` into `hole`, or as far above or below it as it belongs.
    fn settle(&mut self, mut hole: usize, entry: (u32, K)) {
        while hole > 0 && precedes(&entry, &self.entries[(hole - 1) / 2]) {
            self.put(hole, self.entries[(hole - 1) / 2]);
            hole = (hole - 1) / 2;
        }
        self.sink(hole, entry);
    }

    fn sink(&mut self, mut hole: usize, entry: (u32, K)) {
        while let Some(left) = self.entries.get(2 * hole + 1) {
            let right = self.entries.get(2 * hole + 2);
            let child =
                2 * hole + 1 + usize::from(right.is_some_and(|right| precedes(right, left)));
            if !precedes(&self.entries[child], &entry) {
                break;
            }
            self.put(hole, self.entries[child]);
            hole = child;
        }
        self.put(hole, entry);
    }

    #[inline]
    fn put(&mut self, place: usize, entry: (u32, K)) {
        self.entries[place] = entry;
        self.places[entry.0 as usize] = place as u32;
    }
}

#[inline]
fn precedes<K: Ord>((id, key): &(u32, K), (other_id, other_key): &(u32, K)) -> bool {
    (key, other_id) < (other_key, id)
}
