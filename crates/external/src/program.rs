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
        let Some(words) = split(command, path::MAIN_SEPARATOR) else {
            return Err(ExternalError::Quoting(name));
        };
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

    /// The files that hold its code, as far as the command shows: the scripts among the arguments, and
    /// a program that is the user's own. An interpreter may differ between a cluster's nodes, and any other
    /// file may be one that the program writes.
    pub fn code_files(&self) -> Vec<PathBuf> {
        const ENDINGS: &str = "py sh bash js mjs ts rb pl php lua r jl java jar kts scala hs ml lisp \
                               scm rkt go dll awk tcl m ps1 exs";
        const INTERPRETERS: [&str; 7] = ["python", "pypy", "sh", "bash", "node", "perl", "ruby"];
        let name = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_interpreter = INTERPRETERS.contains(&name.trim_end_matches(char::is_numeric));
        let is_script = |file: &Path| {
            let ending = file.extension().unwrap_or_default();
            ENDINGS.split(' ').any(|known| ending.eq_ignore_ascii_case(known))
                || (cfg!(unix) && ending.is_empty() && is_executable(file))
        };
        let files =
            self.arguments.iter().map(|word| self.folder.join(word)).filter(|it| it.is_file());
        let scripts =
            files.enumerate().filter(|(n, it)| (*n == 0 && is_interpreter) || is_script(it));
        let mut code: Vec<PathBuf> = scripts.map(|(_, file)| file).collect();
        let is_local = path::absolute(&self.folder).is_ok_and(|it| self.path.starts_with(it));
        if code.is_empty() || (is_local && !is_interpreter) {
            code.push(self.path.clone());
        }
        code
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).current_dir(&self.folder);
        command
    }
}

/// The words of `command`, by the shell's quoting rules. Where paths have a backslash for their
/// `separator`, it is an ordinary character, and only quotes keep a word together.
fn split(command: &str, separator: char) -> Option<Vec<String>> {
    // No word can hold this character, and the rules give it no meaning.
    const STAND_IN: &str = "\0";
    if separator != '\\' {
        return shlex::split(command);
    }
    let words = shlex::split(&command.replace('\\', STAND_IN))?;
    Some(words.iter().map(|word| word.replace(STAND_IN, "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_stays_where_it_separates_paths_and_escapes_elsewhere() {
        let command = r#""C:\Program Files\py.exe" .\a.py \\host\share '"b\c"' "D:\out\""#;
        let words =
            [r"C:\Program Files\py.exe", r".\a.py", r"\\host\share", r#""b\c""#, r"D:\out\"];
        assert_eq!(split(command, '\\').unwrap(), words);
        assert_eq!(split(r"my\ solver a\\b", '/').unwrap(), ["my solver", r"a\b"]);
    }
}
