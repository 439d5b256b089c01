//! The flags that say how to read puzzles, and the arguments that name them.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::ensure;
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
        } else if arguments.iter().any(|argument| names_a_file(argument)) {
            ensure!(!arguments.contains(&"-".as_ref()), "give either files or - (standard input)");
            self.reader().read_paths(&arguments)?
        } else {
            self.reader().read_text("argument", &written_out(&arguments))?
        };
        corpus.notes.iter().for_each(|text| note(format_args!("note: {text}")));
        Ok(corpus.instances)
    }
}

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
    let Some(text) = argument.to_str() else { return true };
    // These can be a board's blank, and a folder too.
    let is_blank = [".", "_", "x", "X", "*", "-"].contains(&text);
    let has_letters = text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let has_tiles = text.split(|c: char| !c.is_numeric()).filter(|run| !run.is_empty()).count() > 2
        && text.contains([' ', ',', '\n']);
    (!is_blank && Path::new(text).exists()) || (has_letters && !has_tiles)
}

/// The arguments as one text: a board whose tiles the shell has split, or else one a line.
fn written_out(arguments: &[&OsStr]) -> String {
    let words: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
    let is_tile = |word: &str| word.trim_matches([',', '[', ']']).chars().count() <= 3;
    words.join(if words.iter().all(|word| is_tile(word) && !word.contains(' ')) {
        " "
    } else {
        "\n"
    })
}

/// The value of `--goal`.
pub(super) fn goal(argument: &str) -> anyhow::Result<Goal> {
    match argument.parse() {
        Err(_) if Path::new(argument).is_file() => Ok(text::read_file(argument.as_ref())?.parse()?),
        goal => Ok(goal?),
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
