//! The stacks of nodes, and the order in which batches leave them, for any packing of a node.

use npuz_core::{Cell, Counts, Move, Tile};

use super::rules::Rules;
use crate::tuned::chunks::{ChunkMeter, Unsettled};

/// The most cells of a board that can be packed.
pub const MOST_CELLS: usize = 25;
/// The most slack that a node holds in four bits of its board.
pub const MOST_PACKED_SLACK: u64 = 15;
/// The most nodes that leave a stack at once.
pub const BATCH: usize = 512;

/// The tile in each cell.
type Tiles<'a> = &'a dyn Fn(Cell) -> Tile;

/// Counts the nodes below some roots.
pub trait SlackCounter: Send {
    fn clear(&mut self);

    /// Adds a root, with its [notes](Rules::notes).
    fn push(&mut self, tiles: Tiles, blank: Cell, last_move: Move, slack: u64, notes: [u32; 2]);

    /// Expands everything within the bound, unless the goal is there. Returns the least shortfall.
    fn count(&mut self, meter: &mut ChunkMeter) -> Result<Option<u64>, Unsettled>;

    fn bytes(&self) -> usize;
}

/// Packed nodes that have their blank in the same cell.
pub trait Stack: Send {
    /// One move from that cell, prepared for this packing.
    type Slide: Send;

    /// The blank's move to `to`.
    fn slide(rules: &Rules, blank: Cell, to: Cell) -> Self::Slide;

    /// Another stack of this kind.
    fn empty(&self) -> Self;

    fn len(&self) -> usize;

    fn truncate(&mut self, len: usize);

    fn bytes(&self) -> usize;

    fn push(&mut self, tiles: &[Tile], blank: Cell, slack: u64, notes: [u32; 2]);

    /// Whether a node from `first` on has the board of the only node of `other`, whatever its
    /// slack. The blank is in `blank`.
    fn holds(&self, first: usize, other: &Self, blank: Cell) -> bool;

    /// Pushes the children with slack left of the nodes from `first` on, which are at most [`BATCH`].
    /// Returns the least shortfall of the others, or [`u64::MAX`] if there are none.
    fn expand(&self, first: usize, slide: &Self::Slide, children: &mut Self) -> u64;
}

/// What the nodes of one stack can do.
struct Exits<Slide> {
    stack: usize,
    can_be_goal: bool,
    /// Each move, with the stack of its children.
    slides: Vec<(Slide, usize)>,
}

pub struct Stacks<K: Stack> {
    /// By [`stack_of`].
    stacks: Vec<K>,
    exits: Vec<Exits<K::Slide>>,
    /// The goal alone.
    goal: K,
    goal_blank: Cell,
    cells: usize,
}

fn stack_of(blank: Cell, last_move: Move) -> usize {
    4 * blank.index() + last_move as usize
}

impl<K: Stack> Stacks<K> {
    pub fn new(rules: &Rules, model: &K) -> Self {
        let (shape, goal_blank) = (rules.goal.shape(), rules.goal.blank());
        let steps = |blank| {
            Move::ALL.into_iter().filter_map(move |way| Some((way, shape.neighbour(blank, way)?)))
        };
        let slide = |blank, (direction, to)| (K::slide(rules, blank, to), stack_of(to, direction));
        let mut exits = Vec::new();
        for blank in shape.cells() {
            for (undoing, _) in steps(blank) {
                let onward = steps(blank).filter(|&(direction, _)| direction != undoing);
                exits.push(Exits {
                    stack: stack_of(blank, undoing.opposite()),
                    can_be_goal: blank == goal_blank,
                    slides: onward.map(|step| slide(blank, step)).collect(),
                });
            }
        }
        let mut goal = model.empty();
        goal.push(rules.goal.tiles(), goal_blank, 0, [0; 2]);
        let stacks = (0..4 * shape.area()).map(|_| model.empty()).collect();
        Self { stacks, exits, goal, goal_blank, cells: shape.area() }
    }
}

impl<K: Stack> SlackCounter for Stacks<K> {
    fn clear(&mut self) {
        self.stacks.iter_mut().for_each(|stack| stack.truncate(0));
    }

    fn push(&mut self, tiles: Tiles, blank: Cell, last_move: Move, slack: u64, notes: [u32; 2]) {
        let mut board = [Tile::BLANK; MOST_CELLS];
        board
            .iter_mut()
            .zip(0..self.cells as u8)
            .for_each(|(tile, cell)| *tile = tiles(Cell(cell)));
        self.stacks[stack_of(blank, last_move)].push(&board[..self.cells], blank, slack, notes);
    }

    fn count(&mut self, meter: &mut ChunkMeter) -> Result<Option<u64>, Unsettled> {
        let mut shortfall = u64::MAX;
        // Draining the fullest stacks keeps batches full and stacks short. Taking turns does neither.
        while let Some(fullest @ 1..) = self.stacks.iter().map(K::len).max() {
            let mut counts = Counts::default();
            for exits in &self.exits {
                let len = self.stacks[exits.stack].len();
                if 2 * len < fullest {
                    continue;
                }
                let first = len.saturating_sub(BATCH);
                if exits.can_be_goal
                    && self.stacks[exits.stack].holds(first, &self.goal, self.goal_blank)
                {
                    return Err(Unsettled);
                }
                for (slide, target) in &exits.slides {
                    let pair = self.stacks.get_disjoint_mut([exits.stack, *target]);
                    let [parents, children] = pair.expect("a move changes the blank's cell");
                    shortfall = shortfall.min(parents.expand(first, slide, children));
                }
                self.stacks[exits.stack].truncate(first);
                let expanded = (len - first) as u64;
                counts += Counts { expanded, generated: expanded * exits.slides.len() as u64 };
            }
            meter.add(counts)?;
        }
        Ok((shortfall < u64::MAX).then_some(shortfall))
    }

    fn bytes(&self) -> usize {
        self.stacks.iter().map(K::bytes).sum()
    }
}
