//! Counting a tree in batches, for heuristics that each move changes by exactly one.
//!
//! A node then needs no g or h, only its *slack*, (bound − f) / 2, of which a move costs 0 or 1.
//! Nodes wait on one stack for each cell of the blank and last move. All nodes of a batch make the
//! same moves, so every shift is the same for the whole loop and nothing branches.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use npuz_core::{Board, Cell, Cost, Counts, Move, Tile, TileCosts};

use crate::Kernel;
use crate::runs::{Gauge, Unsettled};

/// The most slack that a node can hold.
pub const MOST: Cost = 15;
/// The most nodes that leave a stack at once.
const BATCH: usize = 512;

pub fn has_avx2() -> bool {
    cfg_select! {
        target_arch = "x86_64" => { avx2::Planes::detect().is_some() }
        _ => { false }
    }
}

/// The tile in each cell.
type Tiles<'a> = &'a dyn Fn(Cell) -> Tile;

/// Counts the nodes below some roots.
pub trait SlackCounter: Send {
    fn clear(&mut self);

    fn push(&mut self, tiles: Tiles, blank: Cell, last_move: Move, slack: Cost);

    /// Expands everything within the bound, unless the goal is there.
    fn count(&mut self, gauge: &mut Gauge) -> Result<(), Unsettled>;

    fn bytes(&self) -> usize;
}

/// The choice of a kernel for one goal and heuristic.
#[derive(Clone, Copy)]
pub struct Plan<'a> {
    goal: &'a Board,
    costs: &'a TileCosts,
    kernel: Kernel,
}

impl<'a> Plan<'a> {
    /// The fastest kernel up to `wanted` that serves these costs, if any does.
    pub fn new(goal: &'a Board, costs: &'a TileCosts, wanted: Kernel) -> Option<Self> {
        let shape = goal.shape();
        let kernel = match (wanted, shape.area()) {
            (Kernel::Plain, _) | (_, 26..) => return None,
            (Kernel::Avx2, ..=16) => Kernel::Avx2,
            _ => Kernel::Portable,
        };
        let changes_by_one = |cell, other| {
            let change =
                |tile| costs.cost(Tile(tile), cell).abs_diff(costs.cost(Tile(tile), other));
            (1..shape.area() as u8).all(|tile| change(tile) == 1)
        };
        let suits = shape.cells().all(|cell| {
            let later = [Move::Right, Move::Down].map(|direction| shape.neighbour(cell, direction));
            later.into_iter().flatten().all(|other| changes_by_one(cell, other))
        });
        suits.then_some(Self { goal, costs, kernel })
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    pub fn counter(&self) -> Box<dyn SlackCounter> {
        #[cfg(target_arch = "x86_64")]
        if let (Kernel::Avx2, Some(empty)) = (self.kernel, avx2::Planes::detect()) {
            return Box::new(Stacks::new(self, empty));
        }
        match self.goal.shape().area() {
            ..=16 => Box::new(Stacks::new(self, portable::Words::<u64>::default())),
            _ => Box::new(Stacks::new(self, portable::Words::<u128>::default())),
        }
    }
}

/// Packed nodes that have their blank in the same cell.
trait Stack: Clone + Send {
    /// One move from that cell, prepared for this packing.
    type Slide: Send;

    /// The blank's move to `to`, which costs each tile's entry of `costs` in slack.
    fn slide(blank: Cell, to: Cell, costs: &[u8]) -> Self::Slide;

    fn len(&self) -> usize;

    fn truncate(&mut self, len: usize);

    fn bytes(&self) -> usize;

    fn push(&mut self, tiles: &[Tile], blank: Cell, slack: Cost);

    /// Whether a node from `first` on equals the only node of `other`.
    fn holds(&self, first: usize, other: &Self) -> bool;

    /// Pushes the children with slack left of the nodes from `first` on, which are at most [`BATCH`].
    fn expand(&self, first: usize, slide: &Self::Slide, children: &mut Self);
}

/// What the nodes of one stack can do.
struct Exits<Slide> {
    stack: usize,
    can_be_goal: bool,
    /// Each move, with the stack of its children.
    slides: Vec<(Slide, usize)>,
}

struct Stacks<K: Stack> {
    /// By [`stack_of`].
    stacks: Vec<K>,
    exits: Vec<Exits<K::Slide>>,
    /// The goal with no slack. With more it would have ended an earlier iteration.
    goal: K,
    cells: usize,
}

fn stack_of(blank: Cell, last_move: Move) -> usize {
    4 * blank.index() + last_move as usize
}

impl<K: Stack> Stacks<K> {
    fn new(&Plan { goal: goal_board, costs, .. }: &Plan, empty: K) -> Self {
        let (shape, goal_blank) = (goal_board.shape(), goal_board.blank());
        let steps = |blank| {
            Move::ALL.into_iter().filter_map(move |way| Some((way, shape.neighbour(blank, way)?)))
        };
        let slide = |blank, (direction, to)| {
            let cost = |tile| u8::from(costs.cost(Tile(tile), blank) > costs.cost(Tile(tile), to));
            let costs: Vec<u8> = (0..shape.area() as u8).map(cost).collect();
            (K::slide(blank, to, &costs), stack_of(to, direction))
        };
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
        let mut goal = empty.clone();
        goal.push(goal_board.tiles(), goal_blank, 0);
        Self { stacks: vec![empty; 4 * shape.area()], exits, goal, cells: shape.area() }
    }
}

impl<K: Stack> SlackCounter for Stacks<K> {
    fn clear(&mut self) {
        self.stacks.iter_mut().for_each(|stack| stack.truncate(0));
    }

    fn push(&mut self, tiles: Tiles, blank: Cell, last_move: Move, slack: Cost) {
        let mut board = [Tile::BLANK; 25];
        board
            .iter_mut()
            .zip(0..self.cells as u8)
            .for_each(|(tile, cell)| *tile = tiles(Cell(cell)));
        self.stacks[stack_of(blank, last_move)].push(&board[..self.cells], blank, slack);
    }

    fn count(&mut self, gauge: &mut Gauge) -> Result<(), Unsettled> {
        // Draining the fullest stacks keeps batches full and stacks short. Taking turns does neither.
        while let Some(fullest @ 1..) = self.stacks.iter().map(K::len).max() {
            let mut counts = Counts::default();
            for exits in &self.exits {
                let len = self.stacks[exits.stack].len();
                if 2 * len < fullest {
                    continue;
                }
                let first = len.saturating_sub(BATCH);
                if exits.can_be_goal && self.stacks[exits.stack].holds(first, &self.goal) {
                    return Err(Unsettled);
                }
                for (slide, target) in &exits.slides {
                    let pair = self.stacks.get_disjoint_mut([exits.stack, *target]);
                    let [parents, children] = pair.expect("a move changes the blank's cell");
                    parents.expand(first, slide, children);
                }
                self.stacks[exits.stack].truncate(first);
                let expanded = (len - first) as u64;
                counts += Counts { expanded, generated: expanded * exits.slides.len() as u64 };
            }
            gauge.add(counts)?;
        }
        Ok(())
    }

    fn bytes(&self) -> usize {
        self.stacks.iter().map(K::bytes).sum()
    }
}
