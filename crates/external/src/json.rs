//! The line of JSON that a program reads, and the one that it prints.

use npuz_core::domain::{self, Problem};
use npuz_corpus::{Ending, Notation, WrittenSolution};
use serde_json::{Map, Value};

use crate::Reply;

/// The most characters of a bad reply that a message quotes.
const QUOTED: usize = 80;
/// Each counter may become a column of a table.
const MAX_COUNTERS: usize = 100;
/// After other output, a reply is found if it has no more objects than this within it.
const MOST_TRIES: usize = 100;

/// A state of whole numbers is a list of them, and any other is a string. Unit-cost tiles name no
/// domain, and a problem that needs a map brings its text.
pub fn request(problem: &dyn Problem) -> String {
    let state = |text: String| {
        let numbers: Result<Vec<u64>, _> = text.split(' ').map(str::parse).collect();
        numbers.map_or(Value::from(text.as_str()), Value::from)
    };
    let (start, goal) = (state(problem.start()), state(problem.goal()));
    let mut fields =
        format!(r#""shape":{},"start":{start},"goal":{goal}"#, Value::from(problem.shape()));
    if problem.domain() != domain::DEFAULT {
        fields += &format!(r#","domain":{}"#, Value::from(problem.domain()));
    }
    if let Some(file) = problem.attachment() {
        fields += &format!(r#","map":{}"#, Value::from(file.text.as_str()));
    }
    format!("{{{fields}}}\n")
}

/// Reads the object that `output` ends in, or says what is wrong with it.
pub fn reply(
    output: &str,
    problem: &dyn Problem,
    notation: Option<Notation>,
) -> Result<Reply, String> {
    let text = output.trim();
    let last_line = text.lines().next_back().map(beginning);
    let last_line =
        last_line.ok_or(r#"printed nothing; expected a line such as {"moves":"ULD"}"#)?;
    let fields = last_object(text).ok_or_else(|| {
        format!(
            r#"ended with `{last_line}`; expected a line such as {{"moves":"ULD"}}, or else give --protocol"#
        )
    })?;
    let wrong = |key: &str, value: &Value, expected: &str| {
        format!("printed {} for \"{key}\"; expected {expected}", beginning(&value.to_string()))
    };
    let read = |moves: &str| {
        let written = WrittenSolution::read(problem, moves, notation);
        written.map(Ending::Moves).map_err(|cause| format!("printed moves where {cause}"))
    };
    let ending = match fields.get("moves") {
        None => return Err(format!("ended with `{last_line}`, which has no \"moves\"")),
        Some(Value::Null) => Ending::Unsolvable,
        Some(Value::String(moves)) => read(moves)?,
        Some(list @ Value::Array(_)) => read(&list.to_string())?,
        Some(other) => return Err(wrong("moves", other, r#"a string such as "ULD", or null"#)),
    };
    let count = |key| match fields.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(value) => whole(value).map(Some).ok_or_else(|| wrong(key, value, "a whole number")),
    };
    // Like any other field of the reply, a member that is no count is the program's own business.
    let counters = fields.get("counters").and_then(Value::as_object).into_iter().flatten();
    let counters: Vec<_> =
        counters.filter_map(|(name, value)| Some((name.clone(), whole(value)?))).collect();
    if counters.len() > MAX_COUNTERS {
        return Err(format!("printed over {MAX_COUNTERS} counters"));
    }
    Ok(Reply { ending, expanded: count("expanded")?, generated: count("generated")?, counters })
}

/// The object that `text` ends in. A prompt may stand before it on its line.
fn last_object(text: &str) -> Option<Map<String, Value>> {
    let beginnings = text.rmatch_indices('{').take(MOST_TRIES).map(|(at, _)| &text[at..]);
    [text].into_iter().chain(beginnings).find_map(|it| serde_json::from_str(it).ok())
}

/// Languages whose numbers are all floating point print `1e+05` or `12.0`.
fn whole(value: &Value) -> Option<u64> {
    let is_whole = |number: &f64| number.fract() == 0.0 && (0.0..u64::MAX as f64).contains(number);
    value.as_u64().or_else(|| value.as_f64().filter(is_whole).map(|number| number as u64))
}

pub fn beginning(text: &str) -> String {
    match text.char_indices().nth(QUOTED) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
