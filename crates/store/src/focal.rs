//! The open list of a focal search.

use npuz_core::{Budget, Stop};

use crate::IndexedHeap;

/// Ids, each with a cost and a key. It finds the cheapest, and the one of least key among those
/// whose cost is within a bound: the best of the *focal list*. The bound may rise and fall.
///
/// Ids and ties are those of an [`IndexedHeap`]. Of equal costs the least key is the cheapest.
///
/// ```
/// use npuz_core::{Budget, Stop};
/// use npuz_store::Focal;
///
/// let mut open = Focal::new(&Budget::new(None));
/// for (node, f, moves_to_go) in [(0, 40, 30), (1, 58, 12), (2, 64, 3)] {
///     open.set(node, f, moves_to_go)?;
/// }
/// // Of the nodes within 1.5 times the least f, node 1 looks nearest to the goal.
/// let (_, least_f) = open.cheapest().unwrap();
/// assert_eq!(open.best_within(least_f * 3 / 2)?, Some((1, 58)));
/// open.remove(1);
/// assert_eq!(open.best_within(60)?, Some((0, 40)));
/// # Ok::<(), Stop>(())
/// ```
pub struct Focal<K> {
    all: IndexedHeap<(u64, K)>,
    /// Each id is in one of these two as well. It changes sides only when it is first on its own, so
    /// a bound that falls and rises again moves few.
    outside: IndexedHeap<u64>,
    inside: IndexedHeap<(K, u64)>,
}

impl<K: Copy + Ord> Focal<K> {
    /// An empty list that is charged to `budget`.
    pub fn new(budget: &Budget) -> Self {
        Self {
            all: IndexedHeap::new(budget),
            outside: IndexedHeap::new(budget),
            inside: IndexedHeap::new(budget),
        }
    }

    /// The number of ids.
    pub fn len(&self) -> usize {
        self.all.len()
    }

    /// Whether there are no ids.
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Adds `id`, or gives it this cost and key if it is there. After an error the list must not be
    /// used again.
    pub fn set(&mut self, id: u32, cost: u64, key: K) -> Result<(), Stop> {
        self.inside.remove(id);
        self.outside.set(id, cost)?;
        self.all.set(id, (cost, key))
    }

    /// Removes `id`, and says whether it was there.
    pub fn remove(&mut self, id: u32) -> bool {
        self.inside.remove(id);
        self.outside.remove(id);
        self.all.remove(id).is_some()
    }

    /// The id of least cost, and that cost.
    pub fn cheapest(&self) -> Option<(u32, u64)> {
        self.all.peek().map(|(id, (cost, _))| (id, cost))
    }

    /// The id of least key among those that cost at most `bound`, and its cost. Of equal keys it is
    /// the cheapest. After an error the list must not be used again.
    pub fn best_within(&mut self, bound: u64) -> Result<Option<(u32, u64)>, Stop> {
        while let Some((id, _)) = self.outside.peek().filter(|&(_, cost)| cost <= bound) {
            let (cost, key) = self.all.key(id).expect("it holds every id");
            self.outside.pop();
            self.inside.set(id, (key, cost))?;
        }
        while let Some((id, (_, cost))) = self.inside.peek() {
            if cost <= bound {
                return Ok(Some((id, cost)));
            }
            self.inside.pop();
            self.outside.set(id, cost)?;
        }
        Ok(None)
    }
}
