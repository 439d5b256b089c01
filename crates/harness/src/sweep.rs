//! Specs with commas, which stand for every combination of their values.

use npuz_core::{SpecError, domain};

use crate::Resolver;

/// The most solvers that one spec may stand for.
const MAX_SOLVERS: usize = 1000;

/// The option whose commas stand between the tiles of a pattern database.
const GROUPS: &str = "groups";

/// The specs that `spec` stands for, with its last values changing fastest.
///
/// One that names a solver as it is written is no sweep, so a user's search may have an option with
/// commas of its own.
pub fn sweep(spec: &str, resolve: Resolver) -> Result<Vec<String>, SpecError> {
    if !spec.contains(',') || resolve(domain::DEFAULT, spec).is_ok() {
        return Ok(vec![spec.to_owned()]);
    }
    let words = spec.split(':').map(Word::parse).collect::<Result<Vec<_>, _>>()?;
    let size = words.iter().fold(1_usize, |size, word| size.saturating_mul(word.values.len()));
    if size > MAX_SOLVERS {
        let sizes = words.iter().map(|word| word.values.len()).filter(|&size| size > 1);
        let product = sizes.map(|size| size.to_string()).collect::<Vec<_>>().join(" × ");
        return Err(SpecError::new(format!(
            "a sweep of {product} solvers is past the limit of {MAX_SOLVERS}; give fewer values"
        )));
    }
    let mut specs = vec![Vec::new()];
    for word in &words {
        let extended =
            |begun: Vec<String>| word.choices().map(move |it| [&begun, &[it][..]].concat());
        specs = specs.into_iter().flat_map(extended).collect();
    }
    Ok(specs.iter().map(|words| words.join(":")).collect())
}

/// What stands between two colons of a spec.
struct Word<'a> {
    /// An option's key with its `=`, or nothing for a name.
    key: &'a str,
    values: Vec<&'a str>,
}

impl<'a> Word<'a> {
    fn parse(text: &'a str) -> Result<Self, SpecError> {
        let (key, values) = text.split_at(text.find('=').map_or(0, |sign| sign + 1));
        if !values.contains(',') || key.trim_end_matches('=').trim().eq_ignore_ascii_case(GROUPS) {
            return Ok(Self { key, values: vec![values] });
        }
        let values: Vec<&str> = values.split(',').map(str::trim).collect();
        let cause = if values.contains(&"") {
            "has a comma with no value beside it"
        } else if values.iter().any(|value| value.contains('=')) {
            "has a comma between options, where a colon belongs"
        } else {
            return Ok(Self { key, values });
        };
        Err(SpecError::new(format!(
            "`{:.60}` {cause}; write a sweep as in astar:weight=1.5,2:tie=fifo",
            text.escape_debug().to_string()
        )))
    }

    fn choices(&self) -> impl Iterator<Item = String> {
        self.values.iter().map(|value| [self.key, value].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn swept(spec: &str) -> Result<String, String> {
        let specs = sweep(spec, &|_, _| Err(SpecError::new("no such solver")));
        specs.map(|specs| specs.join(" ")).map_err(|error| error.to_string())
    }

    #[test]
    fn commas_stand_for_every_combination_except_between_the_tiles_of_a_group() {
        assert_eq!(swept("a:h,k:w=1, 2").unwrap(), "a:h:w=1 a:h:w=2 a:k:w=1 a:k:w=2");
        assert_eq!(swept("a,b:h").unwrap(), "a:h b:h");
        assert_eq!(swept("a:groups=1,2/3:w=1,2").unwrap(), "a:groups=1,2/3:w=1 a:groups=1,2/3:w=2");
    }

    #[test]
    fn a_sweep_is_refused_for_a_stray_comma_or_for_its_size() {
        assert!(swept("a:w=1,").unwrap_err().contains("no value"));
        assert!(swept("a:w=1,t=2").unwrap_err().contains("a colon belongs"));
        let digits = ":k=0,1,2,3,4,5,6,7,8,9";
        assert_eq!(swept(&format!("a{}", digits.repeat(3))).unwrap().split(' ').count(), 1000);
        assert!(
            swept(&format!("a,b{}", digits.repeat(3))).unwrap_err().contains("2 × 10 × 10 × 10")
        );
        assert!(swept(&format!("a{}", digits.repeat(99))).unwrap_err().contains("limit of 1000"));
    }
}
