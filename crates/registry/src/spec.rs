//! The syntax of a spec: names and `KEY=VALUE` options, with colons between them.

use std::fmt::Write;

use npuz_core::{About, Options, SpecError};

/// Far above any real spec. Suggestions take time that grows with the square of a word's length.
const MAX_BYTES: usize = 4096;

/// The words of a spec, none of them looked up yet.
pub struct Spec<'a> {
    /// The first word.
    pub head: &'a str,
    /// The other words that have no `=`.
    pub names: Vec<&'a str>,
    options: Vec<(String, &'a str)>,
}

/// Whether a spec can hold `name`.
pub fn is_name(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(|letter: char| letter.is_whitespace() || ":=".contains(letter))
}

impl<'a> Spec<'a> {
    pub fn parse(text: &'a str) -> Result<Self, SpecError> {
        if text.len() > MAX_BYTES {
            return Err(SpecError::new(format!("a spec may be at most {MAX_BYTES} bytes long")));
        }
        let mut words = text.split(':').map(str::trim);
        let head = words.next().filter(|head| !head.is_empty() && !head.contains('='));
        let head = head.ok_or_else(|| malformed("a spec must begin with a name"))?;
        let mut spec = Self { head, names: Vec::new(), options: Vec::new() };
        for word in words {
            match word.split_once('=') {
                Some((key, value)) => spec.add_option(key.trim().to_lowercase(), value.trim())?,
                None if word.is_empty() => return Err(malformed("a colon has nothing after it")),
                None => spec.names.push(word),
            }
        }
        Ok(spec)
    }

    fn add_option(&mut self, key: String, value: &'a str) -> Result<(), SpecError> {
        if key.is_empty() || value.is_empty() {
            return Err(malformed("an option needs a word on each side of its `=`"));
        }
        if self.keys().any(|given| given == key) {
            let key = key.escape_debug();
            return Err(SpecError::new(format!("option `{key}` is given twice; keep one")));
        }
        self.options.push((key, value));
        Ok(())
    }

    /// The keys of the options, in lower case.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.options.iter().map(|(key, _)| key.as_str())
    }

    /// The options that `part` takes.
    pub fn options_of(&self, part: &About) -> Options {
        let given =
            |key: &str| self.options.iter().find(|(given, _)| given.eq_ignore_ascii_case(key));
        part.options.iter().filter_map(|option| Some((option.key, given(option.key)?.1))).collect()
    }

    /// The spec as results spell it: these `names`, then the options in the order given.
    pub fn spelt_with(&self, names: impl IntoIterator<Item = String>) -> String {
        let names = Vec::from_iter(names);
        self.options.iter().fold(names.join(":"), |mut text, (key, value)| {
            let _ = write!(text, ":{key}={value}");
            text
        })
    }
}

fn malformed(cause: &str) -> SpecError {
    SpecError::new(format!("{cause}; write it as in astar:manhattan:weight=2"))
}
