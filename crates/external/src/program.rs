//! A command split into words, with its program found.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use crate::ExternalError;
use crate::system::is_executable;

#[derive(Debug)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<String>,
    folder: PathBuf,
}

impl Program {
    /// Finds the program as a shell in `folder` would. `name` is the solver's, for errors.
    pub fn find(name: &str, command: &str, folder: &Path) -> Result<Self, ExternalError> {
        let name = name.to_owned();
        let Some(words) = shlex::split(command) else { return Err(ExternalError::Quoting(name)) };
        let Some((program, arguments)) = words.split_first() else {
            return Err(ExternalError::Empty(name));
        };
        let folder = folder.join(".");
        let places = if program.contains(path::is_separator) {
            vec![PathBuf::new()]
        } else {
            env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
        };
        let file_names = [program.clone(), format!("{program}{}", env::consts::EXE_SUFFIX)];
        let mut files = (places.iter())
            .flat_map(|place| file_names.each_ref().map(|file| folder.join(place).join(file)))
            // Systems differ on whether a relative path is read before or after changing folder.
            .filter_map(|file| path::absolute(file).ok())
            .filter(|file| file.is_file());
        match (files.clone().find(|file| is_executable(file)), files.next()) {
            (Some(path), _) => Ok(Self { path, arguments: arguments.to_vec(), folder }),
            (None, Some(path)) => Err(ExternalError::NotExecutable { name, path }),
            (None, None) => Err(ExternalError::NotFound { name, program: program.clone() }),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).current_dir(&self.folder);
        command
    }
}
