//! One board a line, with whatever stands before and after it.

use npuz_core::Shape;

use super::board::{Shapes, lone_board_of, nearness};
use super::entry::{Entries, Entry, Fault};
use super::layout::Layout;
use super::scan::Scanner;
use super::token::{Break, Line, Token, Value, distance, size};
use crate::error::{either, quoted};

/// The most numbers that may follow a known length.
const MAX_FURTHER: usize = 5;

/// One thing on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    Id,
    /// `4` or `2x3`.
    Size,
    /// `2 3`.
    Sides,
    Length,
    Start,
    Goal,
    /// Numbers after the length, such as nodes and seconds.
    Further,
}

/// What each line holds, and the layout that asks for it.
pub(super) struct Form(&'static [Part], Layout);

/// In the order of preference, for when several fit every line.
pub(super) const FORMS: &[Form] = {
    use Part::{Further, Goal, Id, Length, Sides, Size, Start};
    &[
        Form(&[Start], Layout::Board),
        Form(&[Start, Goal], Layout::StartGoal),
        Form(&[Id, Start], Layout::IdBoard),
        Form(&[Size, Start], Layout::SizeBoard),
        Form(&[Start, Length], Layout::BoardLength),
        Form(&[Sides, Start], Layout::SizeBoard),
        Form(&[Id, Length, Start], Layout::IdLengthBoard),
        Form(&[Id, Start, Length], Layout::IdBoardLength),
        Form(&[Id, Start, Goal], Layout::StartGoal),
        Form(&[Size, Start, Goal], Layout::StartGoal),
        Form(&[Start, Goal, Length], Layout::StartGoal),
        Form(&[Id, Start, Goal, Length], Layout::StartGoal),
        Form(&[Id, Start, Length, Further], Layout::IdBoardLength),
        Form(&[Start, Length, Further], Layout::BoardLength),
        Form(&[Length, Start], Layout::LengthBoard),
    ]
};

impl Form {
    pub(super) fn layout(&self) -> Layout {
        self.1
    }

    /// `an id and a board`.
    fn words(&self) -> String {
        let word = |part: &Part| match part {
            Part::Id => "an id",
            Part::Size | Part::Sides => "a size",
            Part::Length => "its known length",
            Part::Start => "a board",
            Part::Goal => "its goal",
            Part::Further => "numbers to ignore",
        };
        either(self.0.iter().map(word)).replace(" or ", " and ")
    }
}

/// Reads lines in one form up to the end, or up to one with a fault.
pub(super) fn read(
    scanner: &mut Scanner,
    shapes: Shapes,
    form: &Form,
    is_forced: bool,
    entries: &mut Entries,
) -> Result<(), Fault> {
    let (mut line, mut ahead, words) = (Line::default(), *scanner, form.words());
    let is_guess = !is_forced && form.0.len() > 1;
    while ahead.next(&mut line)? {
        let entry =
            entry(form, &line.tokens, shapes, is_forced).map_err(|fault| match form.0.len() {
                1 => fault,
                _ => fault.and(&format!(" (reading the line as {words})")),
            })?;
        if is_guess && entries.list.is_empty() {
            // A whole board of an unknown shape, or with one mistake, may hold a smaller one. But
            // seventeen numbers are a 15-puzzle and one more far more often than a 1x17 board.
            let is_row = |line: &Line| match form.0.last() {
                Some(Part::Further) => nearness(&line.tokens) + 2 >= line.tokens.len() as isize,
                _ => line.tokens.len() != 17 && lone_board_of(&line.tokens).is_ok(),
            };
            if shapes.required.is_none() && scanner.peek(2).iter().all(is_row) {
                let remedy = format!(", or --layout {} for {words}", form.1);
                shapes.board(&line.tokens).map_err(|fault| fault.and(&remedy).nearer(1))?;
            }
            entries.note(format!("read each line as {words}; --layout chooses another reading"));
        }
        entries.push(entry).map_err(|fault| match (form.1, line.tokens[0].number()) {
            (Layout::IdBoard, Some(_)) => {
                fault.and("; if these are known lengths, give --layout length-board")
            }
            _ => fault,
        })?;
        *scanner = ahead;
    }
    Ok(())
}

/// The instance on a line that has the parts of `form`.
fn entry(form: &Form, line: &[Token], shapes: Shapes, is_forced: bool) -> Result<Entry, Fault> {
    let cause = "the line has the wrong number or kind of parts";
    let misfit = || Fault::new(line[0].line, cause).nearer(-2 * Fault::NEAR);
    let Cut { id: words, size, length, start, goal } =
        cut(form, line, shapes, is_forced).ok_or_else(misfit)?;
    let shapes = Shapes { required: size.or(shapes.required), ..shapes };
    // A fault in one of two boards is as near as both of them.
    // Any wrong last tile would pass for a length, so that reading gains nothing by leaving it out.
    let doubt = isize::from(form.0.last() == Some(&Part::Length));
    let board = |shapes: Shapes, own, other| {
        shapes.board(own).map_err(|fault| fault.nearer(nearness(other) - doubt))
    };
    let mut entry = Entry::new(line[0].line, board(shapes, start, goal)?);
    let shapes = Shapes { likely: Some(entry.start.shape()), ..shapes };
    entry.goal = (!goal.is_empty()).then(|| board(shapes, goal, start)).transpose()?;
    entry.id = id(words);
    if let Some(Token { text, line, .. }) = length {
        let cause = || Fault::new(*line, format!("{} is not a tile or a length", quoted(text)));
        entry.distance = Some(distance(text).ok_or_else(cause)?);
    }
    Ok(entry)
}

/// A line cut into its parts.
#[derive(Default)]
struct Cut<'t, 'a> {
    id: &'t [Token<'a>],
    size: Option<Shape>,
    length: Option<&'t Token<'a>>,
    start: &'t [Token<'a>],
    goal: &'t [Token<'a>],
}

/// The parts of a line, if it has the tokens for them.
fn cut<'t, 'a>(
    form: &Form,
    line: &'t [Token<'a>],
    shapes: Shapes,
    is_forced: bool,
) -> Option<Cut<'t, 'a>> {
    let (mut cut, mut rest, mut is_doubtful) = (Cut::default(), line, false);
    for part in form.0 {
        match part {
            Part::Id => {
                cut.id = rest.split_off(..id_length(rest))?;
                // `2x8` before sixteen tiles is their shape.
                is_doubtful |= cut.id[0].value == Value::Word && size(cut.id).is_some();
            }
            Part::Size | Part::Sides => {
                let (rows, cols) = size(rest.split_off(..1 + usize::from(*part == Part::Sides))?)?;
                let shape = Shape::new(rows, cols).ok()?;
                // `2 8` before sixteen tiles is an id and a length.
                is_doubtful |= *part == Part::Sides
                    && shapes.flat(shape.area()).is_some_and(|other| other != shape);
                cut.size =
                    Some(shapes.required.is_none_or(|given| given == shape).then_some(shape)?);
            }
            Part::Length => cut.length = Some(rest.split_off_first()?),
            Part::Start => {
                let cells = match form.0.last() {
                    Some(Part::Length) => rest.len().checked_sub(1)?,
                    Some(Part::Further) => (2..=MAX_FURTHER + 1)
                        .filter_map(|after| rest.len().checked_sub(after))
                        .find(|&cells| cells > MAX_FURTHER && shapes.flat(cells).is_some())?,
                    _ => rest.len(),
                };
                let boards = 1 + usize::from(form.0.contains(&Part::Goal));
                let before = line[..line.len() - rest.len()].last();
                cut.start = rest.split_off(..cells / boards).filter(|_| cells % boards == 0)?;
                // In `0 1 2 … 15 16`, the blank is the 0, and the 16 is a length.
                is_doubtful |= before.is_some_and(Token::is_blank)
                    && cut.start.last()?.tile() == Some(cut.start.len());
            }
            Part::Goal => cut.goal = rest.split_off(..cut.start.len())?,
            Part::Further => rest.iter().all(|t| t.text.parse::<f64>().is_ok()).then_some(())?,
        }
    }
    // Any two or three numbers with a 0 among them would pass for a 1x1 board and something.
    let is_open = shapes.required.is_none() && cut.size.is_none() && form.0.len() > 1;
    (cut.start.len() >= if is_open { 3 } else { 1 } && (is_forced || !is_doubtful)).then_some(cut)
}

/// An id is one token, or all before a colon if that begins with a word: `Exercise 3:`.
fn id_length(tokens: &[Token]) -> usize {
    let begins_with_word = tokens.first().is_some_and(|first| first.value == Value::Word);
    let colon = || tokens[1..].iter().position(|token| token.before >= Break::Row).map(|at| at + 1);
    let colon = begins_with_word.then(colon).flatten();
    colon.filter(|&at| tokens[at].before == Break::Colon && at <= MAX_ID_WORDS).unwrap_or(1)
}

/// Fewer than the tiles of an 8-puzzle, so that `easy 1 2 3 4 5 6 7 8 0 -> …` is an id and a start.
const MAX_ID_WORDS: usize = 8;

fn id(tokens: &[Token]) -> Option<String> {
    match tokens {
        [] => None,
        // The full stop of a numbered item: `1. …`.
        [number] if number.number().is_some() => Some(number.text.trim_end_matches('.').to_owned()),
        words => Some(words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ")),
    }
}
