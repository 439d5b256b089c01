//! The tree of a small search.

use npuz_core::{Board, Cost, Direction, Expansion, Move};

use super::{Figure, board};
use crate::draw::{Align, Canvas, GREY, LINE_HEIGHT, Style, text_width};
use crate::table::{csv, row};

const GAP: f64 = 7.0;
const EDGE_HEIGHT: f64 = 14.0;
/// The most boards that are added to show the part of a solution that was not expanded.
const MOST_ADDED: usize = 12;

struct Node {
    board: Board,
    parent: Option<usize>,
    last_move: Option<Move>,
    direction: Direction,
    g: Cost,
    h: Option<Cost>,
    /// Which expansion it was, from 1, if it was expanded.
    order: Option<usize>,
    on_solution: bool,
}

/// A tree for each root: each iteration of IDA* has one, and so has each end of a bidirectional
/// search. Parents come before their children.
struct Forest(Vec<Node>);

impl Figure {
    /// The most expansions that [`Figure::tree`] draws.
    pub const TREE_EXPANSIONS: usize = 200;

    /// The tree of a traced search, with its solution marked. Under each board is the number of
    /// its expansion, and g + h or the depth.
    pub fn tree(expansions: &[Expansion], start: &Board, solution: &[Move]) -> Self {
        let room = Self::TREE_EXPANSIONS.min(board::MOST_CELLS / start.shape().area());
        let mut forest = Forest::grow(&expansions[..expansions.len().min(room)], start);
        forest.mark(start, solution, expansions.len() <= room);
        let note = (expansions.len() > room).then(|| format!("The first {room} expansions"));
        let rows = forest.0.iter().zip(1_usize..).map(|(node, number)| {
            let (parent, step) =
                (node.parent.map(|p| p + 1), node.last_move.map(|m| m.to_string()));
            let end = if node.direction == Direction::Forward { "start" } else { "goal" };
            let (board, on_solution) = (node.board.to_string(), usize::from(node.on_solution));
            row![number, parent, step, board, node.order, node.g, node.h, end, on_solution]
        });
        let header =
            ["node", "parent", "move", "board", "expansion", "g", "h", "from", "on_solution"];
        Self { svg: forest.draw(note.as_deref()), csv: csv(&header, rows) }
    }
}

impl Node {
    fn unexpanded(board: Board, parent: Option<usize>, last_move: Option<Move>, g: Cost) -> Self {
        let direction = Direction::Forward;
        Self { board, parent, last_move, direction, g, h: None, order: None, on_solution: false }
    }

    fn label(&self) -> String {
        match (self.order, self.h) {
            (Some(order), Some(h)) => format!("#{order}: {}+{h}", self.g),
            (Some(order), None) => format!("#{order}: g={}", self.g),
            (None, _) => format!("g={}", self.g),
        }
    }
}

impl Forest {
    fn grow(expansions: &[Expansion], start: &Board) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        for (&Expansion { ref board, last_move, g, h, direction, .. }, order) in
            expansions.iter().zip(1..)
        {
            let before = last_move.and_then(|step| board.after(step.opposite()));
            let parent = nodes.iter().rposition(|node| {
                node.direction == direction
                    && node.g + 1 == g
                    && Some(&node.board) == before.as_ref()
            });
            let node = Node::unexpanded(board.clone(), parent, last_move, g);
            nodes.push(Node { direction, h, order: Some(order), ..node });
        }
        if !nodes.iter().any(|node| node.direction == Direction::Forward) {
            nodes.push(Node::unexpanded(start.clone(), None, None, 0));
        }
        Self(nodes)
    }

    /// Marks the solution from both of its ends, and in a whole search adds the boards between.
    fn mark(&mut self, start: &Board, solution: &[Move], is_whole: bool) {
        if solution.is_empty() {
            return;
        }
        let forward = self.follow(Direction::Forward, solution.iter().copied());
        let backward =
            self.follow(Direction::Backward, solution.iter().rev().map(|m| m.opposite()));
        let Some(&(mut end)) = forward.last() else { return };
        let missing = (solution.len() + 1).saturating_sub(forward.len() + backward.len());
        if is_whole && missing <= MOST_ADDED && self.0[forward[0]].board == *start {
            for &step in &solution[forward.len() - 1..][..missing] {
                let Some(board) = self.0[end].board.after(step) else { break };
                let node = Node::unexpanded(board, Some(end), Some(step), self.0[end].g + 1);
                self.0.push(Node { on_solution: true, ..node });
                end = self.0.len() - 1;
            }
        }
    }

    /// Marks the nodes along `moves` from the last root of one end, as far as there are any.
    fn follow(&mut self, direction: Direction, moves: impl Iterator<Item = Move>) -> Vec<usize> {
        let is_root = |node: &Node| node.g == 0 && node.direction == direction;
        let Some(root) = self.0.iter().rposition(is_root) else { return Vec::new() };
        let mut path = vec![root];
        for step in moves {
            let is_next = |n: &Node| n.parent == path.last().copied() && n.last_move == Some(step);
            let Some(next) = self.0.iter().rposition(is_next) else { break };
            path.push(next);
        }
        path.iter().for_each(|&node| self.0[node].on_solution = true);
        path
    }

    /// The column and the row of each node, the leftmost in column 0.
    fn places(&self) -> Vec<(f64, f64)> {
        let mut offsets = vec![0.0; self.0.len()];
        let outline = self.arrange(None, &mut offsets);
        let left = outline.iter().map(|&(left, _)| left).fold(0.0, f64::min);
        let mut places: Vec<(f64, f64)> = Vec::new();
        for (node, offset) in self.0.iter().zip(offsets) {
            let (column, row) = node.parent.map_or((-left, -1.0), |parent| places[parent]);
            places.push((column + offset, row + 1.0));
        }
        places
    }

    /// Packs the subtrees under `parent` as closely as they go and centres it above them, after
    /// Reingold and Tilford. Returns the leftmost and the rightmost column of each of their rows.
    fn arrange(&self, parent: Option<usize>, offsets: &mut [f64]) -> Vec<(f64, f64)> {
        let mut children: Vec<usize> =
            (0..self.0.len()).filter(|&n| self.0[n].parent == parent).collect();
        children.sort_by_key(|&child| self.0[child].last_move);
        let mut outline: Vec<(f64, f64)> = Vec::new();
        for &child in &children {
            let subtree = [vec![(0.0, 0.0)], self.arrange(Some(child), offsets)].concat();
            let apart = if parent.is_some() { 1.0 } else { 1.5 };
            let clearances = outline.iter().zip(&subtree).map(|(row, next)| row.1 - next.0 + apart);
            let shift = clearances.fold(0.0, f64::max);
            offsets[child] = shift;
            for (row, (left, right)) in subtree.into_iter().enumerate() {
                match outline.get_mut(row) {
                    Some(ends) => ends.1 = right + shift,
                    None => outline.push((left + shift, right + shift)),
                }
            }
        }
        let middle = children.last().map_or(0.0, |&last| offsets[last] / 2.0);
        children.iter().for_each(|&child| offsets[child] -= middle);
        outline.into_iter().map(|(left, right)| (left - middle, right - middle)).collect()
    }

    /// What tells the trees apart, if there are several.
    fn root_titles(&self) -> Vec<(usize, String)> {
        let roots: Vec<usize> = (0..self.0.len()).filter(|&node| self.0[node].g == 0).collect();
        let has_two_ends = self.0.iter().any(|node| node.direction == Direction::Backward);
        let title = |(&root, number): (&usize, usize)| match self.0[root].direction {
            Direction::Backward => (root, "goal".to_owned()),
            Direction::Forward if has_two_ends => (root, "start".to_owned()),
            Direction::Forward => (root, format!("iteration {number}")),
        };
        roots.iter().zip(1..).filter(|_| roots.len() > 1).map(title).collect()
    }

    fn draw(&self, note: Option<&str>) -> String {
        let (board_width, board_height) = board::size(self.0[0].board.shape());
        let (places, titles) = (self.places(), self.root_titles());
        let labels =
            self.0.iter().map(Node::label).chain(titles.iter().map(|title| title.1.clone()));
        let across = labels.map(|label| text_width(&label)).fold(board_width, f64::max) + GAP;
        let node_height = board_height + LINE_HEIGHT + 1.0;
        let heading_lines = u8::from(note.is_some()) + u8::from(!titles.is_empty());
        let top = 3.0 + (LINE_HEIGHT + 1.0) * f64::from(heading_lines);
        let at = |node: usize| {
            let (column, row) = places[node];
            (across * (column + 0.5), top + (node_height + EDGE_HEIGHT) * row)
        };
        let corners = (0..places.len()).map(at);
        let (right, bottom) = corners.fold((0.0, 0.0), |far, (x, y)| (x.max(far.0), y.max(far.1)));
        let width = (right + across / 2.0).max(text_width(note.unwrap_or_default()) + GAP);
        Canvas::page("A search tree", (width, bottom + node_height + 2.0), |canvas| {
            if let Some(note) = note {
                canvas.text(note, (GAP / 2.0, 7.0), Align::Left);
            }
            for (root, title) in &titles {
                canvas.text(title, (at(*root).0, top - 7.0), Align::Centre);
            }
            // Siblings share a part of their edges, where the solution's must be on top.
            let mut nodes: Vec<_> = self.0.iter().enumerate().collect();
            nodes.sort_by_key(|(_, node)| node.on_solution);
            for (number, node) in nodes {
                let (x, y) = at(number);
                if let Some((from, _)) = node.parent.map(at) {
                    let (colour, width) =
                        if node.on_solution { (Style::PLAIN.colour(), 2.0) } else { (GREY, 0.6) };
                    let (high, middle) = (y - EDGE_HEIGHT, y - EDGE_HEIGHT / 2.0);
                    canvas.line([(from, high), (from, middle), (x, middle), (x, y)], colour, width);
                }
                board::draw(canvas, &node.board, (x - board_width / 2.0, y), |_| node.on_solution);
                canvas.text(&node.label(), (x, y + board_height + 6.5), Align::Centre);
            }
        })
    }
}
