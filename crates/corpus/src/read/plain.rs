//! Text that is only numbers, or nearly: finds which layout it is in, and what its first line means.

use super::board::Shapes;
use super::entry::{Entries, Entry, Fault};
use super::heading::Heading;
use super::scan::{Line, Scanner};
use super::token::{Token, Value, repeats};
use super::{Layout, Reader, grids, listing, stream};
use crate::error::{counted, quoted};

pub(super) fn read(mut scanner: Scanner, reader: &Reader) -> Result<Entries, Fault> {
    let (shapes, layout) = (reader.shapes(), reader.layout);
    let mut entries = Entries::default();
    let mut is_counted = false;
    match layout {
        Some(Layout::Grid) => grids::read(&mut scanner, shapes, true, &mut entries)?,
        Some(Layout::Stream) => stream::read(&mut scanner, shapes, &mut entries)?,
        Some(form) if listing::is_listing(form) => {
            entries = listing::read(&mut scanner, shapes, layout)?;
        }
        None | Some(Layout::StartGoal) if stream::is_classic(scanner, shapes) => {
            stream::read(&mut scanner, shapes, &mut entries)?;
        }
        _ => {
            let headings = read_sections(scanner, shapes, layout, &mut entries)?;
            is_counted = check_headings(&headings, layout, &mut entries)?;
        }
    }
    let mut found = entries.list.iter().map(|entry| entry.start.shape());
    if let (None, Some(row)) = (reader.shape, found.find(|shape| shape.rows() == 1)) {
        entries.note(format!("took a single row for a {row} board; choose another with --shape"));
    }
    pair(entries, reader, is_counted)
}

/// Reads all boards, and gives each heading with the number of boards before it.
fn read_sections(
    mut scanner: Scanner,
    mut shapes: Shapes,
    layout: Option<Layout>,
    entries: &mut Entries,
) -> Result<Vec<(Heading, usize)>, Fault> {
    let mut headings: Vec<(Heading, usize)> = Vec::new();
    let mut line = Line::default();
    if let Some(layout @ (Layout::Sized | Layout::Counted)) = layout {
        scanner.next(&mut line)?;
        let heading = Heading::of(&line).filter(|top| top.is_one_number || layout == Layout::Sized);
        let cause = format!("--layout {layout} needs a number alone on the first line");
        let heading = heading.ok_or(Fault::new(line.number(), cause))?;
        shapes.likely = heading.shape().ok().filter(|_| layout == Layout::Sized).or(shapes.likely);
        headings.push((heading, 0));
    }
    loop {
        if let Some(heading) = Heading::take(&mut scanner) {
            // Only a count line may have a size line right below it.
            match headings[..] {
                [_, .., (last, before)] if before == entries.list.len() => {
                    return Err(last.has_no_board());
                }
                _ => headings.push((heading, entries.list.len())),
            }
            if !heading.is_one_number {
                shapes.likely = Some(heading.shape()?);
            }
            continue;
        }
        if !{ scanner }.next(&mut line)? {
            return Ok(headings);
        }
        let head = scanner.peek(3);
        if entries.list.is_empty() {
            refuse_title(&head[0])?;
        }
        if is_column(&head) {
            stream::read(&mut scanner, shapes, entries)?;
        } else if are_boards(&head) {
            entries.append(listing::read(&mut scanner, shapes, None)?)?;
        } else {
            grids::read(&mut scanner, shapes, false, entries)?;
        }
    }
}

/// A line that begins with a word and has no tiles to speak of is a title or an unknown header.
fn refuse_title(line: &Line) -> Result<(), Fault> {
    let tiles = line.tokens.iter().filter_map(Token::tile).count();
    if line.tokens[0].value != Value::Word || tiles > 1 || line.tokens.iter().any(Token::is_blank) {
        return Ok(());
    }
    let remedy = "a comment begins with #, and the header of a table has a column named start";
    Err(Fault::new(
        line.number(),
        format!("{} is not a tile; {remedy}", quoted(line.tokens[0].text)),
    ))
}

fn is_column(head: &[Line]) -> bool {
    head.iter().all(|line| matches!(line.tokens[..], [cell] if !cell.is_framed))
}

/// Whether the first lines are a board each, and not the rows of one.
fn are_boards(head: &[Line]) -> bool {
    let [first, second, ..] = head else { return true };
    let (upper, lower) = (&first.tokens[..], &second.tokens[..]);
    let has_blank = |tokens: &[Token]| tokens.iter().any(Token::is_blank);
    let differ_in_size = upper.len() != lower.len()
        && has_blank(upper)
        && if has_blank(lower) { upper.len().min(lower.len()) >= 4 } else { upper.len() >= 9 };
    let is_flat_above_rows = repeats(upper, lower) && 2 * lower.len() <= upper.len();
    !first.is_plain()
        || (repeats(upper, lower) && repeats(lower, upper))
        || (differ_in_size && !(is_flat_above_rows && lower.len().pow(2) == upper.len()))
}

/// Checks every heading against the boards, and says whether the first one counts them.
fn check_headings(
    headings: &[(Heading, usize)],
    layout: Option<Layout>,
    entries: &mut Entries,
) -> Result<bool, Fault> {
    let boards = entries.list.len();
    let ends = headings.iter().skip(1).map(|&(_, before)| before).chain([boards]);
    let mut is_counted = false;
    for (place, (&(heading, before), end)) in headings.iter().zip(ends).enumerate() {
        let as_size = heading.check_size(&entries.list[before..end]);
        if place > 0 || before > 0 || !heading.is_one_number || layout == Some(Layout::Sized) {
            as_size?;
            continue;
        }
        let (number, line) = (heading.rows, heading.line);
        let is_paired = layout == Some(Layout::StartGoal) && number.checked_mul(2) == Some(boards);
        // Where each board has a size line, the first is one of those.
        let is_one_of_many = as_size.is_ok() && headings.len() > 1 && layout.is_none();
        is_counted = (number == boards || is_paired) && !is_one_of_many;
        if is_counted {
            continue;
        }
        if boards == 0 {
            return Err(heading.has_no_board());
        }
        let found = format!("{} of {}", counted(boards, "board"), entries.list[0].start.shape());
        if layout == Some(Layout::Counted) {
            return Err(Fault::new(
                line,
                format!("the count is {number}, but the file has {found}"),
            ));
        }
        if as_size.is_err() {
            let cause =
                format!("{number} is neither the size nor the count of what follows: {found}");
            return Err(Fault::new(line, cause));
        }
        if end > 1 {
            entries.note(format!("took the {number} on line {line} for the size, not for a count"));
        }
    }
    Ok(is_counted)
}

/// Makes every second board the goal of the one before it, where the rules or the layout say so.
fn pair(mut entries: Entries, reader: &Reader, is_counted: bool) -> Result<Entries, Fault> {
    let is_bare = |entry: &Entry| entry.id.is_none() && entry.distance.is_none();
    let is_forced = reader.layout == Some(Layout::StartGoal);
    if let [only] = &entries.list[..]
        && (only.goal.is_some() && is_bare(only) && !is_forced && !is_counted)
    {
        // Two boards are the same question on one line as on two.
        entries.list = entries.list.drain(..).flat_map(listing::unpair).collect();
        entries.notes.clear();
    }
    let is_two = entries.list.len() == 2 && entries.list.iter().all(is_bare) && !is_counted;
    let have_goals = entries.list.iter().any(|entry| entry.goal.is_some());
    if have_goals || !(is_forced || (is_two && reader.goal.is_none())) {
        return Ok(entries);
    }
    let mut boards = std::mem::take(&mut entries.list).into_iter();
    while let Some(start) = boards.next() {
        let goal = boards.next().ok_or(Fault::new(start.line, "no goal follows this start"))?;
        let shapes = (start.start.shape(), goal.start.shape());
        if shapes.0 != shapes.1 {
            let remedy = if is_forced { "" } else { "; if both are starts, give --goal" };
            let cause = format!("the board is {} but the goal is {}{remedy}", shapes.0, shapes.1);
            return Err(Fault::new(goal.line, cause));
        }
        entries.list.push(Entry { goal: Some(goal.start), ..start });
    }
    if !is_forced {
        entries.note("took the two boards for start and goal; with --goal, both are starts");
    }
    Ok(entries)
}
