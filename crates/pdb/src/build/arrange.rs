//! Copies distances from the order of the search to the order of the table.
//!
//! The minor tiles have the lowest digits of an index, so the entries for one placement of the
//! major tiles form a block that stays in the processor's cache. Each choice of cells for the minor
//! tiles fills it from one word's distances.

use npuz_core::Cell;
use npuz_store::prefetch;
use rayon::prelude::*;

use super::orders::{Orders, WordDistances};
use crate::MAX_CELLS;
use crate::cell_set::CellSet;
use crate::numbering::{Numbering, Placement};
use crate::pattern::Pattern;

/// How many words ahead the memory is asked.
const PREFETCH_DISTANCE: usize = 16;

/// Some places for the minor tiles: cells, or in a dense table the cells that are left, counted.
struct Choice {
    places: Vec<u8>,
    /// By bit: the index within a block.
    offsets: Vec<u32>,
}

pub fn arrange(pattern: Pattern, distances: &[WordDistances], entries: &mut [u8]) {
    let whole = pattern.numbering();
    let blocks = Numbering { tiles: Orders::major(whole.tiles).tiles, ..whole };
    let places = if whole.dense { whole.places - blocks.tiles } else { whole.places };
    let within = Numbering { places, tiles: whole.tiles - blocks.tiles, ..whole };
    let choices = choices(within);
    let numbered = entries.par_chunks_exact_mut(within.size() as usize).enumerate();
    numbered.for_each_init(Vec::new, |sources, (number, block)| {
        let majors = &blocks.placement(number)[..blocks.tiles];
        find_sources(whole, majors, &choices, sources);
        for (nth, &(word, choice)) in sources.iter().enumerate() {
            if let Some(&(later, _)) = sources.get(nth + PREFETCH_DISTANCE) {
                prefetch(&distances[later][0][0]);
                prefetch(&distances[later][2][7]);
            }
            for (&offset, &distance) in choice.offsets.iter().zip(distances[word].as_flattened()) {
                block[offset as usize] = distance;
            }
        }
    });
}

fn choices(within: Numbering) -> Vec<Choice> {
    let minor = Orders::minor(within.tiles);
    let orders: Vec<Placement> =
        (0..minor.size() as usize).map(|bit| minor.placement(bit)).collect();
    let choice = |set: CellSet| {
        let places: Vec<u8> = set.iter().map(|place| place.0).collect();
        let offset = |order: &Placement| {
            within.number(&order.map(|position| places[usize::from(position)])) as u32
        };
        Choice { offsets: orders.iter().map(offset).collect(), places }
    };
    CellSet::all(within.places, within.tiles).map(choice).collect()
}

/// Lists the word for each choice that is possible with the major tiles in the cells `majors`.
fn find_sources<'a>(
    whole: Numbering,
    majors: &[u8],
    choices: &'a [Choice],
    sources: &mut Vec<(usize, &'a Choice)>,
) {
    sources.clear();
    let taken: CellSet = majors.iter().copied().map(Cell).collect();
    if taken.len() < majors.len() {
        return;
    }
    let (major, words) = (Orders::major(whole.tiles), Orders::words(whole.tiles));
    // A word numbers the major tiles' positions among all the occupied cells. `first_word` is that
    // number if the minor tiles come last. A minor tile that comes sooner raises the digit of each
    // major one after it by 1, whatever the other minor tiles do. So it adds an amount that depends
    // on its cell alone, `pushes[cell]`, and each choice costs four additions.
    let mut positions = Placement::default();
    let mut pushes = [0; MAX_CELLS];
    for (tile, &cell) in majors.iter().enumerate() {
        positions[tile] = taken.before(Cell(cell));
        let weight = major.weight(tile);
        pushes[..usize::from(cell)].iter_mut().for_each(|push| *push += weight);
    }
    let first_word = major.number(&positions);
    let all_cells = (0..whole.places as u8).map(Cell);
    let mut cells = [Cell(0); MAX_CELLS];
    let open = all_cells.filter(|&cell| !(whole.dense && taken.contains(cell)));
    cells.iter_mut().zip(open).for_each(|(place, cell)| *place = cell);

    for choice in choices {
        let minors = choice.places.iter().map(|&place| cells[usize::from(place)]);
        let occupied: CellSet = minors.clone().collect();
        if occupied.0 & taken.0 == 0 {
            let word = first_word + minors.map(|cell| pushes[cell.index()]).sum::<usize>();
            sources.push((CellSet(occupied.0 | taken.0).rank() * words + word, choice));
        }
    }
}
