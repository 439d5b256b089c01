//! The flags for outside solvers that several commands share.

use std::path::Path;

use anyhow::{Context, bail};
use npuz_core::{Guarantee, SpecError};
use npuz_harness::{Conventions, ListedSolver, parse_guarantee};

use crate::Registry;

/// Programs to run as solvers.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct ExternalArgs {
    /// Also run a program as the solver NAME
    #[arg(long, value_name = "NAME=COMMAND", help_heading = HEADING)]
    external: Vec<String>,
    /// How the program gets a board. On standard input: json (the default), numbers (the start, then
    /// the goal), digits, or grid (the size, then the rows). As its last argument: argument (the start)
    /// or file (the path of a grid)
    #[arg(long, value_name = "NAME=FORM", help_heading = HEADING)]
    protocol: Vec<String>,
    /// A template of what it reads, such as '{size}\n{rows}'. {start} and {goal} are states on one
    /// line, and {rows} and {goal-rows} have a line for each row. {start:,} puts commas between the
    /// tiles
    #[arg(long = "input", value_name = "NAME=TEMPLATE", help_heading = HEADING)]
    external_input: Vec<String>,
    /// How its input writes the blank [default: 0]
    #[arg(long, value_name = "NAME=TEXT", help_heading = HEADING)]
    blank: Vec<String>,
    /// Where its output has the answer, such as 'Length: (\d+)'; the first group of the last match is
    /// read
    #[arg(long, value_name = "NAME=REGEX", help_heading = HEADING)]
    answer: Vec<String>,
    /// What its moves name: the blank's directions (blank), the tiles' directions (tiles) or the
    /// tiles' numbers (numbers)
    #[arg(long = "moves", value_name = "NAME=NOTATION", help_heading = HEADING)]
    external_notation: Vec<String>,
    /// Give it only the instances of this shape
    #[arg(long, value_name = "NAME=RxC", help_heading = HEADING)]
    only_shape: Vec<String>,
    /// What its answers must be: `optimal` (the default), within a factor such as 1.5, or just `valid`
    #[arg(long, value_name = "NAME=PROMISE", help_heading = HEADING)]
    guarantee: Vec<String>,
}

const HEADING: &str = "External solvers";

impl ExternalArgs {
    /// The solvers, in the order given. None is started.
    pub(super) fn solvers(&self, registry: &Registry) -> anyhow::Result<Vec<ListedSolver>> {
        let (mut names, mut commands) = (Vec::new(), Vec::new());
        for given in &self.external {
            let (name, command) = given.split_once('=').with_context(|| {
                format!("--external {given:?} has no name; write --external 'mine=python3 mine.py'")
            })?;
            if names.contains(&name.trim()) {
                bail!("two external solvers are named {:?}; rename one", name.trim());
            }
            names.push(name.trim());
            commands.push(command);
        }
        let protocols = settings("--protocol", "numbers", &self.protocol, &names)?;
        let inputs = settings("--input", "'{rows}'", &self.external_input, &names)?;
        let blanks = settings("--blank", "x", &self.blank, &names)?;
        let answers = settings("--answer", r"'Length: (\d+)'", &self.answer, &names)?;
        let notations = settings("--moves", "tiles", &self.external_notation, &names)?;
        let shapes = settings("--only-shape", "3x3", &self.only_shape, &names)?;
        let promises = settings("--guarantee", "1.5", &self.guarantee, &names)?;
        let resolve = |domain: &str, spec: &str| registry.solver_in(domain, spec);
        let solver = |at: usize| {
            let conventions = Conventions {
                protocol: protocols[at].map(str::parse).transpose()?.unwrap_or_default(),
                input: inputs[at].map(str::parse).transpose()?,
                blank: blanks[at].map(str::to_owned),
                answer: answers[at].map(str::parse).transpose()?,
                notation: notations[at].map(str::parse).transpose().map_err(SpecError::new)?,
                only_shape: shapes[at].map(str::to_owned),
            };
            let promise = promises[at].map_or(Ok(Guarantee::Optimal), parse_guarantee)?;
            let here = Path::new("");
            ListedSolver::external(names[at], commands[at], promise, conventions, here, &resolve)
        };
        Ok((0..names.len()).map(solver).collect::<Result<_, _>>()?)
    }
}

/// For each of `names`, the last value that `flag` was `given` for it as NAME=VALUE.
fn settings<'a>(
    flag: &str,
    example: &str,
    given: &'a [String],
    names: &[&str],
) -> anyhow::Result<Vec<Option<&'a str>>> {
    let mut values = vec![None; names.len()];
    for setting in given {
        let (name, value) = setting.split_once('=').with_context(|| {
            let name = names.first().unwrap_or(&"mine");
            format!("{flag} {setting:?} names no solver; write {flag} {name}={example}")
        })?;
        let position = names.iter().position(|&known| known == name.trim());
        let unknown = || SpecError::unknown("--external solver", name, names);
        values[position.ok_or_else(unknown)?] = Some(value);
    }
    Ok(values)
}
