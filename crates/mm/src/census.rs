//! A bag of small numbers that knows its least.

use npuz_core::Cost;

/// How many times each number is in the bag.
#[derive(Default)]
pub struct Census(Vec<u64>);

impl Census {
    #[inline]
    pub fn add(&mut self, value: Cost) {
        let index = value as usize;
        if index >= self.0.len() {
            self.0.resize(index + 1, 0);
        }
        self.0[index] += 1;
    }

    #[inline]
    pub fn remove(&mut self, value: Cost) {
        self.0[value as usize] -= 1;
    }

    /// The least number, or for an empty bag one above any that it has held.
    pub fn least(&self) -> Cost {
        self.0.iter().take_while(|&&count| count == 0).count() as Cost
    }
}
