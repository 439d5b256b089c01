//! The line that a program reads, and the line that it prints.

use npuz_core::{Answer, Board, Puzzle};
use serde_json::Value;

/// The most characters of a bad reply that a message quotes.
const QUOTED: usize = 80;

#[derive(Debug)]
pub struct Reply {
    pub answer: Answer,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
}

pub fn request(puzzle: &Puzzle) -> String {
    let list = |board: &Board| board.to_string().replace(' ', ",");
    let (shape, start, goal) = (puzzle.shape(), list(puzzle.start()), list(puzzle.goal()));
    format!("{{\"shape\":\"{shape}\",\"start\":[{start}],\"goal\":[{goal}]}}\n")
}

/// Reads all that a program printed, or says what is wrong with it.
pub fn reply(printed: &[u8]) -> Result<Reply, String> {
    let text = String::from_utf8_lossy(printed);
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Err(r#"printed nothing; expected a line such as {"moves":"ULD"}"#.to_owned());
    }
    let Ok(Value::Object(fields)) = serde_json::from_str(text) else {
        return Err(format!(
            r#"printed `{}`; expected one line such as {{"moves":"ULD"}}, with anything else on standard error"#,
            beginning(text)
        ));
    };
    let wrong = |key: &str, value: &Value, expected: &str| {
        format!("printed {} for \"{key}\"; expected {expected}", beginning(&value.to_string()))
    };
    let answer = match fields.get("moves") {
        None => return Err(format!("printed `{}`, which has no \"moves\"", beginning(text))),
        Some(Value::Null) => Answer::Unsolvable,
        Some(Value::String(moves)) => {
            Answer::Solved(moves.parse().map_err(|error| format!("printed moves where {error}"))?)
        }
        Some(other) => return Err(wrong("moves", other, r#"a string such as "ULD", or null"#)),
    };
    let count = |key| match fields.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(value) => whole(value).map(Some).ok_or_else(|| wrong(key, value, "a whole number")),
    };
    Ok(Reply { answer, expanded: count("expanded")?, generated: count("generated")? })
}

/// Languages whose numbers are all floating point print `1e+05` or `12.0`.
fn whole(value: &Value) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(number);
    value.as_u64().or_else(|| value.as_f64().filter(is_whole).map(|number| number as u64))
}

fn beginning(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
