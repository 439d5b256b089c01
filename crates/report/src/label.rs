//! Names that people read, which may hold LaTeX maths where the user has marked it.

use std::fmt;
use std::ops::Deref;

use npuz_record::ReportSettings;

use crate::Error;
use crate::text::{SYMBOLS, latex, printable};

/// A text, with what LaTeX gets in its place if it has maths. It derefs to the plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    plain: String,
    latex: Option<String>,
}

impl Label {
    /// A name from the settings, in which `\(` and `\)` enclose maths. Ids, specs and whatever else
    /// comes from data never pass through here, so they stay text.
    pub fn marked(name: &str) -> Self {
        let (mut label, mut rest) = (Self::default(), name);
        while let Some((text, maths, after)) = next_maths(rest) {
            let maths = Self { plain: spelt(maths), latex: Some(format!("\\({maths}\\)")) };
            (label, rest) = (label.then(text).then(maths), after);
        }
        label.then(rest)
    }

    /// Whether the maths in `name` stays within its marks when LaTeX reads it.
    fn is_well_marked(name: &str) -> bool {
        let Some((_, maths, rest)) = next_maths(name) else { return true };
        let (mut depth, mut is_escaped) = (0, false);
        for c in maths.chars() {
            match c {
                _ if c.is_control() => return false,
                _ if is_escaped => {}
                '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                '}' | '%' | '$' | '#' | '&' => return false,
                _ => {}
            }
            is_escaped = c == '\\' && !is_escaped;
        }
        depth == 0 && !is_escaped && Self::is_well_marked(rest)
    }

    /// This label with `next` after it.
    pub fn then(self, next: impl Into<Self>) -> Self {
        let next = next.into();
        let latex = (self.has_maths() || next.has_maths()).then(|| self.latex() + &next.latex());
        Self { plain: self.plain + &next.plain, latex }
    }

    /// Those of `labels` that are not empty, with commas between them.
    pub fn joined(labels: impl IntoIterator<Item = Self>) -> Self {
        let filled = labels.into_iter().filter(|label| !label.is_empty());
        filled.reduce(|all, next| all.then(", ").then(next)).unwrap_or_default()
    }

    pub fn has_maths(&self) -> bool {
        self.latex.is_some()
    }

    pub fn latex(&self) -> String {
        self.latex.clone().unwrap_or_else(|| latex(&self.plain))
    }
}

/// Checks the maths in the names and labels of `settings`.
pub(crate) fn check(settings: &ReportSettings) -> Result<(), Error> {
    let mut names = settings.names.values().chain(settings.labels.values());
    names.find(|name| !Label::is_well_marked(name)).map_or(Ok(()), |name| {
        Err(Error::Settings(format!(
            "the maths in `{}` would break LaTeX; pair its braces, and put a \\ before %, $, # and &",
            printable(name)
        )))
    })
}

/// The text before the first maths, that maths, and what follows it.
fn next_maths(name: &str) -> Option<(&str, &str, &str)> {
    let (text, rest) = name.split_once("\\(")?;
    let (maths, after) = rest.split_once("\\)")?;
    Some((text, maths, after))
}

/// Maths as nearly as Unicode can spell it, for figures and pages: `h_1^*` is `h₁*`.
fn spelt(maths: &str) -> String {
    const FONTS: [&str; 7] = ["mathrm", "mathit", "mathbf", "mathsf", "mathcal", "text", "textrm"];
    let (mut text, mut rest) = (String::new(), maths);
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let one = rest.chars().next().map_or(0, char::len_utf8);
        match first {
            '\\' => {
                let end = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
                let (command, after) = rest.split_at(end.max(one));
                match SYMBOLS.iter().rfind(|(_, name)| *name == command) {
                    Some((sign, _)) => text.push(*sign),
                    None if FONTS.contains(&command) || command == "!" => {}
                    None if [",", ";"].contains(&command) => text.push(' '),
                    None => text += command,
                }
                rest = after;
            }
            '_' | '^' => {
                let braced = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
                let (script, after) = braced.unwrap_or(rest.split_at(one));
                let small = if first == '_' {
                    "₀₁₂₃₄₅₆₇₈₉"
                } else {
                    "⁰¹²³⁴⁵⁶⁷⁸⁹"
                };
                let shrunk = |c: char| match c {
                    '*' => Some(c),
                    _ => small.chars().nth(c.to_digit(10)? as usize),
                };
                match script.chars().map(shrunk).collect::<Option<String>>() {
                    Some(script) => (text, rest) = (text + &script, after),
                    None => text.push(first),
                }
            }
            '{' | '}' => {}
            _ => text.push(first),
        }
    }
    text
}

impl Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        &self.plain
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.plain)
    }
}

impl From<String> for Label {
    fn from(plain: String) -> Self {
        Self { plain, latex: None }
    }
}

impl From<&str> for Label {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Label {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&Self> for Label {
    fn from(label: &Self) -> Self {
        label.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_marked_is_maths() {
        let label = Label::marked(r"A\(^*_\varepsilon\) $5_ \(h_{12}\le\mathrm{x}\) \(");
        assert_eq!(&*label, r"A*_ε $5_ h₁₂≤x \(");
        let latex = r"A\(^*_\varepsilon\) \ensuremath{\mathdollar}5\_ \(h_{12}\le\mathrm{x}\) \ensuremath{\backslash}(";
        assert_eq!(label.latex(), latex);
    }

    #[test]
    fn maths_that_would_break_a_table_is_noticed() {
        assert!([r"\(a_{1}\%\) 5% {", r"\( {"].into_iter().all(Label::is_well_marked));
        assert!(![r"\(a_{1\)", r"\(x\) \(5%\)", r"\(}{\)"].into_iter().any(Label::is_well_marked));
    }
}
