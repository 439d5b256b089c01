//! Flags that are parsed here, and passed on to another command as well.

use std::ffi::OsString;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};

/// The flags of `T`, with words that give the same `T` when they are parsed again.
pub struct Forwarded<T> {
    pub parsed: T,
    /// Each flag that was given, without its dashes, and its values. A positional has no name.
    given: Vec<(Option<String>, Vec<OsString>)>,
}

impl<T> Forwarded<T> {
    pub fn words(&self) -> Vec<OsString> {
        let mut words = Vec::new();
        for (flag, values) in &self.given {
            match (flag, &values[..]) {
                // Joined to its flag, a value may begin with a dash.
                (Some(flag), [value]) => {
                    words.push(OsString::from_iter([format!("--{flag}=").as_ref(), &**value]));
                }
                _ => {
                    words.extend(flag.iter().map(|flag| format!("--{flag}").into()));
                    words.extend_from_slice(values);
                }
            }
        }
        words
    }

    /// The values of `--flag`, or with `None` the positional ones.
    pub fn values(&self, flag: Option<&str>) -> impl Iterator<Item = &OsString> {
        let given = self.given.iter().filter(move |(name, _)| name.as_deref() == flag);
        given.flat_map(|(_, values)| values)
    }
}

impl<T: Args> FromArgMatches for Forwarded<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for argument in T::augment_args(Command::new("")).get_arguments() {
            let id = argument.get_id().as_str();
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            for values in matches.get_raw_occurrences(id).into_iter().flatten() {
                let values = values.filter(|_| argument.get_action().takes_values());
                let mut values: Vec<OsString> = values.map(Into::into).collect();
                if let Some(comma) = argument.get_value_delimiter() {
                    values = vec![values.join(comma.to_string().as_ref())];
                }
                given.push((argument.get_long().map(Into::into), values));
            }
        }
        // After a flag that takes many values, a positional would be one of them.
        given.sort_by_key(|(flag, _): &(Option<_>, _)| flag.is_some());
        Ok(Self { parsed: T::from_arg_matches(matches)?, given })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl<T: Args> Args for Forwarded<T> {
    fn augment_args(command: Command) -> Command {
        T::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        T::augment_args_for_update(command)
    }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::cli::selection::SelectionArgs;

    #[derive(Parser)]
    struct Line {
        #[command(flatten)]
        flags: Forwarded<SelectionArgs>,
    }

    #[test]
    fn a_list_with_commas_is_passed_on_as_one_word() {
        let line = Line::parse_from(["npuz", "--id", "1,5-7", "--group", "a"]);
        assert_eq!(line.flags.words(), ["--id=1,5-7", "--group=a"]);
    }
}
