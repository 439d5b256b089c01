//! Which tiles go together.

use std::fmt;
use std::str::FromStr;

use npuz_core::SpecError;

use crate::MAX_CELLS;

/// A split of all the tiles into groups, written with `/` between them, as in `1-4/5,7/6,8`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    pub groups: Vec<Vec<u8>>,
}

impl Partition {
    pub fn tiles(&self) -> usize {
        self.groups.iter().map(Vec::len).sum()
    }
}

impl FromStr for Partition {
    type Err = SpecError;

    fn from_str(text: &str) -> Result<Self, SpecError> {
        let text = text.trim();
        let groups = parse_groups(text).map_err(|cause| {
            SpecError::new(format!(
                "in the groups `{}`, {cause}; name each tile once, with `/` between groups, \
                 as in 1-4/5,7/6,8",
                text.escape_debug()
            ))
        })?;
        Ok(Self { groups })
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
        f.pad(&self.groups.iter().map(group).collect::<Vec<_>>().join("/"))
    }
}
