//! The line that a program reads, and the line that it prints.

use npuz_core::domain::{self, Problem};
use serde_json::Value;

/// The most characters of a bad reply that a message quotes.
const QUOTED: usize = 80;

#[derive(Debug)]
pub struct Reply {
    /// `None` says that there is no solution.
    pub moves: Option<String>,
    pub expanded: Option<u64>,
    pub generated: Option<u64>,
}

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

/// `moves` as the domain writes them. Where each is one letter, any other character is an error.
fn tidied(moves: &str, problem: &dyn Problem) -> Result<String, String> {
    if !problem.move_separator().is_empty() {
        return Ok(domain::tidy_moves(problem, moves));
    }
    let letters = problem.referee().moves();
    match moves.chars().zip(1..).find(|(found, _)| !letters.iter().any(|it| it.starts_with(*found)))
    {
        None => Ok(moves.to_owned()),
        Some((found, position)) => Err(format!(
            "printed moves where move {position} is {found:?}, not one of {}",
            letters.join(", ")
        )),
    }
}

/// Reads all that a program printed, or says what is wrong with it.
pub fn reply(printed: &[u8], problem: &dyn Problem) -> Result<Reply, String> {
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
    let moves = match fields.get("moves") {
        None => return Err(format!("printed `{}`, which has no \"moves\"", beginning(text))),
        Some(Value::Null) => None,
        Some(Value::String(moves)) => Some(tidied(moves, problem)?),
        Some(list @ Value::Array(_)) if !problem.move_separator().is_empty() => {
            Some(tidied(&list.to_string(), problem)?)
        }
        Some(other) => return Err(wrong("moves", other, r#"a string such as "ULD", or null"#)),
    };
    let count = |key| match fields.get(key) {
        None | Some(Value::Null) => Ok(None),
        Some(value) => whole(value).map(Some).ok_or_else(|| wrong(key, value, "a whole number")),
    };
    Ok(Reply { moves, expanded: count("expanded")?, generated: count("generated")? })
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
