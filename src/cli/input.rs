//! The flags that say how to read puzzles, and the arguments that name them.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use npuz_core::{Instance, Shape};
use npuz_corpus::{Goal, Layout, Lists, Notation, Reader, text};

use super::note;

/// What the input leaves open.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct InputArgs {
    /// The goal of boards that bring none: blank-last (the default), blank-first, spiral, a board,
    /// or a file that holds one
    #[arg(long, value_parser = goal, allow_hyphen_values = true, help_heading = "Input")]
    goal: Option<Goal>,
    /// Rows by columns, for a flat list that is not a square
    #[arg(long, value_name = "RxC", help_heading = "Input")]
    shape: Option<Shape>,
    /// How the input is arranged, where it is not to be recognised from the content
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name), ignore_case = true, help_heading = "Input")]
    layout: Option<Layout>,
    /// What labelled lists hold: each cell's tile, or each tile's cell (the default under a label
    /// that says "positions")
    #[arg(long, value_parser = one_of(Lists::ALL, Lists::name), ignore_case = true, help_heading = "Input")]
    lists: Option<Lists>,
}

impl InputArgs {
    /// A reader with these flags.
    pub(super) fn reader(&self) -> Reader {
        let mut reader = Reader::default();
        reader.goal = self.goal.clone();
        (reader.shape, reader.layout, reader.lists) = (self.shape, self.layout, self.lists);
        reader
    }

    /// The instances that `arguments` stand for, with the reader's notes on standard error.
    ///
    /// The arguments are files and folders, or boards written out, or `-` or nothing for standard
    /// input.
    pub(super) fn read(&self, arguments: &[impl AsRef<OsStr>]) -> anyhow::Result<Vec<Instance>> {
        let arguments: Vec<&OsStr> = arguments.iter().map(AsRef::as_ref).collect();
        let corpus = if arguments.is_empty() || arguments == ["-"] {
            self.reader().read_stream(STANDARD_INPUT, standard_input("boards"))?
        } else if are_tiles(&arguments) {
            self.reader().read_text(ARGUMENT, &joined(&arguments, " "))?
        } else if arguments.iter().any(|argument| names_a_file(argument)) {
            ensure!(!arguments.contains(&"-".as_ref()), "give either files or - (standard input)");
            self.reader().read_paths(&arguments)?
        } else {
            self.reader().read_text(ARGUMENT, &joined(&arguments, "\n"))?
        };
        corpus.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        Ok(corpus.instances)
    }
}

/// What messages call a board on the command line.
const ARGUMENT: &str = "argument";
/// What messages call standard input.
pub(super) const STANDARD_INPUT: &str = "stdin";

/// Standard input, with a hint for a user who may not expect the program to wait for `what`.
pub(super) fn standard_input(what: &str) -> impl io::Read + use<> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        note(format_args!("Type or paste the {what}, and end with {end}."));
    }
    io::stdin().lock()
}

/// Whether an argument is the name of a file, even of a missing one, and not a board.
fn names_a_file(argument: &OsStr) -> bool {
    let (path, Some(text)) = (Path::new(argument), argument.to_str()) else { return true };
    let is_word =
        |text: &str| text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let has_extension = path
        .extension()
        .and_then(OsStr::to_str)
        .is_some_and(|end| is_word(end) && end.chars().all(char::is_alphanumeric));
    path.exists() || has_extension || (is_word(text) && !text.contains([' ', ',', '\n']))
}

/// Whether the arguments are the tiles of a board that the shell has split. Some of those, such as
/// `.` and `1`, may be the names of files too.
fn are_tiles(arguments: &[&OsStr]) -> bool {
    let is_tile = |argument: &&OsStr| {
        let text = argument.to_string_lossy();
        let tile = text.trim_matches([',', '[', ']', '(', ')', '/']);
        tile.len() <= 3 && tile.chars().all(|c| c.is_ascii_digit() || "xX_.-*".contains(c))
    };
    arguments.iter().all(is_tile) && !arguments.iter().all(|argument| Path::new(argument).exists())
}

fn joined(arguments: &[&OsStr], between: &str) -> String {
    arguments.join(between.as_ref()).to_string_lossy().into_owned()
}

/// The value of `--goal`.
pub(super) fn goal(argument: &str) -> anyhow::Result<Goal> {
    let as_written = argument.parse();
    if as_written.is_ok() || !Path::new(argument).is_file() {
        return Ok(as_written?);
    }
    let text = text::read_file(argument.as_ref())?;
    if let Ok(goal) = text.parse() {
        return Ok(goal);
    }
    // It may have a size line, or be in any other layout. With a goal, two boards stay two.
    let mut reader = Reader::default();
    reader.goal = Some(Goal::default());
    match &reader.read_text(argument, &text)?.instances[..] {
        [only] => Ok(only.puzzle.start().clone().into()),
        many => bail!("the file holds {} boards, and a goal is one", many.len()),
    }
}

/// The parser of `--notation`.
pub(super) fn notation() -> impl TypedValueParser<Value = Notation> {
    one_of(Notation::ALL, Notation::name)
}

/// A parser whose choices show in the help and in completions.
pub(super) fn one_of<T>(
    choices: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + std::str::FromStr<Err = String>,
{
    PossibleValuesParser::new(choices.iter().map(|&choice| name(choice)))
        .try_map(|word| word.parse())
}
