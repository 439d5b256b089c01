//! Runs a solver written in any language as a child process.
//!
//! The program is started once per run. It reads one line of JSON and prints one:
//!
//! ```text
//! {"shape":"2x2","start":[1,2,0,3],"goal":[1,2,3,0]}
//! {"moves":"R","expanded":1,"generated":3}
//! ```
//!
//! `"moves":null` means unsolvable, and the counts are optional. The run's limits cover the program
//! and every process that it starts, and all of them have ended when the run has. Its moves are
//! passed on as they came: replaying them is the caller's job, as for any [`Solver`].

mod output;
mod program;
mod protocol;
mod run;
mod system;

use std::path::{Path, PathBuf};

use npuz_core::domain::{Prepared, Problem, Solution, Solver};
use npuz_core::{Guarantee, Meter, Stop};

use crate::program::Program;
use crate::system::Guard;

/// An outside program as a [`Solver`].
#[derive(Debug)]
pub struct External {
    name: String,
    guarantee: Guarantee,
    program: Program,
    guard: Guard,
}

/// Why a name and a command do not make an [`External`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExternalError {
    /// The name is blank or holds control characters.
    #[error("{0:?} cannot name an external solver; write NAME=COMMAND with a printable NAME")]
    Name(String),
    /// The command has no words.
    #[error("the external solver {0:?} has no command; write NAME=COMMAND")]
    Empty(String),
    /// The command does not follow the shell's quoting rules.
    #[error("the command of the external solver {0:?} ends inside a quote or after a backslash")]
    Quoting(String),
    /// The command's first word names no file.
    #[error(
        "cannot find {program:?}, the program of the external solver {name:?}; write a path such \
         as ./solver, or the name of a program on PATH (no shell expands the command)"
    )]
    NotFound {
        /// The solver.
        name: String,
        /// The command's first word.
        program: String,
    },
    /// The command's first word names something that cannot be started.
    #[error(
        "{path:?}, the program of the external solver {name:?}, is not executable; use chmod +x, \
         or put its interpreter first, as in 'python3 solver.py'"
    )]
    NotExecutable {
        /// The solver.
        name: String,
        /// The file.
        path: PathBuf,
    },
}

impl External {
    /// A solver that runs `command`, split by the shell's quoting rules, in the current folder.
    /// This looks for the program, but starts nothing.
    pub fn new(name: &str, command: &str, guarantee: Guarantee) -> Result<Self, ExternalError> {
        Self::in_folder(name, command, guarantee, Path::new(""))
    }

    /// The same for a command that runs in `folder`, where its relative paths begin.
    pub fn in_folder(
        name: &str,
        command: &str,
        guarantee: Guarantee,
        folder: &Path,
    ) -> Result<Self, ExternalError> {
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(ExternalError::Name(name.to_owned()));
        }
        Ok(Self {
            name: name.to_owned(),
            guarantee,
            program: Program::find(name, command, folder)?,
            guard: Guard::default(),
        })
    }
}

impl Solver for External {
    fn name(&self) -> &str {
        &self.name
    }

    fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    fn is_external(&self) -> bool {
        true
    }

    fn prepare(&self, _: &dyn Problem) -> Result<Box<dyn Prepared + '_>, Stop> {
        self.guard.start();
        Ok(Box::new(Ready(self)))
    }
}

struct Ready<'a>(&'a External);

impl Prepared for Ready<'_> {
    fn solve(&self, problem: &dyn Problem, meter: &mut Meter) -> Result<Option<Solution>, Stop> {
        meter.report(None, None)?;
        let Self(External { program, guard, .. }) = self;
        let output = run::run(program, &protocol::request(problem), guard, meter)?;
        let reply =
            protocol::reply(output.stdout(), problem).map_err(|cause| output.failure(&cause))?;
        meter.report(reply.expanded, reply.generated)?;
        Ok(reply.moves.map(|moves| Solution { moves, cost: None }))
    }
}
