//! One board a line, with whatever stands before and after it.

use npuz_core::{Board, Shape};

use super::Layout;
use super::board::Shapes;
use super::entry::{Entries, Entry, Fault};
use super::heading::Heading;
use super::scan::{Line, Scanner};
use super::token::{Break, Token, Value, distance, size};
use crate::error::quoted;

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
    StartAndGoal,
}

/// What each line holds, the layout that asks for it, and the words for it in a note.
struct Form(&'static [Part], Layout, &'static str);

/// In the order of preference, for when several fit every line.
const FORMS: &[Form] = {
    use Part::{Id, Length, Sides, Size, Start, StartAndGoal};
    &[
        Form(&[Start], Layout::Board, "a board"),
        Form(&[StartAndGoal], Layout::StartGoal, "a start and its goal"),
        Form(&[Id, Start], Layout::IdBoard, "an id and a board"),
        Form(&[Size, Start], Layout::SizeBoard, "a size and a board"),
        Form(&[Start, Length], Layout::BoardLength, "a board and its known length"),
        Form(&[Sides, Start], Layout::SizeBoard, "a size and a board"),
        Form(&[Id, Length, Start], Layout::IdLengthBoard, "an id, a known length and a board"),
        Form(&[Id, Start, Length], Layout::IdBoardLength, "an id, a board and its known length"),
        Form(&[Id, StartAndGoal], Layout::StartGoal, "an id, a start and its goal"),
        Form(&[Size, StartAndGoal], Layout::StartGoal, "a size, a start and its goal"),
        Form(&[StartAndGoal, Length], Layout::StartGoal, "a start, its goal and a known length"),
        Form(&[Id, StartAndGoal, Length], Layout::StartGoal, "an id, a start, a goal and a length"),
        Form(&[Length, Start], Layout::LengthBoard, "a known length and a board"),
    ]
};

/// Whether `layout` says what is on each line.
pub(super) fn is_listing(layout: Layout) -> bool {
    layout != Layout::StartGoal && FORMS.iter().any(|form| form.1 == layout)
}

/// Reads lines up to the next size line or the end, in the first form that fits them all.
pub(super) fn read(
    scanner: &mut Scanner,
    shapes: Shapes,
    forced: Option<Layout>,
) -> Result<Entries, Fault> {
    let lines = Lines { shapes, is_forced: forced.is_some() };
    // Lengths before boards look like ids, and repeated ids are refused, so that form is never tried.
    let is_allowed =
        |form: &&Form| forced.map_or(form.1 != Layout::LengthBoard, |only| form.1 == only);
    let forms: Vec<&Form> = FORMS.iter().filter(is_allowed).collect();
    let head = scanner.peek(2);
    if forced.is_none() && head.iter().all(|line| lines.needs_shape(line)) {
        let fault = shapes.board(&head[0].tokens).err();
        let other = forms.iter().find(|form| lines.entry(form, &head[0]).is_ok());
        if let Some(mut fault) = fault {
            if let Some(Form(_, layout, words)) = other {
                fault.cause += &format!(", or --layout {layout} for {words}");
            }
            return Err(fault);
        }
    }
    let fitting = |line: &Line| -> Vec<&Form> {
        forms.iter().copied().filter(|form| lines.entry(form, line).is_ok()).collect()
    };
    let candidates = head.iter().map(fitting).find(|forms| !forms.is_empty());
    let mut furthest: Option<Fault> = None;
    for form in candidates.unwrap_or_else(|| vec![lines.likeliest(&forms, &head[0])]) {
        let mut ahead = *scanner;
        match lines.read(form, &mut ahead) {
            Ok(entries) => {
                *scanner = ahead;
                return Ok(entries);
            }
            Err(fault) if furthest.as_ref().is_none_or(|old| old.line < fault.line) => {
                furthest = Some(fault);
            }
            Err(_) => {}
        }
    }
    Err(furthest.expect("a form was tried"))
}

#[derive(Clone, Copy)]
struct Lines {
    shapes: Shapes,
    is_forced: bool,
}

/// A line cut into its parts, but for the boards.
struct Cut<'t, 'a> {
    id: &'t [Token<'a>],
    size: Option<Shape>,
    length: Option<&'t Token<'a>>,
    start: &'t [Token<'a>],
    goal: &'t [Token<'a>],
}

impl Lines {
    fn read(self, form: &Form, scanner: &mut Scanner) -> Result<Entries, Fault> {
        let (mut entries, mut line, mut ahead) = (Entries::default(), Line::default(), *scanner);
        let Form(parts, layout, words) = *form;
        while ahead.next(&mut line)? {
            if !self.is_forced && Heading::of(&line).is_some() && Heading::is_next(*scanner) {
                break;
            }
            let entry = self.entry(form, &line).map_err(|fault| match parts.len() {
                1 => fault,
                _ => {
                    Fault::new(fault.line, format!("{} (reading the line as {words})", fault.cause))
                }
            })?;
            entries.push(entry).map_err(|fault| match (layout, line.tokens[0].number()) {
                (Layout::IdBoard, Some(_)) => {
                    let remedy = "if these are known lengths, give --layout length-board";
                    Fault::new(fault.line, format!("{}; {remedy}", fault.cause))
                }
                _ => fault,
            })?;
            *scanner = ahead;
        }
        if !self.is_forced && parts != [Part::Start] {
            entries.note(format!("read each line as {words}; --layout chooses another reading"));
        }
        Ok(entries)
    }

    /// Whether the whole line is a board of an unknown shape, so that any other reading would be a
    /// guess. Seventeen numbers are a 15-puzzle and one more far more often than a 1x17 board.
    fn needs_shape(self, line: &Line) -> bool {
        let row = Shapes::row_or_board(&line.tokens).map(|row| row.tiles().len());
        self.shapes.required.is_none() && row.is_ok_and(|cells| cells != 17)
    }

    fn entry(self, form: &Form, line: &Line) -> Result<Entry, Fault> {
        let refused = |cause: String| Fault::new(line.number(), cause);
        let cut = self.cut(form, &line.tokens);
        let cut =
            cut.ok_or_else(|| refused("the line has the wrong number or kind of parts".into()))?;
        let shapes = Shapes { required: cut.size.or(self.shapes.required), ..self.shapes };
        let start = shapes.board(cut.start)?;
        let goal = Shapes { likely: Some(start.shape()), ..shapes };
        let goal = (!cut.goal.is_empty()).then(|| goal.board(cut.goal)).transpose()?;
        let known = |length: &Token| {
            let cause = || refused(format!("{} is not a tile or a length", quoted(length.text)));
            distance(length.text).ok_or_else(cause)
        };
        let distance = cut.length.map(known).transpose()?;
        Ok(Entry { line: line.number(), id: id(cut.id), start, goal, distance })
    }

    /// The parts of a line, if it has enough tokens for them.
    fn cut<'t, 'a>(self, form: &Form, mut rest: &'t [Token<'a>]) -> Option<Cut<'t, 'a>> {
        let mut cut = Cut { id: &[], size: None, length: None, start: &[], goal: &[] };
        for part in form.0 {
            match part {
                Part::Id => {
                    cut.id = rest.split_off(..id_length(rest))?;
                    // `2x8` before sixteen tiles is their shape.
                    let is_shape = cut.id[0].value == Value::Word && size(cut.id).is_some();
                    (self.is_forced || !is_shape).then_some(())?;
                }
                Part::Size | Part::Sides => {
                    let (rows, cols) =
                        size(rest.split_off(..1 + usize::from(*part == Part::Sides))?)?;
                    let shape = Shape::new(rows, cols).ok()?;
                    // `2 8` before sixteen tiles is an id and a length.
                    let is_doubtful = *part == Part::Sides
                        && !self.is_forced
                        && self.shapes.flat(shape.area()).is_some_and(|other| other != shape);
                    let agrees = self.shapes.required.is_none_or(|required| required == shape);
                    cut.size = Some((agrees && !is_doubtful).then_some(shape)?);
                }
                Part::Length if cut.start.is_empty() => cut.length = Some(rest.split_off_first()?),
                Part::Length => cut.length = rest.first(),
                Part::Start | Part::StartAndGoal => {
                    let after = usize::from(form.0.last() == Some(&Part::Length));
                    let boards = rest.split_off(..rest.len().checked_sub(after)?)?;
                    let halves = if *part == Part::Start { 1 } else { 2 };
                    (cut.start, cut.goal) = boards.split_at(boards.len() / halves);
                    (cut.goal.is_empty() || cut.goal.len() == cut.start.len()).then_some(())?;
                }
            }
        }
        // Any two or three numbers with a 0 among them would pass for a 1x1 board and something.
        let is_open =
            self.shapes.required.is_none() && cut.size.is_none() && form.0 != [Part::Start];
        (cut.start.len() >= if is_open { 3 } else { 1 }).then_some(cut)
    }

    /// The form that a faulty line comes nearest to, so that the fault is named in its terms.
    fn likeliest<'f>(self, forms: &[&'f Form], line: &Line) -> &'f Form {
        let has_one_mistake = |form: &&Form| {
            self.cut(form, &line.tokens).is_some_and(|Cut { start, goal, .. }| {
                let has_rows = start[1..].iter().any(|token| token.before == Break::Row);
                (has_rows || (start.len() > 1 && self.shapes.flat(start.len()).is_some()))
                    && start[1..].iter().all(|token| token.before != Break::Colon)
                    && mistakes(start) + mistakes(goal) <= usize::from(start.len() > 4)
            })
        };
        let begins_with_id = line.tokens[0].value == Value::Word && line.tokens[0].text.len() > 2
            || line.tokens.get(1).is_some_and(|second| second.before == Break::Colon);
        let plainest = forms.iter().find(|form| begins_with_id == (form.0[0] == Part::Id));
        let plainest = plainest.filter(|form| self.cut(form, &line.tokens).is_some());
        forms.iter().copied().find(has_one_mistake).or(plainest.copied()).unwrap_or(forms[0])
    }
}

/// How many of the tiles that a board of this many cells has are not there.
fn mistakes(tokens: &[Token]) -> usize {
    (0..tokens.len()).filter(|&tile| tokens.iter().all(|token| token.tile() != Some(tile))).count()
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

/// The two boards of a line that is nothing else, for when `--goal` makes both of them starts.
pub(super) fn unpair(entry: Entry) -> Vec<Entry> {
    let boards = [Some(entry.start), entry.goal].into_iter().flatten();
    boards.map(|start: Board| Entry::new(entry.line, start)).collect()
}
