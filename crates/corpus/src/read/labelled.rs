//! Boards under labels: `start:` and `goal:`, or the `starting positions for each tile:` and
//! `goal positions:` of the instance files of eaburns/search.

use npuz_core::{Board, Shape};

use super::board::{Shapes, flatten};
use super::entry::{Entries, Entry, Fault};
use super::heading::Heading;
use super::layout::Lists;
use super::names::{Field, Name};
use super::scan::Scanner;
use super::token::{Line, Token, Value};
use crate::error::{counted, quoted};

const AS_CELLS: &str =
    "read the lists as each tile's cell; for each cell's tile, give --lists tiles";
const AS_TILES: &str =
    "read the lists as each cell's tile; for each tile's cell, give --lists cells";

/// Whether the token is a word with no number in it, as those of a label are.
fn is_word(token: &Token) -> bool {
    token.value == Value::Word && !token.text.contains(char::is_numeric)
}

/// The words that `tokens` begin with.
pub(super) fn words(tokens: &[Token]) -> String {
    let words = tokens.iter().take_while(|token| is_word(token));
    words.map(|word| word.text).collect::<Vec<_>>().join(" ")
}

/// The start or the goal, if `words` speak of one.
fn role(words: &str) -> Option<Field> {
    Field::mentioned_in(words).filter(|field| matches!(field, Field::Start | Field::Goal))
}

/// Whether the line begins with a label, and not with an id such as `final exam` or `puzzle 3`.
pub(super) fn is_label(line: &Line) -> bool {
    let is_sure = |name: Name| name.is_telling || name.field == Field::Goal;
    is_word(&line.tokens[0])
        && match line.tokens.iter().all(is_word) {
            true => role(&words(&line.tokens)).is_some(),
            false => Name::of(&words(&line.tokens)).is_some_and(is_sure),
        }
}

/// Whether the text begins with a label, or with a size line and a label. There, before any board,
/// a telling word is enough.
pub(super) fn is_next(scanner: Scanner) -> bool {
    let lines = scanner.peek(2);
    lines.get(usize::from(lines.first().and_then(Heading::of).is_some())).is_some_and(|line| {
        let words = words(&line.tokens);
        is_label(line) || (Name::of(&words).is_none() && role(&words).is_some())
    })
}

/// Reads the rest of the text, which may add to the `starts` above it. They get a goal each, or one
/// for all, or none.
pub(super) fn read(
    mut scanner: Scanner,
    shapes: Shapes,
    lists: Option<Lists>,
    starts: Entries,
) -> Result<Entries, Fault> {
    let mut found = Found { shapes, lists, starts, ..Found::default() };
    let mut line = Line::default();
    while scanner.next(&mut line)? {
        // The size line of a further instance comes after a whole list and before a label.
        if let Some(heading) = Heading::of(&line)
            && scanner.peek(1).first().is_some_and(|next| is_word(&next.tokens[0]))
            && (found.label.is_none() || (found.size.is_some() && found.board().is_ok()))
        {
            found.end_list()?;
            found.size = Some(heading);
            continue;
        }
        for run in line.tokens.chunk_by(|a, b| is_word(a) == is_word(b)) {
            let (words, line) = (words(run), run[0].line);
            if let Some(field) = role(&words) {
                found.end_list()?;
                found.label = Some(Label { field, words, line });
            } else if !words.is_empty() || found.label.is_none() {
                let cause = "is not a label such as start or goal, nor a tile under one";
                return Err(Fault::new(line, format!("{} {cause}", quoted(run[0].text))));
            } else if found.tokens.len() > Shape::MAX_CELLS {
                return Err(Fault::too_many_cells(found.tokens[0].line));
            } else {
                found.tokens.extend(run);
            }
        }
    }
    found.end_list()?;
    found.pair()
}

struct Label {
    field: Field,
    words: String,
    line: usize,
}

#[derive(Default)]
struct Found<'a> {
    shapes: Shapes,
    lists: Option<Lists>,
    size: Option<Heading>,
    label: Option<Label>,
    /// What has come under `label` so far.
    tokens: Vec<Token<'a>>,
    starts: Entries,
    goals: Vec<Entry>,
    says_positions: bool,
}

impl Found<'_> {
    /// The list under the present label, read as each cell's tile.
    fn board(&self) -> Result<Board, Fault> {
        let (mut tokens, mut shapes) = (self.tokens.clone(), self.shapes);
        if tokens.chunk_by(|a, b| a.line == b.line).all(|row| row.len() == 1 && !row[0].is_framed) {
            flatten(&mut tokens);
        }
        shapes.likely = self.starts.list.last().map(|last| last.start.shape()).or(shapes.likely);
        if let Some(mut size) = self.size {
            if self.says_positions {
                // These files give the width first.
                (size.rows, size.cols) = (size.cols, size.rows);
            }
            shapes.likely = Some(size.shape()?);
        }
        let board = shapes.board(&tokens)?;
        self.size.map_or(Ok(()), |size| size.check_size(&board, tokens[0].line))?;
        Ok(board)
    }

    fn end_list(&mut self) -> Result<(), Fault> {
        let Some(Label { field, words, line }) = self.label.take() else { return Ok(()) };
        if self.tokens.is_empty() {
            return Err(Fault::new(
                line,
                format!("no tiles follow this label, {}", quoted(&words)),
            ));
        }
        // The first label settles how all lists are read.
        self.says_positions |= self.starts.list.len() + self.goals.len() == 0
            && words.to_lowercase().contains("position");
        let mut board = self.board()?;
        match self.lists.or(self.says_positions.then_some(Lists::Cells)) {
            None => {}
            Some(Lists::Tiles) => self.starts.note(AS_TILES),
            Some(Lists::Cells) if !self.tokens.iter().any(Token::is_blank) => {
                return Err(Fault::new(line, format!("cell 0 is missing; npuz {AS_CELLS}")));
            }
            Some(Lists::Cells) => {
                self.starts.note(AS_CELLS);
                let tiles = board.cells_by_tile().into_iter().map(|cell| cell.index());
                board = Board::new(board.shape(), tiles).expect("an inverse is a permutation");
            }
        }
        self.tokens.clear();
        if field == Field::Start {
            return self.starts.push(Entry::new(line, board));
        }
        self.goals.push(Entry::new(line, board));
        Ok(())
    }

    fn pair(self) -> Result<Entries, Fault> {
        let (mut entries, goals) = (self.starts, self.goals);
        let starts = entries.list.iter().filter(|entry| entry.goal.is_none()).count();
        if !goals.is_empty() && (starts == 0 || ![1, starts].contains(&goals.len())) {
            let (starts, count) = (counted(starts, "start"), counted(goals.len(), "goal"));
            return Err(Fault::new(goals[0].line, format!("the labels name {starts} and {count}")));
        }
        let goalless = entries.list.iter_mut().filter(|entry| entry.goal.is_none());
        goalless
            .zip(goals.iter().cycle())
            .for_each(|(one, goal)| one.goal = Some(goal.start.clone()));
        Ok(entries)
    }
}
