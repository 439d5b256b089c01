//! A stack to sort, as the lab sees it.

use npuz_core::domain::{Piece, Problem, Referee, Scenery};

use super::referee::PancakeReferee;

pub const SPEC: &str = "pancake";

/// The tallest stack.
pub const MAX_PANCAKES: usize = 128;

/// Two orders of the same pancakes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PancakeProblem {
    /// Sizes from 0, top to bottom.
    pub(super) start: Box<[u8]>,
    pub(super) goal: Box<[u8]>,
    /// The number that the smallest is written with, 0 or 1, as the user had it.
    pub(super) smallest: u8,
}

impl PancakeProblem {
    /// The number of pancakes.
    pub fn height(&self) -> usize {
        self.start.len()
    }

    pub(super) fn write(&self, sizes: &[u8]) -> String {
        sizes.iter().map(|size| (size + self.smallest).to_string()).collect::<Vec<_>>().join(" ")
    }

    /// The width of the picture, in which a pancake is 1 thick. The smallest has room for its label.
    fn plate_width(&self) -> f64 {
        self.height() as f64 + 2.0
    }
}

impl Problem for PancakeProblem {
    fn domain(&self) -> &str {
        SPEC
    }

    fn shape(&self) -> String {
        self.height().to_string()
    }

    fn start(&self) -> String {
        self.write(&self.start)
    }

    fn goal(&self) -> String {
        self.write(&self.goal)
    }

    fn referee(&self) -> Box<dyn Referee + '_> {
        Box::new(PancakeReferee::new(&self.start()))
    }

    fn has_unit_costs(&self) -> bool {
        true
    }

    fn scenery(&self) -> Option<Scenery> {
        const PLATE: f64 = 0.4;
        let (width, height) = (self.plate_width(), self.height() as f64);
        Some(Scenery::new((width, height + PLATE), vec![Piece::new((0.0, height), (width, PLATE))]))
    }

    fn pieces(&self, state: &str) -> Vec<Piece> {
        let numbers = state.split(' ').filter_map(|number| number.parse().ok());
        let mut places: Vec<(u8, u8)> = numbers.zip(0..=u8::MAX).collect();
        places.sort_unstable();
        let piece = |(size, (number, place)): (usize, (u8, u8))| {
            let width = size as f64 + 2.0;
            let corner = ((self.plate_width() - width) / 2.0, place.into());
            Piece::new(corner, (width, 1.0)).labelled(number)
        };
        places.into_iter().enumerate().map(piece).collect()
    }
}
