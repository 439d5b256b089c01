//! The ways in which a program is given its problem.

use std::fmt;
use std::io::{self, Write};
use std::str::FromStr;

use npuz_core::SpecError;
use npuz_core::domain::Problem;
use tempfile::TempPath;

use crate::json;

/// What a program is given. In all but [`Protocol::Json`] its answer is the end of its output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    /// A line of JSON, which it answers with another.
    #[default]
    Json,
    /// The start on one line, and the goal on the next.
    Numbers,
    /// The start's digits, run together.
    Digits,
    /// A size line, and then the start's rows.
    Grid,
    /// A last argument: the start, with commas.
    Argument,
    /// A last argument: the path of a file that holds what [`Protocol::Grid`] gives.
    File,
}

/// What one run of a program is given.
#[derive(Default)]
pub struct Request {
    pub input: String,
    pub argument: Option<std::ffi::OsString>,
    /// The file that the argument names, which is removed with the request.
    _file: Option<TempPath>,
}

impl Protocol {
    const ALL: [Self; 6] =
        [Self::Json, Self::Numbers, Self::Digits, Self::Grid, Self::Argument, Self::File];

    /// The name that `--protocol` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Numbers => "numbers",
            Self::Digits => "digits",
            Self::Grid => "grid",
            Self::Argument => "argument",
            Self::File => "file",
        }
    }

    /// `problem` in this form, or why it has none.
    pub(crate) fn write(self, problem: &dyn Problem) -> Result<String, String> {
        let start = problem.start();
        let words: Vec<&str> = start.split(' ').collect();
        let cause = match self {
            Self::Json => return Ok(json::request(problem)),
            Self::Numbers => return Ok(format!("{start}\n{}\n", problem.goal())),
            _ if problem.attachment().is_some() => "gives neither the map nor the goal",
            Self::Argument => return Ok(words.join(",")),
            Self::Digits if words.iter().all(|word| word.len() == 1) => {
                return Ok(words.concat() + "\n");
            }
            Self::Digits => "has no room for numbers past 9",
            Self::Grid | Self::File => match grid(&problem.shape(), &words) {
                Some(text) => return Ok(text),
                None => "is for states that have rows",
            },
        };
        Err(format!("the protocol {self} {cause}; use numbers or json"))
    }

    /// The request that hands over what [`Protocol::write`] gave.
    pub(crate) fn request(self, text: String) -> io::Result<Request> {
        Ok(match self {
            Self::Argument => Request { argument: Some(text.into()), ..Request::default() },
            Self::File => {
                let mut file =
                    tempfile::Builder::new().prefix("npuz-").suffix(".txt").tempfile()?;
                file.write_all(text.as_bytes())?;
                // Closed, since Windows may not let the program open it otherwise.
                let path = file.into_temp_path();
                Request { input: String::new(), argument: Some((&path).into()), _file: Some(path) }
            }
            _ => Request { input: text, ..Request::default() },
        })
    }
}

/// `3` and three rows for a square, `2 3` and two rows for a rectangle, or `5` and a stack of five.
fn grid(shape: &str, cells: &[&str]) -> Option<String> {
    let (rows, cols) = shape.split_once('x').unwrap_or(("1", shape));
    let (height, width): (usize, usize) = (rows.parse().ok()?, cols.parse().ok()?);
    if height.checked_mul(width) != Some(cells.len()) {
        return None;
    }
    let size =
        if rows == cols || cols == shape { cols.to_owned() } else { format!("{rows} {cols}") };
    let lines = [size].into_iter().chain(cells.chunks(width).map(|row| row.join(" ")));
    Some(lines.map(|line| line + "\n").collect())
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Protocol {
    type Err = SpecError;

    fn from_str(word: &str) -> Result<Self, SpecError> {
        let found = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(word.trim()));
        found.ok_or_else(|| SpecError::unknown("protocol", word, &Self::ALL.map(Self::name)))
    }
}
