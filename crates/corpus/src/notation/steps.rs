//! Cuts a written solution into its steps, before any of them is tried on a board.

use npuz_core::{Board, Move, Shape};

use crate::Reader;
use crate::error::{counted, quoted};
use crate::solution::without_caption;

/// The most moves that a written solution may have.
pub(super) const MAX_MOVES: usize = 1_000_000;

/// The word and the arrow for each [`Move`], in their order.
pub(super) const DIRECTIONS: [(&str, char); 4] =
    [("up", '↑'), ("left", '←'), ("right", '→'), ("down", '↓')];

/// Words that programs print around a solution, as in `2 moves: DR`.
const CAPTIONS: [&str; 9] =
    ["move", "moves", "step", "steps", "length", "cost", "distance", "solution", "path"];

/// A written move: a direction, a tile, or both, as in `5 U`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub direction: Option<Move>,
    pub tile: Option<usize>,
}

/// The lines of `text` without their comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split('#').next())
}

/// The words and numbers of `text`.
pub(super) fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_between = |c: char| c.is_whitespace() || ",;:=.，、[]()'\"->".contains(c);
    let pieces = lines(text).flat_map(move |line| line.split(is_between));
    pieces.filter(move |piece| !piece.is_empty() && !is_caption(piece))
}

fn is_caption(piece: &str) -> bool {
    CAPTIONS.iter().any(|word| word.eq_ignore_ascii_case(piece))
}

/// Whether a word of `line` speaks of a solution or its length.
pub(crate) fn has_caption(line: &str) -> bool {
    line.split(|c: char| !c.is_alphabetic()).any(is_caption)
}

/// Whether the steps on `line` are tiles' numbers, and how many they are; `None` if it has none.
pub(crate) fn count(line: &str) -> Option<(bool, usize)> {
    let (are_numbers, count) = match pieces(line).all(|piece| piece.parse::<usize>().is_ok()) {
        true => (true, pieces(line).count()),
        false => (false, directions(line).ok()?.len()),
    };
    (count > 0).then_some((are_numbers, count))
}

/// The tiles that `text` lists, without a length before them.
///
/// In `2 5 8`, the 2 is a length if two numbers follow and 5 is next to the blank. It could not be
/// a move then: no cell is next to two neighbouring cells. Only in `2 2 5` might it be a move that
/// is undone, so there a length must have the first line to itself.
pub(super) fn tiles(start: &Board, text: &str) -> Result<Vec<Step>, String> {
    let mut tiles = Vec::new();
    for (piece, place) in pieces(text).zip(1..) {
        let cause = |_| format!("move {place} is {}, not a tile's number", quoted(piece));
        push(&mut tiles, piece.parse::<usize>().map_err(cause)?, 1)?;
    }
    let can_slide = |tile| {
        let mut boards = Move::ALL.into_iter().filter_map(|way| start.after(way));
        boards.any(|next| next.tile(start.blank()).index() == tile)
    };
    let widths = lines(text).map(|line| pieces(line).count()).filter(|&width| width > 0);
    let has_length = match tiles[..] {
        [0] => true,
        [length, first, ..] if length == tiles.len() - 1 && can_slide(first) => {
            length != first || widths.eq([1, length])
        }
        _ => false,
    };
    let step = |&tile| Step { direction: None, tile: Some(tile) };
    Ok(tiles[usize::from(has_length)..].iter().map(step).collect())
}

/// The directions that `text` lists. A number before the first is their length. Numbers before
/// all of them count the steps, as in `1. D 2. R`, or else name the tiles, as in `5 U 8 L`.
pub(super) fn directions(text: &str) -> Result<Vec<Step>, String> {
    let (mut steps, mut number) = (Vec::new(), None);
    let stray = |place: usize, text: &str| {
        format!("move {} is {}, not U, D, L or R", place + 1, quoted(text))
    };
    for mut rest in pieces(text) {
        if let (None, Ok(next)) = (number, rest.parse()) {
            number = Some(next);
            continue;
        }
        while !rest.is_empty() {
            let (way, times, after) = direction(rest).ok_or_else(|| stray(steps.len(), rest))?;
            push(&mut steps, Step { direction: Some(way), tile: number.take() }, 1)?;
            push(&mut steps, Step { direction: Some(way), tile: None }, times - 1)?;
            rest = after;
        }
    }
    if let Some(last) = number.filter(|&last| last > 0 || !steps.is_empty()) {
        return Err(stray(steps.len(), &last.to_string()));
    }
    let numbers: Vec<usize> = steps.iter().filter_map(|step| step.tile).collect();
    let is_length = numbers.len() == 1 && steps[0].tile.is_some();
    if numbers.len() == steps.len() && !numbers.iter().copied().eq(1..=steps.len()) {
        return Ok(steps);
    } else if is_length && numbers[0] != steps.len() {
        let moves = counted(steps.len(), "move");
        return Err(format!("the length is given as {}, but the solution has {moves}", numbers[0]));
    } else if let Some(place) = steps.iter().rposition(|step| step.tile.is_some())
        && (!is_length && numbers.len() < steps.len())
    {
        return Err(stray(place, &numbers[numbers.len() - 1].to_string()));
    }
    Ok(steps.into_iter().map(|step| Step { tile: None, ..step }).collect())
}

/// The direction that `text` begins with, how many times it is made, and the text after it.
fn direction(text: &str) -> Option<(Move, usize, &str)> {
    let after = |name: &str| {
        let (head, rest) = text.split_at_checked(name.len())?;
        head.eq_ignore_ascii_case(name).then_some(rest)
    };
    let (way, rest) = Move::ALL.into_iter().find_map(|way| {
        let (word, arrow) = DIRECTIONS[way as usize];
        Some((way, after(word).or(after(&word[..1])).or(text.strip_prefix(arrow))?))
    })?;
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    let times = match &rest[..rest.len() - after.len()] {
        "" => 1,
        digits => digits.parse().unwrap_or(usize::MAX),
    };
    (times > 0).then_some((way, times, after))
}

fn push<T: Clone>(steps: &mut Vec<T>, step: T, times: usize) -> Result<(), String> {
    if times > MAX_MOVES - steps.len() {
        return Err(format!("the solution is past the limit of {MAX_MOVES} moves"));
    }
    steps.extend(std::iter::repeat_n(step, times));
    Ok(())
}

/// The part of `line` that is a board or a row of one.
///
/// What programs print between the boards is left out: captions such as `Step 3:`, arrows, and a
/// length or a size on a line of its own. The boards must follow one another all the same, so
/// none can be lost in this way.
fn row(line: &str, shape: Shape) -> Option<&str> {
    let line = without_caption(line);
    let is_word = |word: &str| word.len() > 1 && !["None", "null", "array"].contains(&word);
    // Three digits are a row of an 8-puzzle, whose solutions are never that long.
    let longest = if shape.area() == 9 { 2 } else { 3 };
    let is_number = line.trim().len() <= longest && line.trim().parse::<u16>().is_ok();
    let is_between = (is_number && shape.cols() > 1)
        || !line.contains(char::is_numeric)
        || line.split(|c: char| !c.is_alphabetic()).any(is_word);
    (!is_between).then_some(line)
}

/// The boards after `start`, if `text` is a solution that is printed as boards.
pub(super) fn boards(start: &Board, text: &str) -> Option<Vec<Board>> {
    let shape = start.shape();
    let rows: Vec<&str> = lines(text).filter_map(|line| row(line, shape)).collect();
    // With a goal, two boards are not taken for a start and its goal.
    let reader =
        Reader { shape: Some(shape), goal: Some(start.clone().into()), ..Reader::default() };
    let instances = reader.read_text("", &rows.join("\n")).ok()?.instances;
    let boards = instances.iter().map(|instance| instance.problem.start().clone());
    Some(boards.skip(usize::from(instances[0].problem.start() == start)).collect())
}

/// The first line of the boards that `lines` end in, going back no further than to `start`.
pub(crate) fn last_boards(start: &Board, lines: &[&str]) -> Option<usize> {
    let shape = start.shape();
    [1, shape.rows()].into_iter().find_map(|height| {
        let rows = (0..lines.len()).rev().filter(|&at| row(lines[at], shape).is_some());
        let (mut first, mut end) = (None, lines.len());
        for top in rows.skip(height - 1).step_by(height) {
            let Some(later) = boards(start, &lines[top..end].join("\n")) else { break };
            (first, end) = (Some(top), top);
            if later.is_empty() {
                break;
            }
        }
        first
    })
}
