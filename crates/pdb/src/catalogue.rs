//! The tables that a spec asks for.

use std::fmt;
use std::str::FromStr;

use npuz_core::{Board, Cell, Shape, SpecError, Stop};

use crate::MAX_CELLS;
use crate::cell_set::CellSet;
use crate::partition::Partition;
use crate::symmetry::Symmetry;

const MOST_PARTITIONS: usize = 16;

/// One partition of the tiles or several, of whose sums the largest counts.
///
/// It is parsed from a name in [`Catalogue::NAMES`], or from tile numbers with `/` between groups and
/// `+` between partitions, as in `1-4/5-8+1,4,7/2,3,5,6,8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Catalogue {
    name: Option<&'static str>,
    /// Of goal cells for the goal `blank-first` if there is a name, and otherwise of tiles.
    partitions: Vec<Partition>,
    /// Whether its tables tell a blank that a group shuts in from one that is free.
    pub(crate) knows_regions: bool,
}

/// In the order of [`Catalogue::NAMES`]. The last are four of Clausecker's seven partitions: two that have
/// no group in common, and the two that take half of their groups from each.
const NAMED: [&str; 5] = [
    "1,2,4,5,8/3,6,7,10,11/9,12-15",
    "1,2,4,5,8,9/3,6,7,10,11,15/12-14",
    "1-7/8-15",
    "1,2,5-7,12/3,4,8,9,13,14/10,11,15,16,20,21/17-19,22-24",
    "1,5,6,10-12/2-4,7-9/13,14,18,19,23,24/15-17,20-22 + 1,2,5,6,10,11/3,4,7-9,12/13-18/19-24 + \
     1,5,6,10-12/2-4,7-9/13-18/19-24 + 1,2,5,6,10,11/3,4,7-9,12/13,14,18,19,23,24/15-17,20-22",
];

impl Catalogue {
    /// The published ones: three for the 15-puzzle, and two for the 24-puzzle. Their groups go by goal
    /// cell, so they serve any goal.
    pub const NAMES: &[&str] =
        &["pdb-5-5-5", "pdb-6-6-3", "pdb-7-8", "pdb-6-6-6-6", "pdb-6-6-6-6-pair"];

    /// The same partitions, with tables that know the blank's region or with tables that do not.
    pub fn knowing_regions(self, knows_regions: bool) -> Self {
        Self { knows_regions, ..self }
    }

    /// The number of cells of the boards that it is for.
    pub fn cells(&self) -> usize {
        self.partitions[0].tiles() + 1
    }

    /// The square with [`Catalogue::cells`] cells, if there is one.
    pub fn square(&self) -> Option<Shape> {
        let side = self.cells().isqrt();
        Shape::new(side, side).ok().filter(|square| square.area() == self.cells())
    }

    /// By partition: the goal cells of each group's tiles.
    pub(crate) fn homes(&self, goal: &Board) -> Result<Vec<Vec<CellSet>>, Stop> {
        self.check_shape(goal.shape())?;
        let home_of = if self.name.is_some() { turned_cells(goal) } else { goal.cells_by_tile() };
        let homes = |group: &Vec<u8>| group.iter().map(|&n| home_of[usize::from(n)]).collect();
        Ok(self.partitions.iter().map(|it| it.groups.iter().map(homes).collect()).collect())
    }

    /// Fails with [`Stop::Unsupported`] unless it is for boards of `shape`.
    pub fn check_shape(&self, shape: Shape) -> Result<(), Stop> {
        let (have, need) = (self.cells() - 1, shape.area() - 1);
        let refuse = |reason| Err(Stop::Unsupported(reason));
        match self.name.zip(self.square()) {
            _ if shape.area() > MAX_CELLS => refuse(format!(
                "pattern databases go up to {MAX_CELLS} cells, and a {shape} board has {}; \
                 use linear-conflict",
                shape.area()
            )),
            Some((name, square)) if square != shape => refuse(format!(
                "{name} is for {square} boards, not {shape}; write groups for its {need} tiles, \
                 as in pdb:groups=1-4/5-8"
            )),
            _ if have != need => refuse(format!(
                "the groups {self} hold {have} tiles, but a {shape} board has {need}; \
                 put each tile in one group"
            )),
            _ => Ok(()),
        }
    }
}

/// For each cell but the first, the cell that plays its part in a named partition for `goal`.
fn turned_cells(goal: &Board) -> Vec<Cell> {
    let mirror = Symmetry::to_first_corner(goal.shape(), goal.blank());
    let images = goal.shape().cells().map(|cell| mirror.image(cell));
    images.map(|cell| if cell == goal.blank() { Cell(0) } else { cell }).collect()
}

impl FromStr for Catalogue {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        let mut named = Self::NAMES.iter().zip(NAMED);
        if let Some((name, groups)) = named.find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self { name: Some(name), ..groups.parse()? });
        }
        if text.starts_with(char::is_alphabetic) {
            return Err(SpecError::unknown("pattern database", text, Self::NAMES));
        }
        let partitions: Vec<Partition> =
            text.split('+').map(str::parse).collect::<Result<_, _>>()?;
        if partitions.len() > MOST_PARTITIONS {
            let count = partitions.len();
            return Err(SpecError::new(format!(
                "{count} partitions are past the limit of {MOST_PARTITIONS}"
            )));
        }
        let first = &partitions[0];
        if let Some(other) = partitions.iter().find(|other| other.tiles() != first.tiles()) {
            return Err(SpecError::new(format!(
                "the groups {first} hold {} tiles, and {other} hold {}; on each side of `+`, put \
                 every tile in one group",
                first.tiles(),
                other.tiles()
            )));
        }
        Ok(Self { name: None, partitions, knows_regions: false })
    }
}

impl fmt::Display for Catalogue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = || Vec::from_iter(self.partitions.iter().map(Partition::to_string)).join("+");
        let option = if self.knows_regions { ":regions=on" } else { "" };
        f.pad(&(self.name.map_or_else(written, str::to_owned) + option))
    }
}
