//! How a program was written: what it is given, and how its output is read.

use std::io::Write;

use npuz_core::Stop;
use npuz_core::domain::Problem;
use npuz_corpus::{Notation, WrittenSolution};
use tempfile::TempPath;

use crate::answer::{self, Answer, AnswerPattern};
use crate::json::{self, Reply};
use crate::output::ending;
use crate::{Protocol, Template};

/// How a program was written: what it reads, what its moves name, and what it can solve.
#[derive(Clone, Debug, Default)]
pub struct Conventions {
    /// What it is given, and where.
    pub protocol: Protocol,
    /// What it is given in place of the protocol's own text.
    pub input: Option<Template>,
    /// How its input writes the blank, if not as 0.
    pub blank: Option<String>,
    /// The part of its output that is read, unless all is.
    pub answer: Option<AnswerPattern>,
    /// What its moves name, unless that is to be told from their look.
    pub notation: Option<Notation>,
    /// The one shape that it knows, if it knows no other.
    pub only_shape: Option<String>,
}

/// What one run of a program is given.
#[derive(Default)]
pub(crate) struct Request {
    pub input: String,
    pub argument: Option<std::ffi::OsString>,
    /// The file that the argument names, which is removed with the request.
    _file: Option<TempPath>,
}

impl Conventions {
    /// Whether the program answers in plain text, and so may give a length with no moves.
    pub fn answers_in_text(&self) -> bool {
        self.protocol != Protocol::Json || self.input.is_some() || self.answer.is_some()
    }

    pub(crate) fn request(&self, problem: &dyn Problem) -> Result<Request, Stop> {
        let (protocol, blank) = (self.protocol, self.blank.as_deref());
        let filled = match (&self.input, protocol.template()) {
            (Some(input), _) => input.fill(problem, blank).map_err(|it| format!("its input {it}")),
            (None, Some(preset)) => (preset.fill(problem, blank))
                .map_err(|cause| format!("the protocol {protocol} {cause}; use numbers or json")),
            (None, None) => json::request(problem, blank),
        };
        let mut text = filled.map_err(Stop::Unsupported)?;
        if protocol == Protocol::Argument {
            return Ok(Request { argument: Some(text.into()), ..Request::default() });
        }
        if !text.ends_with('\n') {
            text.push('\n');
        }
        if protocol != Protocol::File {
            return Ok(Request { input: text, ..Request::default() });
        }
        let file = tempfile::Builder::new().prefix("npuz-").suffix(".txt").tempfile();
        // The file is closed, since Windows may not let the program open it otherwise.
        let path = file
            .and_then(|mut file| file.write_all(text.as_bytes()).map(|()| file.into_temp_path()))
            .map_err(|error| Stop::Failed(format!("cannot write its file: {error}")))?;
        Ok(Request { input: String::new(), argument: Some((&path).into()), _file: Some(path) })
    }

    /// What the program called `name` says in `output`. If that cannot be told, the message shows the
    /// end of the output and the flag that would settle it.
    pub(crate) fn reply(
        &self,
        name: &str,
        problem: &dyn Problem,
        output: &str,
    ) -> Result<Reply, String> {
        if !self.answers_in_text() {
            return json::reply(output, problem, self.notation);
        }
        let answer = match &self.answer {
            None => Answer::read(problem, output, self.notation),
            Some(pattern) => match pattern.pick(output) {
                // The user vouches for this text, so it may name moves that npuz has not seen.
                Some(picked) => Answer::read(problem, picked, self.notation).or_else(|cause| {
                    let written = WrittenSolution::read(problem, picked, self.notation).ok();
                    let written = written.filter(|it| it.notation.is_none());
                    written.map(Answer::Path).ok_or(format!("in `{}`, {cause}", ending(picked)))
                }),
                None => Err(format!("nothing matches `{pattern}`")),
            },
        };
        answer.map(Reply::from).map_err(|cause| {
            if output.trim().is_empty() {
                return "it printed nothing".to_owned();
            }
            let flag = format!("{name}={}", answer::suggestion(problem, output));
            let flag = flag.replace('\'', r"'\''");
            format!(
                "{cause}. It printed `{}`. Point to the answer, as with --answer '{flag}'",
                ending(output)
            )
        })
    }
}
