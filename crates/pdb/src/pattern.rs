//! What one table is the table of.

use std::fmt;

use npuz_core::{Cell, Shape};

use crate::MAX_CELLS;
use crate::cell_set::{Adjacency, CellSet};
use crate::numbering::Numbering;
use crate::symmetry::Symmetry;

/// What a move of each tile counts, by its goal cell.
pub type Weights = [u8; MAX_CELLS];

/// A group of tiles without their numbers: the first is the one with the lowest home, and so on.
/// Many goals and partitions share a pattern, and so its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pattern {
    pub shape: Shape,
    /// The goal cells of the tiles.
    pub homes: CellSet,
    /// The first cell that the blank can reach from its goal without moving those tiles.
    pub blank: Cell,
    /// The weights of those tiles, and 0 for other cells, unless each move counts 1.
    pub weights: Option<Weights>,
    /// Whether a placement has two entries: one in the table's first half for a blank that is free,
    /// and one in the second for a blank that is [shut in](npuz_core::structure::Pockets).
    pub knows_regions: bool,
}

impl Pattern {
    /// The most entries of a table, whose indexes are 32 bits wide.
    pub const MAX_ENTRIES: u128 = u32::MAX as u128;

    pub fn new(shape: Shape, homes: CellSet, blank: Cell) -> Self {
        let region = Adjacency::new(shape).region(blank, homes);
        let blank = region.iter().next().unwrap_or(blank);
        Self { shape, homes, blank, weights: None, knows_regions: false }
    }

    /// The same with `weight(home)` for each tile.
    pub fn weighted(self, weight: impl Fn(Cell) -> u8) -> Self {
        let mut weights = Weights::default();
        self.homes.iter().for_each(|home| weights[home.index()] = weight(home));
        Self { weights: Some(weights), ..self }
    }

    /// The weights in the order of the tiles; none if each move counts 1.
    pub fn tile_weights(self) -> Vec<u8> {
        let listed = |weights: Weights| self.homes.iter().map(move |home| weights[home.index()]);
        self.weights.into_iter().flat_map(listed).collect()
    }

    pub fn seen_through(self, symmetry: &Symmetry) -> Self {
        let image = Self::new(self.shape, symmetry.images(self.homes), symmetry.image(self.blank));
        let image = Self { knows_regions: self.knows_regions, ..image };
        self.weights
            .map_or(image, |by_cell| image.weighted(|home| by_cell[symmetry.source(home).index()]))
    }

    /// The number of ways to place the tiles.
    pub fn placements(self) -> u128 {
        Numbering::dense(self.shape.area(), self.homes.len()).size()
    }

    /// The order of the table's entries, which is part of the file format.
    ///
    /// With plain digits a move changes the index by a constant, so they are used unless that would
    /// make the table more than two and a half times as large.
    pub fn numbering(self) -> Numbering {
        let plain = Numbering { places: self.shape.area(), tiles: self.homes.len(), dense: false };
        Numbering { dense: 2 * plain.size() > 5 * self.placements(), ..plain }
    }

    /// The bytes of the table, however many.
    pub fn size(self) -> u128 {
        self.numbering().size() << u8::from(self.knows_regions)
    }

    /// The same for a pattern of at most [`Pattern::MAX_ENTRIES`].
    pub fn entries(self) -> usize {
        self.size() as usize
    }

    /// The pattern that displays as `name`, if it can have a table.
    pub fn from_name(name: &str) -> Option<Self> {
        let (shape, rest) = name.split_once('-')?;
        let (rest, knows_regions) = rest.strip_suffix("-r").map_or((rest, false), |it| (it, true));
        let (rest, weights) = rest.split_once("-w").map_or((rest, None), |(a, b)| (a, Some(b)));
        let (homes, blank) = rest.split_once("-b")?;
        let shape = shape.parse().ok().filter(|shape: &Shape| shape.area() <= MAX_CELLS)?;
        let cell =
            |text: &str| text.parse().ok().map(Cell).filter(|cell| cell.index() < shape.area());
        let homes: CellSet = homes.split('_').map(cell).collect::<Option<_>>()?;
        let mut pattern =
            Self::new(shape, homes, cell(blank).filter(|&cell| !homes.contains(cell))?);
        if let Some(weights) = weights {
            let weights: Option<Vec<u8>> = weights.split('_').map(|it| it.parse().ok()).collect();
            let weights = weights.filter(|weights| weights.len() == homes.len())?;
            pattern = pattern.weighted(|home| weights[usize::from(homes.before(home))]);
        }
        pattern.knows_regions = knows_regions;
        (pattern.size() <= Self::MAX_ENTRIES).then_some(pattern)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let homes: Vec<String> = self.homes.iter().map(|cell| cell.0.to_string()).collect();
        write!(f, "{}-{}-b{}", self.shape, homes.join("_"), self.blank.0)?;
        let weights: Vec<String> = self.tile_weights().iter().map(u8::to_string).collect();
        if !weights.is_empty() {
            write!(f, "-w{}", weights.join("_"))?;
        }
        f.write_str(if self.knows_regions { "-r" } else { "" })
    }
}
