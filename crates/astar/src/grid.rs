//! A* and Dijkstra's algorithm on grids. They expand the same cells in the same order as `indexed.rs`,
//! with less work for each.
//!
//! Of a cell's eight neighbours, the three behind it are its parent and the parent's own neighbours,
//! so their labels cannot be lowered. That leaves five, which are tried without a branch.

use npuz_core::graph::{Cost, Estimate, Found, Graph, Heuristic, Specialised};
use npuz_core::{Meter, Stop};
use npuz_domains::grid::{GridGraph, Heading, Headings, Point};
use npuz_store::{Calendar, Paged, Rank};

use crate::{AStar, Dijkstra};

impl Specialised<GridGraph> for AStar {
    fn try_search<H: Heuristic<GridGraph>>(
        &self,
        graph: &GridGraph,
        heuristic: &H,
        meter: &mut Meter,
    ) -> Option<Found<GridGraph>> {
        self.suits_kernel(heuristic, meter).then(|| {
            self.begin(graph, heuristic, meter);
            let rank = |point, g: Cost| {
                let h = heuristic.estimate(graph, &point).value();
                Rank { cost: g.saturating_add(h), tie: !g }
            };
            search(graph, rank, |rank| !rank.tie, meter)
        })
    }
}

impl Specialised<GridGraph> for Dijkstra {
    fn try_search<H: Heuristic<GridGraph>>(
        &self,
        graph: &GridGraph,
        _: &H,
        meter: &mut Meter,
    ) -> Option<Found<GridGraph>> {
        let mut opened = 0;
        let oldest_first = |_, g| {
            opened += 1;
            Rank { cost: g, tie: opened }
        };
        (!meter.is_traced()).then(|| search(graph, oldest_first, |rank| rank.cost, meter))
    }
}

/// `rank` places a cell with its g in the open list, and `g_of` gets that g back.
fn search(
    graph: &GridGraph,
    mut rank: impl FnMut(Point, Cost) -> Rank,
    g_of: impl Fn(Rank) -> Cost,
    meter: &mut Meter,
) -> Found<GridGraph> {
    let (start, goal) = (graph.start(), graph.goal());
    let mut labels = Labels::new(graph, meter)?;
    // A move raises f by less than 3, so these buckets keep it well within the window.
    let mut open = Calendar::new(graph.least_move_cost() / 64, meter.budget())?;
    meter.generate();
    open.push(rank(start, 0), start.into())?;

    let mut layer = None;
    while let Some((first, point)) =
        open.pop(|rank, point| labels.get(point.into()).0 == g_of(rank))?
    {
        let (point, f, g) = (Point::from(point), first.cost, g_of(first));
        if layer.replace(f) != Some(f) {
            meter.reach_layer_in(graph, f);
        }
        if point == goal {
            meter.note_states(labels.reached);
            return Ok(Some(labels.path()));
        }
        meter.expand()?;
        meter.generate_many(graph.exits(point).len() as u64 - u64::from(g > 0));
        for step in labels.expand(point, g)? {
            let child = point.step(step);
            open.push(rank(child, g + graph.cost(&point, step)), child.into())?;
        }
    }
    meter.note_states(labels.reached);
    Ok(None)
}

/// For each cell, its least g so far and the move that gave it.
struct Labels<'a> {
    graph: &'a GridGraph,
    /// Eight times g, plus the heading. The longest path on the largest map leaves room for that.
    by_cell: Paged<u64>,
    width: usize,
    /// By heading: what a move adds to the number of a cell, and to its label.
    steps: [(usize, u64); 8],
    /// How many are not [`UNREACHED`].
    reached: usize,
}

const UNREACHED: u64 = u64::MAX;

impl<'a> Labels<'a> {
    fn new(graph: &'a GridGraph, meter: &Meter) -> Result<Self, Stop> {
        let ((width, height), start) = (graph.size(), graph.start());
        let mut by_cell = Paged::new(width * height, UNREACHED, meter.budget())?;
        let place = by_cell.place(start.number(width))?;
        by_cell[place] = 0;
        let steps = std::array::from_fn(|eighths| {
            let step = Heading::NORTH.turned(eighths as u8);
            (step.stride(width), 8 * graph.cost(&start, step) + eighths as u64)
        });
        Ok(Self { graph, by_cell, width, steps, reached: 1 })
    }

    #[inline(always)]
    fn get(&self, point: Point) -> (Cost, Heading) {
        let label = self.by_cell.get(point.number(self.width));
        (label / 8, Heading::NORTH.turned(label as u8))
    }

    /// Lowers the labels around `point`, and returns the moves to the neighbours that must be opened.
    #[inline(always)]
    fn expand(&mut self, point: Point, g: Cost) -> Result<Headings, Stop> {
        let (cell, exits, last) =
            (point.number(self.width), self.graph.exits(point), self.get(point).1);
        if g == 0 {
            return self.expand_start(cell, exits);
        }
        let mut offer = |eighths| self.offer((cell, g), exits, last.turned(eighths));
        let (ahead, aside) = (offer(7)? | offer(0)? | offer(1)?, offer(6)? | offer(2)?);
        // Two diagonal moves at a right angle cost more than the two straight ones that can replace
        // them, so that child would be outdated before its turn.
        Ok(ahead | aside & Headings::STRAIGHT)
    }

    #[inline(never)]
    fn expand_start(&mut self, cell: usize, exits: Headings) -> Result<Headings, Stop> {
        exits.into_iter().try_for_each(|step| self.offer((cell, 0), exits, step).map(drop))?;
        Ok(exits)
    }

    /// Returns `step` if it lowers a label. A move that is not among `exits` stays in `cell`, whose
    /// label it cannot lower.
    #[inline(always)]
    fn offer(
        &mut self,
        (cell, g): (usize, Cost),
        exits: Headings,
        step: Heading,
    ) -> Result<Headings, Stop> {
        let (stride, more) = self.steps[step.index()];
        let place = self.by_cell.place(cell.wrapping_add(stride * usize::from(exits.has(step))))?;
        let (label, offered) = (&mut self.by_cell[place], 8 * g + more);
        let is_lower = offered | 7 < *label;
        self.reached += usize::from(*label == UNREACHED);
        *label = std::hint::select_unpredictable(is_lower, offered, *label);
        Ok(Headings::only_if(step, is_lower))
    }

    /// The moves from the start to the goal.
    fn path(&self) -> Vec<Heading> {
        let (mut point, mut moves) = (self.graph.goal(), Vec::new());
        while point != self.graph.start() {
            let (_, step) = self.get(point);
            moves.push(step);
            point = point.step(self.graph.reverse(step));
        }
        moves.reverse();
        moves
    }
}
