//! The flags that say how to read puzzles, and the arguments that name them.

use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use npuz_core::domain::{self, Instance};
use npuz_corpus::{Encoding, Goal, Input, Layout, Lists, Loaded, Notation};
use npuz_domains::network::Networks;
use npuz_domains::tiles::Tiles;

use super::note;
use crate::Registry;

/// What the input leaves open.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct InputArgs {
    /// The domain, unless the input names one: tiles (the default), tiles:heavy, pancake, grid, or
    /// another from `npuz list`
    #[arg(long, value_name = "SPEC", help_heading = "Input")]
    domain: Option<String>,
    /// The goal, unless the input has one. For boards: blank-last (the default), blank-first,
    /// spiral, a board, or a file that holds one
    #[arg(long, allow_hyphen_values = true, help_heading = "Input")]
    goal: Option<String>,
    /// Rows by columns, if a flat list of tiles is not a square. For a grid or a graph, its file
    #[arg(long, value_name = "RxC", help_heading = "Input")]
    shape: Option<String>,
    /// The folder of the maps that scenarios name, if they are not beside them
    #[arg(long, value_name = "DIR", help_heading = "Input")]
    maps: Option<PathBuf>,
    /// How the input is arranged, if npuz cannot tell
    #[arg(long, value_parser = one_of(Layout::ALL, Layout::name), ignore_case = true, help_heading = "Input")]
    layout: Option<Layout>,
    /// What labelled lists hold: each cell's tile, or each tile's cell (the default under a label
    /// that says "positions")
    #[arg(long, value_parser = one_of(Lists::ALL, Lists::name), ignore_case = true, help_heading = "Input")]
    lists: Option<Lists>,
    /// The encoding of files without a byte-order mark, such as windows-1252 or gbk [default: utf-8]
    #[arg(long, value_name = "LABEL", help_heading = "Input")]
    encoding: Option<Encoding>,
}

impl InputArgs {
    pub(super) fn given(&self) -> Input {
        let Self { domain, goal, shape, maps, layout, lists, .. } = self.clone();
        let mut input = Input::default();
        (input.domain, input.goal, input.shape) = (domain, goal, shape);
        (input.maps, input.layout, input.lists) = (maps, layout, lists);
        input.encoding = self.encoding();
        input
    }

    pub(super) fn encoding(&self) -> Encoding {
        self.encoding.unwrap_or_default()
    }

    /// The instances that `arguments` stand for, with the reader's notes on standard error.
    ///
    /// The arguments are files and folders, or states written out, or `-` or nothing for standard
    /// input.
    pub(super) fn read(
        &self,
        arguments: &[impl AsRef<OsStr>],
        registry: &Registry,
    ) -> anyhow::Result<Vec<Instance>> {
        let arguments: Vec<&OsStr> = arguments.iter().map(AsRef::as_ref).collect();
        let corpus = self.load(arguments.clone(), registry).map_err(|error| {
            let as_cubes = Self { domain: Some("cube".to_owned()), ..self.clone() };
            let can_be_read_again = arguments.iter().all(|it| {
                let path = Path::new(it);
                *it != "-" && (path.is_file() || !path.exists())
            });
            let may_try = self.domain.is_none() && !arguments.is_empty() && can_be_read_again;
            match may_try && as_cubes.load(arguments, registry).is_ok() {
                true => anyhow!("{error}; if this is a cube, give --domain cube"),
                false => error,
            }
        })?;
        Ok(with_notes_shown(corpus))
    }

    fn load(&self, arguments: Vec<&OsStr>, registry: &Registry) -> anyhow::Result<Loaded> {
        let (input, catalogue) = (self.given(), &|spec: &str| registry.domain(spec));
        let domain = registry.domain(self.domain.as_deref().unwrap_or(domain::DEFAULT))?;
        let are_boards = Tiles::named(domain.spec()).is_some();
        let written = |between| input.read_argument(&joined(&arguments, between), catalogue);
        let as_states = || {
            written(if !are_boards && arguments.len() == 2 && self.goal.is_none() {
                " -> "
            } else {
                "\n"
            })
        };
        // A node may be called anything, even as a file is.
        let are_nodes = || {
            let is_path = |argument: &&OsStr| Path::new(argument).exists();
            let has_graph = Networks::is_named(domain.spec()) && self.shape.is_some();
            has_graph && (!arguments.iter().any(is_path) || as_states().is_ok())
        };
        let corpus = if arguments.is_empty() || arguments == ["-"] {
            let what = if are_boards { "boards" } else { "instances" };
            input.read_stream(STANDARD_INPUT, standard_input(what), catalogue)?
        } else if are_nodes() {
            as_states()?
        } else if are_tiles(&arguments) || are_turns(&arguments, domain.spec()) {
            written(" ")?
        } else if arguments.iter().any(|argument| names_a_file(argument, are_boards)) {
            ensure!(!arguments.contains(&"-".as_ref()), "give either files or - (standard input)");
            input.read_paths(&arguments, catalogue)?
        } else {
            as_states()?
        };
        Ok(corpus)
    }
}

/// The instances of `corpus`, once the notes of its reading are on standard error.
pub(super) fn with_notes_shown(corpus: Loaded) -> Vec<Instance> {
    corpus.notes.iter().for_each(|text| note(format_args!("note: {text}")));
    corpus.instances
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

/// Whether an argument is the name of a file, even of a missing one, and not a state. A word is no
/// board, but may be a state of another domain.
fn names_a_file(argument: &OsStr, are_boards: bool) -> bool {
    let (path, Some(text)) = (Path::new(argument), argument.to_str()) else { return true };
    let is_word =
        |text: &str| text.contains(|c: char| c.is_alphabetic() && !matches!(c, 'x' | 'X'));
    let has_extension = path
        .extension()
        .and_then(OsStr::to_str)
        .is_some_and(|end| is_word(end) && end.chars().all(char::is_alphanumeric));
    let is_board = text.parse::<Goal>().is_ok_and(|goal| goal.to_string().contains('0'));
    path.exists()
        || has_extension
        || (are_boards && is_word(text) && !text.contains([' ', ',', '\n']) && !is_board)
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

/// Whether the arguments are a cube's scramble that the shell has split, as in `R U2 F`.
fn are_turns(arguments: &[&OsStr], domain: &str) -> bool {
    let is_turn =
        |it: &&OsStr| it.to_string_lossy().chars().count() <= 3 && !Path::new(it).exists();
    domain.split(':').next() == Some("cube") && arguments.iter().all(is_turn)
}

fn joined(arguments: &[&OsStr], between: &str) -> String {
    arguments.join(between.as_ref()).to_string_lossy().into_owned()
}

/// The value of `--goal`.
pub(super) fn goal(argument: &str) -> anyhow::Result<Goal> {
    Ok(Goal::from_argument(argument)?)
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
