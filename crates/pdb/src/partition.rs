//! Which tiles go together.

use std::fmt;
use std::str::FromStr;

use npuz_core::{Board, Cell, Shape, SpecError, Stop};

use crate::MAX_CELLS;
use crate::cell_set::CellSet;
use crate::symmetry::Symmetry;

/// A split of all the tiles into groups.
///
/// It is parsed from a name in [`Partition::NAMES`], or from tile numbers with `/` between the
/// groups, as in `1-4/5,7/6,8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    name: Option<&'static str>,
    /// Goal cells for the goal `blank-first` if there is a name, and otherwise tiles.
    groups: Vec<Vec<u8>>,
}

/// In the order of [`Partition::NAMES`].
const NAMED_GROUPS: [&str; 4] = [
    "1,2,4,5,8/3,6,7,10,11/9,12-15",
    "1,2,4,5,8,9/3,6,7,10,11,15/12-14",
    "1-7/8-15",
    "1,2,5-7,12/3,4,8,9,13,14/10,11,15,16,20,21/17-19,22-24",
];

impl Partition {
    /// The published partitions. The last is for the 24-puzzle and the others for the 15-puzzle.
    /// Their groups go by goal cell, so they serve any goal.
    pub const NAMES: &[&str] = &["pdb-5-5-5", "pdb-6-6-3", "pdb-7-8", "pdb-6-6-6-6"];

    /// The number of cells of the boards that it is for.
    pub fn cells(&self) -> usize {
        self.groups.iter().map(Vec::len).sum::<usize>() + 1
    }

    /// The square with [`Partition::cells`] cells, if there is one.
    pub fn square(&self) -> Option<Shape> {
        let side = self.cells().isqrt();
        Shape::new(side, side).ok().filter(|square| square.area() == self.cells())
    }

    /// The goal cells of each group's tiles.
    pub(crate) fn homes(&self, goal: &Board) -> Result<Vec<CellSet>, Stop> {
        self.check_shape(goal.shape())?;
        let home_of = if self.name.is_some() { turned_cells(goal) } else { goal.cells_by_tile() };
        let homes = |group: &Vec<u8>| group.iter().map(|&n| home_of[usize::from(n)]).collect();
        Ok(self.groups.iter().map(homes).collect())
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

impl FromStr for Partition {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        let mut named = Self::NAMES.iter().zip(NAMED_GROUPS);
        if let Some((name, groups)) = named.find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self { name: Some(name), ..groups.parse()? });
        }
        if text.starts_with(char::is_alphabetic) {
            return Err(SpecError::unknown("pattern database", text, Self::NAMES));
        }
        let groups = parse_groups(text).map_err(|cause| {
            SpecError::new(format!(
                "in the groups `{}`, {cause}; name each tile once, with `/` between groups, \
                 as in 1-4/5,7/6,8",
                text.escape_debug()
            ))
        })?;
        Ok(Self { name: None, groups })
    }
}

fn parse_groups(text: &str) -> Result<Vec<Vec<u8>>, String> {
    let groups: Vec<Vec<u8>> = text.split('/').map(parse_group).collect::<Result<_, _>>()?;
    let mut tiles = groups.concat();
    tiles.sort_unstable();
    match tiles.into_iter().zip(1..).find(|(tile, expected)| tile != expected) {
        Some((tile, expected)) if tile < expected => Err(format!("tile {tile} comes twice")),
        Some((_, expected)) => Err(format!("tile {expected} is missing")),
        None => Ok(groups),
    }
}

fn parse_group(text: &str) -> Result<Vec<u8>, String> {
    let mut tiles = Vec::new();
    for item in text.split([',', ' ']).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let tile = |number: &str| match number.parse::<usize>() {
            Ok(0) => Err("0 is the blank, which is in no group".to_owned()),
            Ok(tile @ ..MAX_CELLS) => Ok(tile as u8),
            Ok(tile) => Err(format!("tile {tile} is past the limit of {MAX_CELLS} cells")),
            Err(_) => Err(format!("`{}` is not a tile or a range", item.escape_debug())),
        };
        let range = tile(first)?..=tile(last)?;
        if range.is_empty() {
            return Err(format!("the range {item} runs backwards"));
        }
        tiles.extend(range);
    }
    tiles.sort_unstable();
    if tiles.is_empty() { Err("a group is empty".to_owned()) } else { Ok(tiles) }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |run: &[u8]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let group = |tiles: &Vec<u8>| {
            tiles.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(",")
        };
        match self.name {
            Some(name) => f.pad(name),
            None => f.pad(&self.groups.iter().map(group).collect::<Vec<_>>().join("/")),
        }
    }
}
