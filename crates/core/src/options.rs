//! The `KEY=VALUE` parts of a solver spec.

use std::str::FromStr;

/// Why a spec does not name a solver.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(String);

impl SpecError {
    /// An error with this message, which should name the cause and the remedy.
    pub fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// Says that `word` is no known `kind` of thing, and suggests the nearest or lists them all.
    pub fn unknown(kind: &str, word: &str, known: &[&str]) -> Self {
        let remedy = match closest(word, known.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None if known.is_empty() => "there are none here".to_owned(),
            None => format!("choose from {}", known.join(", ")),
        };
        Self(format!("unknown {kind} `{}`; {remedy}", word.escape_debug()))
    }
}

/// The known word that `word` is most likely a misspelling of, if any is near enough.
pub fn closest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const NEAR_ENOUGH: f64 = 0.75;
    let word = word.to_lowercase().replace('*', "star");
    let scored = known.into_iter().map(|name| (strsim::jaro_winkler(&word, name), name));
    let best = scored.max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|&(score, _)| score >= NEAR_ENOUGH).map(|(_, name)| name)
}

/// The description of one option.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OptionDoc {
    /// The word before the `=`.
    pub key: &'static str,
    /// What may follow it, such as `on|off` or `N`.
    pub values: &'static str,
    /// One line on what it does, with the default.
    pub help: &'static str,
}

impl OptionDoc {
    /// Describes `key=values`.
    pub const fn new(key: &'static str, values: &'static str, help: &'static str) -> Self {
        Self { key, values, help }
    }
}

/// The options of one spec, collected from `(key, value)` pairs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options(Vec<(String, String)>);

impl Options {
    /// The text given for `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(given, _)| given == key).map(|(_, value)| value.as_str())
    }

    /// The meaning of the word given for `key`.
    pub fn choice<T: Copy>(&self, key: &str, words: &[(&str, T)]) -> Result<Option<T>, SpecError> {
        let Some(given) = self.get(key) else { return Ok(None) };
        let (_, meaning) = words.iter().find(|(word, _)| *word == given).ok_or_else(|| {
            let known: Vec<&str> = words.iter().map(|&(word, _)| word).collect();
            SpecError::unknown(&format!("value of {key}"), given, &known)
        })?;
        Ok(Some(*meaning))
    }

    /// Whether `key` is `on` or `off`.
    pub fn switch(&self, key: &str) -> Result<Option<bool>, SpecError> {
        self.choice(key, &[("on", true), ("off", false)])
    }

    /// The number given for `key`, which must lie in `range`.
    pub fn number<T: FromStr + PartialOrd + std::fmt::Display>(
        &self,
        key: &str,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<Option<T>, SpecError> {
        let Some(given) = self.get(key) else { return Ok(None) };
        given.parse().ok().filter(|number| range.contains(number)).map(Some).ok_or_else(|| {
            let (least, most) = (range.start(), range.end());
            SpecError(format!("{key} must be a number from {least} to {most}, not {given:?}"))
        })
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Options {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}
