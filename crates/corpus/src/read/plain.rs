//! Text that is only numbers, or nearly: finds which layout it is in.
//!
//! A board has each tile once, so a wrong reading of a text all but never makes boards of it. The
//! readings are therefore tried in turn, and the first that takes the whole text is right. If none
//! does, the text has a mistake, which is named in the terms of the reading that placed the most tiles.

use super::board::Shapes;
use super::entry::{Entries, Fault};
use super::heading::{self, Count, Heading};
use super::layout::Layout;
use super::listing::{self, FORMS, Form};
use super::scan::Scanner;
use super::token::{Line, Token};
use super::{grids, pairs, stream};
use crate::error::quoted;

/// How the boards between headings are arranged.
#[derive(Clone, Copy)]
enum Reading {
    Listing(&'static Form),
    Grids,
    SideBySide,
    Stream,
}

/// Reads up to the scanner's stop. `has_goal` says whether the user gave a goal.
pub(super) fn read(
    scanner: &mut Scanner,
    shapes: Shapes,
    layout: Option<Layout>,
    has_goal: bool,
) -> Result<Entries, Fault> {
    let (readings, has_headings) = readings(*scanner, shapes, layout);
    let mut below = *scanner;
    let top = Heading::take(&mut below).filter(|_| has_headings);
    let needs_top = matches!(layout, Some(Layout::Sized | Layout::Counted));
    if let (Some(layout), true, None) = (layout, needs_top, top) {
        return Err(Fault::new(
            1,
            format!("--layout {layout} needs a number alone on the first line"),
        ));
    }
    let mut attempt = Attempt { shapes, layout, has_goal, has_headings, nearest: None };
    // A first line such as `1023` or `3 2` may be a heading, or a board, or a row of one.
    let beginnings = [top.map(|_| (top, below)), (!needs_top).then_some((None, *scanner))];
    for (top, beginning) in beginnings.into_iter().flatten() {
        for &reading in &readings {
            let mut ahead = beginning;
            let Some((mut entries, count)) = attempt.read(reading, top, &mut ahead) else {
                continue;
            };
            *scanner = ahead;
            let mut found = entries.list.iter().map(|entry| entry.start.shape());
            if let (None, Some(row)) = (shapes.required, found.find(|shape| shape.rows() == 1)) {
                entries.note(format!(
                    "took a single row for a {row} board; choose another with --shape"
                ));
            }
            return match count {
                _ if count == Some(Count::Pairs) || layout == Some(Layout::StartGoal) => {
                    pairs::all(entries)
                }
                Some(_) => Ok(entries),
                // Where labels follow, they bring the goal.
                None => pairs::two(entries, layout.is_some(), has_goal || scanner.is_stopped()),
            };
        }
    }
    let first = if top.is_some() { below } else { *scanner }.peek(1);
    Err(first.first().and_then(title).or(attempt.nearest).expect("a reading was tried"))
}

/// The readings that `layout` allows, the likelier first, and whether it allows headings.
fn readings(scanner: Scanner, shapes: Shapes, layout: Option<Layout>) -> (Vec<Reading>, bool) {
    let forms = |is_allowed: &dyn Fn(Layout) -> bool| -> Vec<Reading> {
        FORMS.iter().filter(|form| is_allowed(form.layout())).map(Reading::Listing).collect()
    };
    match layout {
        Some(Layout::Grid) => (vec![Reading::Grids], false),
        Some(Layout::Stream) => (vec![Reading::Stream], false),
        None | Some(Layout::StartGoal) if stream::is_classic(scanner, shapes) => {
            (vec![Reading::SideBySide, Reading::Stream], false)
        }
        None | Some(Layout::StartGoal | Layout::Sized | Layout::Counted) => {
            // Lengths before boards look like ids, so that form is never guessed.
            let listings = forms(&|form| form != Layout::LengthBoard);
            ([&listings[..], &[Reading::Grids, Reading::SideBySide]].concat(), true)
        }
        Some(only) => (forms(&|form| form == only), false),
    }
}

struct Attempt {
    shapes: Shapes,
    layout: Option<Layout>,
    has_goal: bool,
    has_headings: bool,
    /// The fault of the reading that has come nearest so far.
    nearest: Option<Fault>,
}

impl Attempt {
    /// All boards below `top` in one reading. Where that finds no board, there may be a heading.
    fn read(
        &mut self,
        reading: Reading,
        top: Option<Heading>,
        scanner: &mut Scanner,
    ) -> Option<(Entries, Option<Count>)> {
        let (mut entries, mut shapes) = (Entries::default(), self.shapes);
        // Each heading, with the number of boards before it.
        let mut headings = Vec::from_iter(top.map(|top| (top, 0)));
        let is_forced = self.layout.is_some() && !self.has_headings;
        loop {
            let size = headings.last().filter(|(last, _)| !last.is_one_number);
            shapes.likely = size.and_then(|(size, _)| size.shape().ok()).or(shapes.likely);
            let outcome = match reading {
                Reading::Listing(form) => {
                    listing::read(scanner, shapes, form, is_forced, &mut entries)
                }
                Reading::Grids if is_forced || !stream::is_column(*scanner) => {
                    grids::read(scanner, shapes, is_forced, &mut entries)
                }
                Reading::Grids | Reading::Stream => {
                    // Its boards need not begin on a line, so no heading can be looked for after a fault.
                    let outcome = stream::read(scanner, shapes, &mut entries);
                    outcome.map_err(|fault| self.remember(fault, &entries)).ok().map(Ok)?
                }
                Reading::SideBySide => {
                    grids::side_by_side(scanner, shapes, &mut entries).map(Ok)?
                }
            };
            let Err(fault) = outcome else { break };
            self.remember(fault, &entries);
            // Only a count line may have a size line right below it.
            let is_third =
                matches!(headings[..], [_, .., (_, before)] if before == entries.list.len());
            let heading = Heading::take(scanner).filter(|_| self.has_headings && !is_third)?;
            headings.push((heading, entries.list.len()));
        }
        let has_goal = self.has_goal || scanner.is_stopped();
        let count = heading::check(&headings, self.layout, has_goal, &mut entries);
        let count = count.map_err(|fault| self.remember(fault, &entries)).ok()?;
        Some((entries, count))
    }

    fn remember(&mut self, fault: Fault, before: &Entries) {
        let fault = fault.nearer(before.tiles as isize);
        if self.nearest.as_ref().is_none_or(|old| old.nearness < fault.nearness) {
            self.nearest = Some(fault);
        }
    }
}

/// A line that begins with a word and has no tiles to speak of is a title or an unknown header.
fn title(line: &Line) -> Option<Fault> {
    let (first, tiles) = (line.tokens[0], line.tokens.iter().filter_map(Token::tile).count());
    let remedy = "a comment begins with #, and the header of a table has a column named start";
    let cause = format!("{} is not a tile, a size or a count; {remedy}", quoted(first.text));
    let is_title = first.tile().is_none() && tiles <= 1 && Heading::of(line).is_none();
    is_title.then(|| Fault::new(first.line, cause))
}
