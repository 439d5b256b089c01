//! Tiles of one digit, written with nothing between them: `283104765` and `283/104/765`.

use super::scan::Line;
use super::token::{Break, Token, Value, is_blank_mark, narrow};

/// The most tokens beside such a board: an id, a length, and a second board. On a longer line, a
/// long number is an id.
const MAX_TOKENS: usize = 4;

/// Gives each digit a token of its own in the boards of `line`, and in its rows of three digits if
/// the text `has_triples`.
pub(super) fn spread(line: &mut Line, has_triples: bool) {
    line.run_together = None;
    if line.tokens.len() > MAX_TOKENS || line.tokens.iter().all(|token| token.text.len() < 3) {
        return;
    }
    let is_run = |token: &Token| is_board(token) || (has_triples && width(token) == Some(3));
    let Some(longest) = line.tokens.iter().filter(|token| is_run(token)).filter_map(width).max()
    else {
        return;
    };
    if let [alone] = line.tokens[..] {
        line.run_together = Some(alone);
    }
    for token in std::mem::take(&mut line.tokens) {
        if !is_run(&token) || width(&token) != Some(longest) {
            line.tokens.push(token);
            continue;
        }
        line.tokens.extend(token.text.char_indices().map(|(at, c)| {
            let text = &token.text[at..at + c.len_utf8()];
            let before = if at == 0 { token.before } else { Break::Space };
            let (value, is_framed) = (Value::of(text), false);
            Token { text, value, before, empty_before: 0, empty_after: false, is_framed, ..token }
        }));
    }
}

pub(super) fn may_be_triples(tokens: &[Token]) -> bool {
    matches!(tokens.len(), 1 | 3)
        && tokens.iter().all(|token| token.text.len() >= 3 && width(token) == Some(3))
}

/// Whether these lines begin with an 8-puzzle in three groups of three digits.
pub(super) fn are_triples(first: &Line, next: &[Line]) -> bool {
    let lines = [first].into_iter().chain(next).take_while(|line| may_be_triples(&line.tokens));
    let groups: Vec<_> = lines.flat_map(|line| &line.tokens).take(3).collect();
    // One mistake is allowed for, so that it is reported as what it is.
    groups.iter().fold(0, |all, group| all | digit_set(group)).count_ones() >= 8
}

/// Whether the token is a board and not a number. One of the usual length may hold a mistake.
fn is_board(token: &Token) -> bool {
    match width(token) {
        Some(width @ 4..8) => digit_set(token) == (1 << width) - 1,
        Some(width @ 8..) => digit_set(token).count_ones() as usize + 2 >= width,
        _ => false,
    }
}

/// The number of characters, if they are at most ten digits and marks for the blank.
fn width(token: &Token) -> Option<usize> {
    let mut characters = token.text.chars().map(narrow).enumerate();
    let is_tile = |(at, c): (usize, char)| at < 10 && (c.is_ascii_digit() || is_blank_mark(c));
    characters.all(is_tile).then(|| token.text.chars().count())
}

/// One bit for each digit that is there; a mark for the blank is 0.
fn digit_set(token: &Token) -> u16 {
    token.text.chars().fold(0, |set, c| set | 1 << narrow(c).to_digit(10).unwrap_or(0))
}
