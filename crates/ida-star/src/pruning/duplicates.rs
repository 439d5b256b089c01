//! Finding the duplicate sequences of moves, by a breadth-first search from each cell.

use npuz_core::{
    Board, Cell, Limits, Meter, Move, Node, Packed25, Shape, State, Step, Stop, Tagged,
};
use npuz_store::{Buffer, Table, available_memory};

/// A cell of the blank and some moves from there. From the highest bits down it holds the cell, the
/// moves and their number, so sequences that begin alike are sorted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sequence(u64);

impl Sequence {
    /// One more move would take gibibytes to search.
    pub const LONGEST: u8 = 20;
    const CELL_SHIFT: u8 = 56;

    fn empty(cell: Cell) -> Self {
        Self(u64::from(cell.0) << Self::CELL_SHIFT)
    }

    fn shift(nth: u8) -> u8 {
        Self::CELL_SHIFT - 2 * (nth + 1)
    }

    fn then(self, step: Move) -> Self {
        Self(self.0 + ((step as u64) << Self::shift(self.len())) + 1)
    }

    pub fn cell(self) -> Cell {
        Cell((self.0 >> Self::CELL_SHIFT) as u8)
    }

    pub fn len(self) -> u8 {
        self.0 as u8
    }

    pub fn step(self, nth: u8) -> Move {
        Move::from_bits((self.0 >> Self::shift(nth)) as u8)
    }
}

/// Sorted duplicates of up to `length` moves, such that every other one contains one of them.
pub fn find(shape: Shape, length: u8) -> Result<Buffer<Sequence>, Stop> {
    let limits = available_memory().map_or(Limits::NONE, |bytes| Limits::NONE.with_memory(bytes));
    let meter = Meter::new(limits);
    let mut found = Buffer::new(meter.budget());
    for cell in shape.cells() {
        find_from(shape, cell, length, &meter, &mut found)?;
    }
    found.sort_unstable();
    Ok(found)
}

/// A first-in, first-out search meets the sequences in their order, so whichever leads to a known
/// board is a duplicate. If it begins with the same move as the first way there, then what follows
/// that move is a duplicate from the next cell, and is found by the search from there.
fn find_from(
    shape: Shape,
    cell: Cell,
    length: u8,
    meter: &Meter,
    found: &mut Buffer<Sequence>,
) -> Result<(), Stop> {
    let ordered = Board::new(shape, 0..shape.area()).expect("each tile comes once");
    let root = Packed25::pack(&ordered.swapped(Cell(0), cell));
    let mut layer = Buffer::new(meter.budget());
    layer.push((root, Sequence::empty(cell)))?;
    // Each board is tagged with the *first* move of the way there.
    let tagged = |&(state, path): &(Packed25, Sequence)| Tagged::new(state, path.step(0));
    let (mut seen, mut children) = (Table::new(meter), Vec::new());
    for depth in 0..length {
        let mut next = Buffer::new(meter.budget());
        for parents in layer.chunks(256) {
            children.clear();
            for &(state, path) in parents {
                let node = Node::root(state);
                for direction in Move::ALL {
                    let Some(to) = shape.neighbour(node.blank, direction) else { continue };
                    if depth == 0 || direction != path.step(depth - 1).opposite() {
                        children
                            .push((node.after(Step { direction, to }).state, path.then(direction)));
                    } else if depth == 1 {
                        found.push(path.then(direction))?;
                    }
                }
            }
            for (nth, child @ (_, path)) in children.iter().enumerate() {
                seen.prefetch_ahead(&children, nth, tagged);
                if seen.insert(tagged(child), ())? {
                    next.push(*child)?;
                } else if seen.last_move(child.0) != path.step(0) {
                    found.push(*path)?;
                }
            }
        }
        layer = next;
    }
    Ok(())
}
