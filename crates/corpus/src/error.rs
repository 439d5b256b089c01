//! Why an input was refused, and where.

use std::fmt;

use npuz_core::one_line;

/// An input that cannot be read. It displays as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    name: String,
    line: Option<usize>,
    cause: String,
}

impl ReadError {
    pub(crate) fn new(name: &str, line: Option<usize>, cause: impl ToString) -> Self {
        Self { name: one_line(name).into(), line, cause: cause.to_string() }
    }

    /// The line at fault, counted from 1, unless the fault is with the input as a whole.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// What is wrong, without the place.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            _ if self.name.is_empty() => f.write_str(&self.cause),
            Some(line) => write!(f, "{}:{line}: {}", self.name, self.cause),
            None => write!(f, "{}: {}", self.name, self.cause),
        }
    }
}

/// The beginning of `text` in quotes, for a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

/// `1 board` or `2 boards`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `a`, `a or b`, `a, b or c`.
pub(crate) fn either(choices: impl IntoIterator<Item = impl ToString>) -> String {
    let choices: Vec<String> = choices.into_iter().map(|choice| choice.to_string()).collect();
    match choices.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

/// The one of `choices` that is called `word` in any letter case, or a message that lists them.
pub(crate) fn choose<T: Copy>(
    word: &str,
    choices: &[T],
    name: fn(T) -> &'static str,
) -> Result<T, String> {
    let names = choices.iter().map(|&choice| name(choice));
    let found = choices.iter().find(|&&choice| name(choice).eq_ignore_ascii_case(word.trim()));
    found.copied().ok_or_else(|| match npuz_core::closest(word, names.clone()) {
        Some(near) => format!("{} is not {}; did you mean {near}?", quoted(word), either(names)),
        None => format!("{} is not {}", quoted(word), either(names)),
    })
}

/// Gives an enum its text form: `ALL`, `name`, `Display`, `FromStr` and serde's strings.
macro_rules! named_choice {
    ($choice:ty: $($variant:ident $name:literal),+) => {
        impl $choice {
            /// Every choice.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that its flag takes.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }

        impl std::fmt::Display for $choice {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $choice {
            type Err = String;

            fn from_str(word: &str) -> Result<Self, String> {
                $crate::error::choose(word, Self::ALL, Self::name)
            }
        }

        impl serde::Serialize for $choice {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(self.name())
            }
        }

        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use named_choice;
