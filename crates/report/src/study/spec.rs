//! A solver's name in results, taken apart.

/// `ALGORITHM[:HEURISTIC][:KEY=VALUE]…`. An outside program's name is its algorithm.
#[derive(Clone, Debug)]
pub(crate) struct Spec<'a> {
    pub algorithm: &'a str,
    /// Empty if it has none.
    pub heuristic: &'a str,
    /// Numbers are in one spelling, so that `2.0` is `2`.
    pub options: Vec<(&'a str, String)>,
}

impl<'a> Spec<'a> {
    pub fn parse(name: &'a str) -> Self {
        let (algorithm, rest) = name.split_once(':').unwrap_or((name, ""));
        let heuristic = rest.split(':').find(|word| !word.contains('=')).unwrap_or_default();
        let options = rest.split(':').filter_map(|word| word.split_once('='));
        Self { algorithm, heuristic, options: options.map(|(key, it)| (key, plain(it))).collect() }
    }

    pub fn whole(name: &'a str) -> Self {
        Self { algorithm: name, heuristic: "", options: Vec::new() }
    }

    pub fn option(&self, key: &str) -> Option<&str> {
        self.options.iter().find(|(own, _)| *own == key).map(|(_, value)| value.as_str())
    }

    /// The spec with its options in order, and without the one called `key`.
    pub fn without(&self, key: &str) -> String {
        let others = self.options.iter().filter(|(own, _)| *own != key);
        let mut options: Vec<_> = others.map(|(key, value)| format!(":{key}={value}")).collect();
        options.sort();
        format!("{}:{}{}", self.algorithm, self.heuristic, options.concat())
    }
}

/// `text` as a finite number, if it is one.
pub(crate) fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn plain(value: &str) -> String {
    number(value).filter(|n| n.abs() < 1e15).map_or(value.to_owned(), |number| number.to_string())
}
