//! The fallback, which knows of the program but not of its children or its memory.

use std::io;
use std::marker::PhantomData;
use std::path::Path;
use std::process::{Child, ChildStdin, Command, ExitStatus};

#[derive(Debug, Default)]
pub struct Guard {}

impl Guard {
    pub fn start(&self) {}
}

pub struct ProcessTree<'a>(Child, PhantomData<&'a Guard>);

impl<'a> ProcessTree<'a> {
    pub fn start(mut command: Command, _: &'a Guard) -> io::Result<(Self, ChildStdin)> {
        let mut child = command.spawn()?;
        let stdin = child.stdin.take().expect("standard input is a pipe");
        Ok((Self(child, PhantomData), stdin))
    }

    pub fn has_ended(&mut self) -> io::Result<bool> {
        Ok(self.0.try_wait()?.is_some())
    }

    pub fn poll(&mut self) {}

    pub fn peak_bytes(&self) -> u64 {
        0
    }

    pub fn cpu_time(&self) -> Option<std::time::Duration> {
        None
    }

    pub fn end(&mut self) -> io::Result<ExitStatus> {
        self.0.kill()?;
        self.0.wait()
    }
}

pub fn is_executable(_: &Path) -> bool {
    true
}

pub fn was_told_to_end(_: ExitStatus) -> bool {
    false
}
