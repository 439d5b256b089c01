//! Numbers the ways to put distinct tiles on distinct places.

use crate::MAX_CELLS;

/// The place of each tile, and then anything.
pub type Placement = [u8; MAX_CELLS];

/// Writes a placement as a number with a digit for each tile, the first tile's the highest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    pub places: usize,
    pub tiles: usize,
    /// Whether a digit counts only the places that earlier tiles leave free, so that every number
    /// is used. Otherwise a digit is the place itself.
    pub dense: bool,
}

impl Numbering {
    pub fn dense(places: usize, tiles: usize) -> Self {
        Self { places, tiles, dense: true }
    }

    fn radix(self, tile: usize) -> usize {
        if self.dense { self.places - tile } else { self.places }
    }

    /// One more than the highest number. It is wide enough for any group of any board.
    pub fn size(self) -> u128 {
        (0..self.tiles).map(|tile| self.radix(tile) as u128).product()
    }

    /// What one step of a tile's digit is worth.
    pub fn weight(self, tile: usize) -> usize {
        (tile + 1..self.tiles).map(|later| self.radix(later)).product()
    }

    #[inline]
    pub fn number(self, placement: &Placement) -> usize {
        placement[..self.tiles].iter().enumerate().fold(0, |number, (tile, &place)| {
            let earlier = if self.dense { &placement[..tile] } else { &[] };
            let taken = earlier.iter().filter(|&&other| other < place).count();
            number * self.radix(tile) + usize::from(place) - taken
        })
    }

    /// The placement with this number. Unless the numbering is dense, its places may repeat.
    pub fn placement(self, mut number: usize) -> Placement {
        let mut placement = Placement::default();
        for tile in (0..self.tiles).rev() {
            let digit = (number % self.radix(tile)) as u8;
            number /= self.radix(tile);
            placement[tile] = digit;
            if self.dense {
                for later in &mut placement[tile + 1..self.tiles] {
                    *later += u8::from(*later >= digit);
                }
            }
        }
        placement
    }
}
