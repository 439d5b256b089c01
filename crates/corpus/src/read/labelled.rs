//! Boards under labels: `start:` and `goal:`, or the `starting positions for each tile:` and
//! `goal positions:` of the instance files of eaburns/search.

use npuz_core::{Board, Shape};

use super::Lists;
use super::board::{Shapes, flatten};
use super::entry::{Entries, Entry, Fault};
use super::heading::Heading;
use super::scan::{Line, Scanner};
use super::token::{Break, Token, Value};
use crate::error::{counted, quoted};

/// What the words before a list say about it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub is_goal: bool,
    says_positions: bool,
    line: usize,
}

impl Label {
    /// The label that `tokens` begin with, if their words are one.
    pub(super) fn of(tokens: &[Token]) -> Option<Self> {
        let words = tokens.iter().take_while(|token| token.value == Value::Word);
        let words: Vec<String> = (words.flat_map(|word| word.text.split(['_', '-'])))
            .take(16)
            .map(str::to_lowercase)
            .collect();
        let has = |known: &[&str]| words.iter().any(|word| known.contains(&word.as_str()));
        let is_goal = has(&["goal", "target", "final", "end"]);
        let is_numbered = words.iter().any(|word| word.contains(|c: char| c.is_ascii_digit()));
        (!is_numbered && is_goal != has(&["start", "starting", "initial", "init"])).then(|| Self {
            is_goal,
            says_positions: has(&["position", "positions"]),
            line: tokens[0].line,
        })
    }
}

/// Whether the text begins with a label, or with a size line and a label.
pub(super) fn is_next(scanner: Scanner) -> bool {
    let lines = scanner.peek(2);
    let first = usize::from(lines.first().and_then(Heading::of).is_some());
    lines.get(first).is_some_and(|line| Label::of(&line.tokens).is_some())
}

/// Reads starts with a goal each, or with one goal for all, or with none.
pub(super) fn read(
    mut scanner: Scanner,
    shapes: Shapes,
    lists: Option<Lists>,
) -> Result<Entries, Fault> {
    let mut found = Found { shapes, lists, ..Found::default() };
    let mut line = Line::default();
    while scanner.next(&mut line)? {
        // The size line of a further instance comes after a whole list and before a label.
        if let Some(heading) = Heading::of(&line)
            && scanner.peek(1).first().is_some_and(|next| Label::of(&next.tokens).is_some())
            && (found.label.is_none() || (found.size.is_some() && found.board().is_ok()))
        {
            found.end_list()?;
            found.size = Some(heading);
            continue;
        }
        let is_word = |token: &Token| token.value == Value::Word;
        for run in line.tokens.chunk_by(|a, b| is_word(a) == is_word(b)) {
            match Label::of(run) {
                Some(label) => {
                    found.end_list()?;
                    found.label = Some(label);
                }
                None if is_word(&run[0]) || found.label.is_none() => {
                    let cause = "is not a label such as start or goal, nor a tile under one";
                    return Err(Fault::new(
                        run[0].line,
                        format!("{} {cause}", quoted(run[0].text)),
                    ));
                }
                None if found.tokens.len() > Shape::MAX_CELLS => {
                    return Err(Fault::too_many_cells(found.tokens[0].line));
                }
                None => found.tokens.extend_from_slice(run),
            }
        }
    }
    found.end_list()?;
    found.pair()
}

#[derive(Default)]
struct Found<'a> {
    shapes: Shapes,
    lists: Option<Lists>,
    size: Option<Heading>,
    label: Option<Label>,
    tokens: Vec<Token<'a>>,
    starts: Entries,
    goals: Entries,
}

impl Found<'_> {
    /// The list under the present label, read as each cell's tile.
    fn board(&self) -> Result<Board, Fault> {
        let Some(label) = self.label.filter(|_| !self.tokens.is_empty()) else {
            return Err(Fault::new(
                self.label.map_or(1, |at| at.line),
                "no tiles follow this label",
            ));
        };
        let mut tokens = self.tokens.clone();
        if tokens[1..].iter().all(|token| token.before == Break::Row && !token.is_framed) {
            flatten(&mut tokens);
        }
        let mut shapes = self.shapes;
        if let Some(mut size) = self.size {
            if label.says_positions {
                // These files give the width first.
                (size.rows, size.cols) = (size.cols, size.rows);
            }
            shapes.likely = Some(size.shape()?);
        }
        let entry = Entry::new(label.line, shapes.board(&tokens)?);
        self.size.map_or(Ok(()), |size| size.check_size(std::slice::from_ref(&entry)))?;
        Ok(entry.start)
    }

    fn end_list(&mut self) -> Result<(), Fault> {
        let Some(label) = self.label else { return Ok(()) };
        let mut board = self.board()?;
        if label.says_positions || self.lists.is_some() {
            // The first such label settles it for the whole text.
            let lists = *self.lists.get_or_insert(Lists::Cells);
            self.starts.note(match lists {
                Lists::Cells => {
                    "read the lists as each tile's cell; for each cell's tile, give --lists tiles"
                }
                Lists::Tiles => {
                    "read the lists as each cell's tile; for each tile's cell, give --lists cells"
                }
            });
            if lists == Lists::Cells {
                let tiles = board.cells_by_tile().into_iter().map(|cell| cell.index());
                board = Board::new(board.shape(), tiles).expect("an inverse is a permutation");
            }
        }
        self.tokens.clear();
        self.label = None;
        let kind = if label.is_goal { &mut self.goals } else { &mut self.starts };
        kind.push(Entry::new(label.line, board))
    }

    fn pair(self) -> Result<Entries, Fault> {
        let (mut entries, goals) = (self.starts, self.goals.list);
        let starts = entries.list.len();
        if let Some(last) = goals.last()
            && (starts == 0 || (goals.len() > 1 && goals.len() != starts))
        {
            let counts =
                format!("{} and {}", counted(starts, "start"), counted(goals.len(), "goal"));
            return Err(Fault::new(last.line, format!("the labels name {counts}")));
        }
        for (entry, goal) in entries.list.iter_mut().zip(goals.iter().cycle()) {
            entry.goal = Some(goal.start.clone());
        }
        Ok(entries)
    }
}
