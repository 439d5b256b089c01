//! Moving AI's `.map` format: four lines of header, and a letter for each cell.
//!
//! ```text
//! type octile
//! height 2
//! width 4
//! map
//! ..T.
//! .@..
//! ```

use super::map::{Map, Terrain};

/// The greatest width and height of a map.
pub const MAX_SIDE: usize = 4096;

/// A line's number, and what is wrong there.
type Fault = (usize, String);

pub fn parse(text: &str) -> Result<Map, Fault> {
    let mut lines = (1..).zip(text.trim_end().lines().map(str::trim));
    let (width, height, mut last) = header(&mut lines)?;
    let bytes = (width * height * Map::MOST_BYTES_FOR_A_CELL) as u64;
    npuz_store::check_room(&format!("a map of {height}x{width}"), bytes)
        .map_err(|shortage| (last, shortage.to_string()))?;
    let mut cells = Vec::with_capacity(width * height);
    let mut lines = lines.skip_while(|(_, line)| line.is_empty());
    for (number, row) in lines.by_ref().take(height) {
        for (x, letter) in row.chars().enumerate() {
            cells.push(terrain(letter).ok_or_else(|| {
                (number, format!("{letter:?} at X = {x} is no terrain; use one of . G S W T @ O"))
            })?);
        }
        if row.len() != width {
            return Err((
                number,
                format!("the row has {} cells, but the width is {width}", row.len()),
            ));
        }
        last = number;
    }
    let rows = cells.len() / width;
    match lines.find(|(_, line)| !line.is_empty()) {
        Some((number, _)) => Err((number, format!("the map goes on past its height of {height}"))),
        None if rows < height => {
            Err((last, format!("the map ends after {rows} rows, but its height is {height}")))
        }
        None => Ok(Map::new(width, cells)),
    }
}

/// The width, the height and the number of the line `map`.
fn header<'a>(
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<(usize, usize, usize), Fault> {
    const USUAL: &str =
        "a map begins with the lines `type octile`, `height H`, `width W` and `map`";
    let (mut width, mut height, mut last) = (None, None, 1);
    for (number, line) in lines {
        let side = |name: &str, value: &str| {
            value.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side)).ok_or_else(|| {
                (number, format!("the {name} must be from 1 to {MAX_SIDE}, not {value:.40?}"))
            })
        };
        match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            [] | ["type", "octile"] => {}
            ["width", value] if width.is_none() => width = Some(side("width", value)?),
            ["height", value] if height.is_none() => height = Some(side("height", value)?),
            ["map"] => {
                let lacks = |name| (number, format!("the {name} is missing; {USUAL}"));
                let width = width.ok_or_else(|| lacks("width"))?;
                return Ok((width, height.ok_or_else(|| lacks("height"))?, number));
            }
            _ => return Err((number, format!("{line:.40?} is unexpected; {USUAL}"))),
        }
        last = number;
    }
    Err((last, format!("the file ends before its cells; {USUAL}")))
}

fn terrain(letter: char) -> Option<Terrain> {
    match letter {
        '.' | 'G' | 'S' => Some(Terrain::Land),
        'W' => Some(Terrain::Water),
        '@' | 'O' | 'T' => Some(Terrain::Obstacle),
        _ => None,
    }
}
