//! Starts the built program in a folder of its own.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use tempfile::TempDir;

/// The program under test. `NPUZ_TEST_PROGRAM` names another build, so that the slow tests can have the
/// release's speed without being built again themselves.
pub static PROGRAM: LazyLock<String> = LazyLock::new(|| {
    std::env::var("NPUZ_TEST_PROGRAM").unwrap_or_else(|_| env!("CARGO_BIN_EXE_npuz").to_owned())
});

/// An empty working folder with its own table cache.
pub struct Sandbox(TempDir);

/// How the program ended, and what it printed.
#[derive(Debug)]
pub struct Output {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// The program with `arguments`, which are split as a shell splits them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command.current_dir(self.0.path()).env("NPUZ_CACHE_DIR", self.path("cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn npuz(&self, arguments: &str) -> Output {
        self.npuz_with_input(arguments, "")
    }

    pub fn npuz_with_input(&self, arguments: &str, input: impl AsRef<[u8]>) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        // The program may end without reading.
        let _ = child.stdin.take().unwrap().write_all(input.as_ref());
        child.wait_with_output().unwrap().into()
    }
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        Self {
            status: output.status.code().expect("no signal ended the program"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Output {
    /// The same output, once its exit status is seen to be `status`.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }

    /// The same output, once its standard error is seen to hold `text`.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }
}

/// Waits for what another process brings about, and fails after two minutes.
#[track_caller]
pub fn wait_until(condition: impl Fn() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 120, "it never came about");
        std::thread::sleep(started.elapsed() / 16);
    }
}

/// A file of the outside data, for `#[ignore]`d tests.
pub fn outside_data(name: &str) -> PathBuf {
    let folder = std::env::var_os("NPUZ_DATA_DIR").expect("NPUZ_DATA_DIR names the outside data");
    Path::new(&folder).join(name)
}
