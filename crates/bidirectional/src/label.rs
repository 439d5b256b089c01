//! What a frontier remembers of each state.

use npuz_core::graph::Cost;

/// The size of a label where every move costs 1. Labels are a fifth of a search's memory even so.
pub const NARROW: usize = 3;
/// Its size under other costs.
pub const WIDE: usize = 8;

const OPEN: u64 = 1;
const EXPANDED: u64 = 2;
const FLAG_BITS: usize = 2;

/// The least g at which a state was reached, whether it is open, and whether it was ever expanded.
#[derive(Clone, Copy)]
pub struct Label<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Label<BYTES> {
    pub const MOST_G: Cost = (1 << (8 * BYTES - FLAG_BITS)) - 1;

    #[inline]
    pub fn open(g: Cost) -> Self {
        Self::from_bits(g << FLAG_BITS | OPEN)
    }

    /// The label of a state that was expanded, and has since been reached at this lower `g`.
    pub fn reopened(g: Cost) -> Self {
        Self::from_bits(g << FLAG_BITS | OPEN | EXPANDED)
    }

    #[inline]
    pub fn closed(g: Cost) -> Self {
        Self::from_bits(g << FLAG_BITS | EXPANDED)
    }

    #[inline]
    pub fn g(self) -> Cost {
        self.bits() >> FLAG_BITS
    }

    #[inline]
    pub fn is_open(self) -> bool {
        self.bits() & OPEN != 0
    }

    #[inline]
    pub fn is_open_at(self, g: Cost) -> bool {
        self.is_open() && self.g() == g
    }

    #[inline]
    pub fn was_expanded(self) -> bool {
        self.bits() & EXPANDED != 0
    }

    #[inline]
    fn from_bits(bits: u64) -> Self {
        let mut bytes = [0; BYTES];
        bytes.copy_from_slice(&bits.to_le_bytes()[..BYTES]);
        Self(bytes)
    }

    #[inline]
    fn bits(self) -> u64 {
        let mut bytes = [0; 8];
        bytes[..BYTES].copy_from_slice(&self.0);
        u64::from_le_bytes(bytes)
    }
}

impl<const BYTES: usize> Default for Label<BYTES> {
    #[inline]
    fn default() -> Self {
        Self([0; BYTES])
    }
}
